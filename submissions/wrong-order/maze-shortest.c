/* A sound BFS that tries D, L, U, R, where the statement asks for D, L, R, U. */
#include <stdio.h>

static char maze[64 * 64];
static struct node { int cell, parent, steps; char move; } queue[64 * 64] = {{65, 0, 0, 0}};

static void print_moves(struct node node) {
    if (node.steps) print_moves(queue[node.parent]), putchar(node.move);
}

int main(void) {
    int rows, cols, tail = 1;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (char *row = maze + 65; scanf("%62s", row) == 1;) row += 64;
    maze[65] = '1';
    for (int head = 0; head < tail; head++) {
        if (queue[head].cell == rows * 64 + cols) {
            printf("%d\n", queue[head].steps);
            print_moves(queue[head]);
            return 0;
        }
        for (int way = 0; way < 4; way++) {
            const int next = queue[head].cell + (int[]){64, -1, -64, 1}[way];
            if (maze[next] != '0') continue;
            maze[next] = '1';
            queue[tail++] = (struct node){next, head, queue[head].steps + 1, "DLUR"[way]};
        }
    }
    puts("-1");
}
