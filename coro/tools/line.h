/* A line for stderr, put together with nothing that is unsafe in a signal handler. */
#ifndef CORO_LINE_H
#define CORO_LINE_H

#include <stdint.h>
#include <unistd.h>

/* What does not fit is dropped. */
typedef struct {
    size_t length;
    char text[384];
} coro_line;

/* Control characters, which a file's name may hold, become `?`. */
static inline void coro_line_add(coro_line *line, const char *text) {
    for (; *text && line->length < sizeof line->text - 1; text++)
        line->text[line->length++] =
            (char)((unsigned char)*text < ' ' || *text == 127 ? '?' : *text);
}

static inline void coro_line_add_number(coro_line *line, uintptr_t number, unsigned base) {
    char digits[24], *first = digits + sizeof digits - 1;
    *first = '\0';
    do
        *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    coro_line_add(line, base == 16 ? "0x" : "");
    coro_line_add(line, first);
}

static inline void coro_line_write(coro_line *line) {
    line->text[line->length] = '\n';
    (void)!write(STDERR_FILENO, line->text, line->length + 1);
}

#endif
