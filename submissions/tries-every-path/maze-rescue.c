/* Backtracks through every path to find the shortest. Right, and far too slow in an open room. */
#include <stdio.h>

static int open[64][64], goal_row, goal_col, best = -1;

static void explore(int row, int col, int steps) {
    if (!open[row][col] || (best >= 0 && steps >= best)) return;
    if (row == goal_row && col == goal_col) best = steps;
    open[row][col] = 0;
    for (int way = 0; way < 4; way++) explore(row + (way == 1) - (way == 3), col + (way == 0) - (way == 2), steps + 1);
    open[row][col] = 1;
}

int main(void) {
    int rows, cols, wall, row, col;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int i = 0; i < rows * cols && scanf("%d", &wall) == 1; i++) open[i / cols + 1][i % cols + 1] = !wall;
    if (scanf("%d %d %d %d", &row, &col, &goal_row, &goal_col) != 4) return 1;
    explore(row, col, 0);
    best < 0 ? puts("No Way!") : printf("%d\n", best);
}
