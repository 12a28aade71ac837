/* Leaves cells marked when it backs out of them, and so misses most paths. */
#include <stdio.h>

static char maze[16 * 16];
static int goal, paths;

static void explore(int cell) {
    if (cell == goal) paths++;
    else if (maze[cell] == '0') {
        maze[cell] = '1';
        explore(cell + 1), explore(cell + 16), explore(cell - 1), explore(cell - 16);
    }
}

int main(void) {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (char *row = maze + 17; scanf("%14s", row) == 1;) row += 16;
    goal = rows * 16 + cols;
    explore(17);
    printf("%d\n", paths);
}
