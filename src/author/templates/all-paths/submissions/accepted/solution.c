/* Backtracking in alphabetical order, which lists the paths already sorted. */
#include <stdio.h>

enum { SIDE = 64 };
static char maze[SIDE * SIDE], moves[SIDE * SIDE];
static int goal, found;

static void explore(int at, int steps) {
    static const int step[4] = {SIDE, -1, 1, -SIDE};
    if (maze[at] != '0') return;
    if (at == goal) found = printf("%.*s\n", steps, moves);
    maze[at] = '1';
    for (int way = 0; way < 4 && at != goal; way++) {
        moves[steps] = "DLRU"[way];
        explore(at + step[way], steps + 1);
    }
    maze[at] = '0';
}

int main(void) {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%62s", maze + row * SIDE + 1) != 1) return 1;
    goal = rows * SIDE + cols;
    explore(SIDE + 1, 0);
    if (!found) puts("-1");
}
