// Jumps by each cell's digit.
#include "grid.h"

int main() {
    unsync();
    const Size size = read_size();
    const auto grid = read_rows(size.rows);
    std::vector<int> jumps(size.area(), -1);
    std::queue<Cell> queue;
    queue.push({0, 0});
    jumps[0] = 0;
    for (; !queue.empty() && jumps.back() < 0; queue.pop()) {
        const auto [row, col] = queue.front();
        const int length = grid[row][col] - '0';
        for (int move = 0; move < 4; move++) {
            const int r = row + length * DOWN[move], c = col + length * RIGHT[move];
            if (!size.holds(r, c) || jumps[size.index(r, c)] >= 0) continue;
            jumps[size.index(r, c)] = jumps[size.index(row, col)] + 1;
            queue.push({r, c});
        }
    }
    std::cout << jumps.back() << '\n';
}
