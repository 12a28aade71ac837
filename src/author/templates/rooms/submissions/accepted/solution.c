/* Each floor cell that is still left begins a new room, which is then filled in. */
#include <stdio.h>

static char plan[1002][1002];

static int fill(int row, int col) {
    if (plan[row][col] != '.') return 0;
    plan[row][col] = '#';
    fill(row + 1, col), fill(row, col - 1), fill(row, col + 1), fill(row - 1, col);
    return 1;
}

int main(void) {
    int rows = 0, cols, rooms = 0;
    if (scanf("%*d %d", &cols) != 1) return 1;
    while (scanf("%1000s", &plan[rows + 1][1]) == 1) rows++;
    for (int cell = 0; cell < rows * cols; cell++) rooms += fill(cell / cols + 1, cell % cols + 1);
    printf("%d\n", rooms);
}
