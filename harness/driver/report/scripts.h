/* The Python scripts, which sit beside the driver. */
#ifndef SCRIPTS_H
#define SCRIPTS_H

#include "util/record.h"

typedef struct {
    record files;        /* the text of the page and of each plot, by its path in a run folder */
    const char *trouble; /* why there are none, or NULL */
    bool is_error;       /* and not only something that this machine lacks */
} drawings;

/* `stored` is a run folder or a results file. */
drawings draw(const char *build_folder, const char *stored);

/* Becomes the comparison. */
__attribute__((noreturn)) void compare_runs(const char *build_folder, const char *old,
                                            const char *new);

#endif
