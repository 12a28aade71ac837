/* BFS from B, so that each cell remembers its move towards B. */
#include <stdio.h>
#include <string.h>

enum { SIDE = 1002 };
static char map[SIDE * SIDE], onward[SIDE * SIDE], moves[SIDE * SIDE];
static int queue[SIDE * SIDE];

static int after(int at, char move) {
    return at + (move == 'D' ? SIDE : move == 'U' ? -SIDE : move == 'R' ? 1 : -1);
}

int main(void) {
    int rows, head = 0, tail = 1, steps = 0;
    if (scanf("%d %*d", &rows) != 1) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%1000s", map + row * SIDE + 1) != 1) return 1;
    const int start = (int)((char *)memchr(map, 'A', sizeof map) - map);
    queue[0] = (int)((char *)memchr(map, 'B', sizeof map) - map);
    while (head < tail) {
        const int at = queue[head++];
        for (int way = 0; way < 4; way++) {
            const int next = after(at, "DLRU"[way]);
            if ((map[next] == '.' || next == start) && !onward[next]) onward[queue[tail++] = next] = "URLD"[way];
        }
    }
    for (int at = start; onward[at]; at = after(at, onward[at])) moves[steps++] = onward[at];
    if (steps) printf("YES\n%d\n%s\n", steps, moves);
    else puts("NO");
}
