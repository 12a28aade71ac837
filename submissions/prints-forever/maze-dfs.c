/* Prints its cell in a loop that forgets to move on. */
#include <stdio.h>

int main(void) {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows;) printf("%40s(%d,%d)", "", row, 1);
}
