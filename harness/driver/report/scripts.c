#include "scripts.h"
#include "util/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { NO_MATPLOTLIB = 3, NOT_FOUND = 127, DRAWING_SECONDS = 600 };

/* The first python3 on PATH, a virtual environment's perhaps, may not see the system's packages. */
const char *draw_report(const char *home, const char *folder) {
    const char *script = format("%s/scripts/report.py", home);
    words interpreters = WORDS("python3", "/usr/bin/python3");
    LIST_FOR_EACH (python, interpreters) {
        outcome result =
            run_command((command){WORDS(python, "-B", script, folder), .seconds = DRAWING_SECONDS});
        if (succeeded(result))
            return NULL;
        words said = split(result.err, '\n');
        if (result.how != EXITED || !said.count)
            return format("Python %s", describe_failure(result));
        if (result.code != NO_MATPLOTLIB && result.code != NOT_FOUND)
            return said.items[said.count - 1];
    }
    return "they need matplotlib (package python3-matplotlib)";
}

void compare_runs(const char *home, const char *old, const char *new) {
    execlp("python3", "python3", "-B", format("%s/scripts/compare.py", home), old, new,
           (char *)NULL);
    die("comparing runs needs Python (package python3): %s", strerror(errno));
}
