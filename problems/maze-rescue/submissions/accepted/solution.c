/* BFS in waves: each pass of the outer loop is one step further from the start. */
#include <stdio.h>

enum { SIDE = 1002 };
static char unvisited[SIDE * SIDE];
static int queue[SIDE * SIDE], tail;

static int number(void) {
    int value;
    return scanf("%d", &value) == 1 ? value : 0;
}

static void visit(int cell) {
    if (unvisited[cell]) unvisited[queue[tail++] = cell] = 0;
}

int main(void) {
    const int rows = number(), cols = number();
    for (int i = 0; i < rows * cols; i++) unvisited[(i / cols + 1) * SIDE + i % cols + 1] = !number();
    const int start_row = number(), start_col = number(), goal_row = number(), goal_col = number();
    visit(start_row * SIDE + start_col);
    for (int head = 0, steps = 0; head < tail; steps++)
        for (const int wave_end = tail; head < wave_end; head++) {
            const int at = queue[head];
            if (at == goal_row * SIDE + goal_col) return printf("%d\n", steps) < 0;
            visit(at + SIDE), visit(at - 1), visit(at + 1), visit(at - SIDE);
        }
    puts("No Way!");
}
