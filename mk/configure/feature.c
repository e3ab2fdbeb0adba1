/* Links if the toolchain has the function that WANTED names. features.sh builds it as C and C++. */
#include <errno.h>

#ifndef WANTED
#define WANTED "puts"
#endif

void wanted(void) __asm__(WANTED);

int main(int count, char **arguments) {
#ifdef THROWS
    try {
        throw count;
    } catch (int) {
    }
#endif
    return arguments[count] == (char *)wanted;
}
