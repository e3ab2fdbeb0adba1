/* Running another program, with a time limit, so that nothing of it outlives us. */
#ifndef PROCESS_H
#define PROCESS_H

#include "text.h"

typedef struct {
    words argv;
    words environment; /* NAME=value, added to ours */
    double seconds;
} command;

typedef struct {
    enum { EXITED, SIGNALLED, TIMED_OUT } how;
    int code; /* the exit status or the signal */
    const char *out, *err;
    double seconds;
} outcome;

#define WORDS(...)                                                                                 \
    words_of((const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))
words words_of(const char *const *items, size_t count);

/* An interrupt kills the program's whole process group, and then us. */
outcome run_command(command wanted);

bool succeeded(outcome result);
/* "crashed (Segmentation fault)", "exited with status 3: <its last line on stderr>", ... */
const char *describe_failure(outcome result);

double seconds_now(void);

#endif
