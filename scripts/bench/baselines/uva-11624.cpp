// Leaving the grid ahead of a fire: one BFS in which the fire moves first.
#include "grid.h"

static void solve() {
    const Size size = read_size();
    auto grid = read_rows(size.rows);
    std::queue<std::array<int, 4>> queue;
    for (const char who : {'F', 'J'}) {
        for (int row = 0; row < size.rows; row++) {
            for (int col = 0; col < size.cols; col++) {
                if (grid[row][col] == who) queue.push({row, col, who, 0});
            }
        }
    }
    for (; !queue.empty(); queue.pop()) {
        const auto [row, col, who, time] = queue.front();
        for (int move = 0; move < 4; move++) {
            const int r = row + DOWN[move], c = col + RIGHT[move];
            if (!size.holds(r, c) && who == 'J') {
                std::cout << time + 1 << '\n';
                return;
            }
            if (!size.holds(r, c) || grid[r][c] != '.') continue;
            grid[r][c] = char(who);
            queue.push({r, c, who, time + 1});
        }
    }
    std::cout << "IMPOSSIBLE\n";
}

int main() {
    unsync();
    int cases;
    for (std::cin >> cases; cases > 0; cases--) solve();
}
