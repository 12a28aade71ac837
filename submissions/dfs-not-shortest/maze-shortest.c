/* Prints the first path that DFS finds, which need not be the shortest. */
#include <stdio.h>

static char maze[64][64], path[4096];
static int rows, cols;

static int found(int row, int col, int steps) {
    if (maze[row][col] != '0') return 0;
    maze[row][col] = '1';
    if (row == rows && col == cols) return printf("%d\n%.*s\n", steps, steps, path);
    for (const char *move = "DLRU"; (path[steps] = *move); move++)
        if (found(row + (*move == 'D') - (*move == 'U'), col + (*move == 'R') - (*move == 'L'), steps + 1)) return 1;
    return 0;
}

int main(void) {
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; scanf("%62s", &maze[row][1]) == 1;) row++;
    if (!found(1, 1, 0)) puts("-1");
}
