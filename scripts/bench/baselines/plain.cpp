// The first shortest path in the order DLRU, by BFS with an array queue on a grid with a border.
#include "grid.h"

int main() {
    unsync();
    const Size size = read_size();
    const int width = size.cols + 2, start = width + 1, goal = size.rows * width + size.cols;
    const int steps[] = {width, -1, 1, -width};
    // '0' is unseen and '1' a wall. A seen cell holds the number of the move that led to it.
    std::vector<char> cells((size.rows + 2) * width, '1');
    for (int row = 1; row <= size.rows; row++) (std::cin >> std::ws).read(&cells[row * width + 1], size.cols);
    int *const queue = new int[size.area()];
    int head = 0, tail = 0;
    cells[queue[tail++] = start] = 0;
    while (head < tail && cells[goal] == '0') {
        const int at = queue[head++];
        for (char move = 0; move < 4; move++) {
            const int next = at + steps[int(move)];
            if (cells[next] == '0') cells[queue[tail++] = next] = move;
        }
    }
    delete[] queue;
    if (cells[goal] >= '0') {
        std::cout << "-1\n";
        return 0;
    }
    std::string moves;
    for (int at = goal; at != start; at -= steps[int(cells[at])]) moves += "DLRU"[int(cells[at])];
    std::reverse(moves.begin(), moves.end());
    std::cout << moves.size() << '\n' << moves << '\n';
}
