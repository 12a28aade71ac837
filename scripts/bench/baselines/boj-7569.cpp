// The days until a spread from every 1 has reached every 0 of a stack of layers.
#include "grid.h"

int main() {
    unsync();
    Size size;
    int layers;
    std::cin >> size.cols >> size.rows >> layers;
    std::vector<int> day(layers * size.area());
    std::queue<std::array<int, 3>> queue;
    for (int index = 0; index < int(day.size()); index++) {
        std::cin >> day[index];
        if (day[index] == 1) queue.push({index / size.area(), index / size.cols % size.rows, index % size.cols});
    }
    constexpr std::array<int, 3> STEPS[] = {{0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
    int last = 1;
    for (; !queue.empty(); queue.pop()) {
        const auto [layer, row, col] = queue.front();
        last = day[layer * size.area() + size.index(row, col)];
        for (const auto &[up, down, right] : STEPS) {
            const int l = layer + up, r = row + down, c = col + right;
            if (l < 0 || l >= layers || !size.holds(r, c) || day[l * size.area() + size.index(r, c)] != 0) continue;
            day[l * size.area() + size.index(r, c)] = last + 1;
            queue.push({l, r, c});
        }
    }
    std::cout << (std::count(day.begin(), day.end(), 0) ? -1 : last - 1) << '\n';
}
