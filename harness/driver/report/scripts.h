/* The Python scripts, which sit beside the driver. */
#ifndef SCRIPTS_H
#define SCRIPTS_H

/* Returns NULL, or why there are no plots and no page. */
const char *draw_report(const char *home, const char *folder);

/* Becomes the comparison. */
__attribute__((noreturn)) void compare_runs(const char *home, const char *old, const char *new);

#endif
