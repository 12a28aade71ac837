// The number of regions of 1s, and the size of the largest.
#include "grid.h"

int main() {
    unsync();
    const Size size = read_size();
    std::vector<int> unseen(size.area());
    for (int &cell : unseen) std::cin >> cell;
    int regions = 0, largest = 0;
    std::queue<Cell> queue;
    for (int first = 0; first < size.area(); first++) {
        if (!unseen[first]) continue;
        unseen[first] = 0;
        int cells = 0;
        for (queue.push({first / size.cols, first % size.cols}); !queue.empty(); queue.pop(), cells++) {
            for (int move = 0; move < 4; move++) {
                const int r = queue.front().first + DOWN[move], c = queue.front().second + RIGHT[move];
                if (!size.holds(r, c) || !unseen[size.index(r, c)]) continue;
                unseen[size.index(r, c)] = 0;
                queue.push({r, c});
            }
        }
        regions++;
        largest = std::max(largest, cells);
    }
    std::cout << regions << '\n' << largest << '\n';
}
