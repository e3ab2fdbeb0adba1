/* A pattern, such as ring/N, stands for the cases that have a number in place of its last letter.
 */
#ifndef PATTERN_H
#define PATTERN_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* For printf: the name, the pattern, and its limits as doubles. */
#define OUTSIDE_PATTERN "there is no case %s: in %s, N is a whole number from %.0f to %.0f"

/* A size has one spelling: plain digits. One that is too large to hold reads as the largest. */
static inline bool fits_pattern(const char *name, const char *pattern, unsigned long long *size) {
    size_t stem = strlen(pattern) - 1;
    if (pattern[stem] != 'N' || strncmp(name, pattern, stem) != 0)
        return false;
    const char *digits = name + stem;
    *size = strtoull(digits, NULL, 10);
    return *digits && !digits[strspn(digits, "0123456789")] && (*digits != '0' || !digits[1]);
}

#endif
