// A knight's distance to every square.
#include "grid.h"

int main() {
    unsync();
    const Size size = read_size();
    int first_row, first_col;
    std::cin >> first_row >> first_col;
    constexpr Cell LEAPS[] = {{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}};
    std::vector<int> distance(size.area(), -1);
    std::queue<Cell> queue;
    queue.push({first_row - 1, first_col - 1});
    distance[size.index(first_row - 1, first_col - 1)] = 0;
    for (; !queue.empty(); queue.pop()) {
        const auto [row, col] = queue.front();
        for (const auto &[down, right] : LEAPS) {
            const int r = row + down, c = col + right;
            if (!size.holds(r, c) || distance[size.index(r, c)] >= 0) continue;
            distance[size.index(r, c)] = distance[size.index(row, col)] + 1;
            queue.push({r, c});
        }
    }
    for (int index = 0; index < size.area(); index++) {
        std::cout << distance[index] << ((index + 1) % size.cols ? ' ' : '\n');
    }
}
