// Up to K walls may be broken: BFS over cells and walls broken.
#include "grid.h"

int main() {
    unsync();
    const Size size = read_size();
    int most_breaks;
    std::cin >> most_breaks;
    const auto grid = read_rows(size.rows);
    std::vector<char> seen(size.area() * (most_breaks + 1));
    std::queue<std::array<int, 4>> queue;
    queue.push({0, 0, 0, 1});
    seen[0] = true;
    for (; !queue.empty(); queue.pop()) {
        const auto [row, col, broken, cells] = queue.front();
        if (size.index(row, col) == size.area() - 1) {
            std::cout << cells << '\n';
            return 0;
        }
        for (int move = 0; move < 4; move++) {
            const int r = row + DOWN[move], c = col + RIGHT[move];
            if (!size.holds(r, c)) continue;
            const int breaks = broken + (grid[r][c] == '1'), state = size.index(r, c) * (most_breaks + 1) + breaks;
            if (breaks > most_breaks || seen[state]) continue;
            seen[state] = true;
            queue.push({r, c, breaks, cells + 1});
        }
    }
    std::cout << "-1\n";
}
