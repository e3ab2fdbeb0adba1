#include "progress.h"
#include "process.h"

#include <stdio.h>
#include <unistd.h>

static const char *current_stage;
static double began, last_shown;

void progress_begin(const char *stage) {
    current_stage = stage;
    began = seconds_now();
    last_shown = 0;
}

/* A terminal's line is redrawn; a log gets a new one now and then. */
void progress_show(const char *what, double done, double total) {
    bool terminal = isatty(STDERR_FILENO);
    double now = seconds_now();
    if (now - last_shown < (terminal ? 0.25 : 5))
        return;
    last_shown = now;
    const char *left =
        done > 0 ? format(", about %.0f s left", (now - began) * (total - done) / done + 0.5) : "";
    fprintf(stderr, terminal ? "\r\033[K%s: %3.0f%%%s (%.40s)" : "%s: %.0f%%%s (%s)\n",
            current_stage, total > 0 ? 100 * done / total : 0, left, what);
}

void progress_end(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
