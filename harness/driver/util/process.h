/* Running another program, with a time limit, so that nothing of it outlives us. */
#ifndef PROCESS_H
#define PROCESS_H

#include "text.h"

typedef struct {
    words argv;
    words environment; /* NAME=value, added to ours */
    double seconds;
    bool keep_all_output; /* and not only its last megabyte */
} command;

typedef struct {
    enum { EXITED, SIGNALLED, TIMED_OUT } how;
    int code; /* the exit status or the signal */
    const char *out, *err;
    double seconds;
} outcome;

/* Call first. A closed stdin, stdout or stderr would lend its number to the next file opened. */
void occupy_standard_descriptors(void);

/* An interrupt kills the program's whole process group, and then us. */
outcome run_command(command wanted);

bool succeeded(outcome result);
/* "crashed (Segmentation fault)", "exited with status 3: <its last line on stderr>", ... */
const char *describe_failure(outcome result);

double seconds_now(void);

#endif
