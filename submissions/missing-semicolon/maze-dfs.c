/* Does not compile. */
#include <stdio.h>

int main(void) {
    puts("-1")
}
