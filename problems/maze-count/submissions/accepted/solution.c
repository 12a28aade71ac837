/* Backtracking: a cell is a wall for as long as the path stands on it. */
#include <stdio.h>

static char maze[64][64];
static int rows, cols;

static long paths_from(int row, int col) {
    if (maze[row][col] != '0') return 0;
    if (row == rows && col == cols) return 1;
    maze[row][col] = '1';
    const long count =
        paths_from(row + 1, col) + paths_from(row, col - 1) + paths_from(row, col + 1) + paths_from(row - 1, col);
    maze[row][col] = '0';
    return count;
}

int main(void) {
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%62s", &maze[row][1]) != 1) return 1;
    printf("%ld\n", paths_from(1, 1));
}
