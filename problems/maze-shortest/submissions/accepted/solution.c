/* BFS from the goal, then from the start always the first move that gets nearer. */
#include <stdio.h>

enum { SIDE = 1002 };
static const int step[4] = {SIDE, -1, 1, -SIDE};
static char cell[SIDE * SIDE];
static int cells_to_goal[SIDE * SIDE], queue[SIDE * SIDE];

int main(void) {
    int rows, cols, tail = 0;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        for (int col = 1; col <= cols; col++)
            if (scanf(" %c", &cell[row * SIDE + col]) != 1) return 1;
    const int start = SIDE + 1, goal = rows * SIDE + cols;
    if (cell[goal] == '0') cells_to_goal[queue[tail++] = goal] = 1;
    for (int head = 0; head < tail; head++)
        for (int move = 0; move < 4; move++) {
            int next = queue[head] + step[move];
            if (cell[next] == '0' && !cells_to_goal[next])
                cells_to_goal[queue[tail++] = next] = cells_to_goal[queue[head]] + 1;
        }
    printf("%d\n", cells_to_goal[start] - 1);
    for (int at = start; cells_to_goal[at] > 1;) {
        int move = 0;
        while (move < 3 && cells_to_goal[at + step[move]] != cells_to_goal[at] - 1) move++;
        putchar("DLRU"[move]);
        at += step[move];
    }
    putchar('\n');
}
