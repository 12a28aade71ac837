// What the baselines share: each is the textbook solution of one exercise of the catalogue.
#pragma once
#include <algorithm>
#include <array>
#include <deque>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

// In the order down, left, right, up.
constexpr int DOWN[] = {1, 0, 0, -1};
constexpr int RIGHT[] = {0, -1, 1, 0};

struct Size {
    int rows = 0, cols = 0;
    bool holds(int row, int col) const { return row >= 0 && row < rows && col >= 0 && col < cols; }
    int index(int row, int col) const { return row * cols + col; }
    int area() const { return rows * cols; }
};

inline void unsync() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
}

inline Size read_size() {
    Size size;
    std::cin >> size.rows >> size.cols;
    return size;
}

inline std::vector<std::string> read_rows(int count) {
    std::vector<std::string> rows(count);
    for (auto &row : rows) std::cin >> row;
    return rows;
}

using Cell = std::pair<int, int>;
