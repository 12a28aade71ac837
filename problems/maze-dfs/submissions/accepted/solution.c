/* DFS with an explicit stack, which holds the path when the goal is on top. */
#include <stdio.h>

enum { SIDE = 1002 };
static char maze[SIDE][SIDE];
static struct frame { int row, col, tried; } stack[SIDE * SIDE];

int main(void) {
    int rows, cols, depth = 0;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%1000s", &maze[row][1]) != 1) return 1;
    if (maze[1][1] == '0') stack[depth++] = (struct frame){1, 1, 0};
    while (depth && (stack[depth - 1].row != rows || stack[depth - 1].col != cols)) {
        struct frame *top = &stack[depth - 1];
        maze[top->row][top->col] = '1';
        const char move = "DLUR"[top->tried++];
        const int row = top->row + (move == 'D') - (move == 'U'), col = top->col + (move == 'R') - (move == 'L');
        if (!move) depth--;
        else if (maze[row][col] == '0') stack[depth++] = (struct frame){row, col, 0};
    }
    for (int i = 0; i < depth; i++) printf("(%d,%d) ", stack[i].row, stack[i].col);
    puts(depth ? "" : "-1");
}
