// Free steps and warps that cost 1, by 0-1 BFS.
#include "grid.h"

int main() {
    unsync();
    const Size size = read_size();
    Cell start, goal;
    std::cin >> start.first >> start.second >> goal.first >> goal.second;
    const auto grid = read_rows(size.rows);
    constexpr int FAR = 1 << 30;
    std::vector<int> warps(size.area(), FAR);
    std::deque<std::array<int, 3>> queue{{start.first - 1, start.second - 1, 0}};
    warps[size.index(start.first - 1, start.second - 1)] = 0;
    while (!queue.empty()) {
        const auto [row, col, cost] = queue.front();
        queue.pop_front();
        if (cost > warps[size.index(row, col)]) continue;
        if (goal == Cell{row + 1, col + 1}) {
            std::cout << cost << '\n';
            return 0;
        }
        for (int r = row - 2; r <= row + 2; r++) {
            for (int c = col - 2; c <= col + 2; c++) {
                const int next = cost + (std::abs(r - row) + std::abs(c - col) > 1);
                if (!size.holds(r, c) || grid[r][c] == '#' || warps[size.index(r, c)] <= next) continue;
                warps[size.index(r, c)] = next;
                if (next == cost) queue.push_front({r, c, next});
                else queue.push_back({r, c, next});
            }
        }
    }
    std::cout << "-1\n";
}
