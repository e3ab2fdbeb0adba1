#include "scripts.h"
#include "util/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BAD_INPUT = 2, NO_MATPLOTLIB = 3, NOT_FOUND = 127, DRAWING_SECONDS = 600 };

static drawings read_drawings(const char *output) {
    drawings drawn = {0};
    records all = read_records(output);
    LIST_FOR_EACH (one, all)
        if (field(one, "file") && field(one, "text"))
            add_field(&drawn.files, field(one, "file"), field(one, "text"));
    drawn.trouble = drawn.files.keys.count ? NULL : "Python drew nothing";
    return drawn;
}

/* The first python3 on PATH, a virtual environment's perhaps, may not see the system's packages. */
drawings draw(const char *build_folder, const char *stored) {
    const char *script = format("%s/scripts/draw.py", build_folder);
    words interpreters = WORDS("python3", "/usr/bin/python3");
    LIST_FOR_EACH (python, interpreters) {
        outcome result =
            run_command((command){WORDS(python, "-B", script, stored), .seconds = DRAWING_SECONDS,
                                  .keep_all_output = true});
        if (succeeded(result))
            return read_drawings(result.out);
        words said = split(result.err, '\n');
        if (result.how != EXITED || !said.count)
            return (drawings){.trouble = format("Python %s", describe_failure(result))};
        const char *last = said.items[said.count - 1], *own_name = "corobench: ";
        last += starts_with(last, own_name) ? strlen(own_name) : 0;
        if (result.code != NO_MATPLOTLIB && result.code != NOT_FOUND)
            return (drawings){.trouble = last, result.code == BAD_INPUT};
    }
    return (drawings){.trouble = "they need matplotlib (package python3-matplotlib)"};
}

void compare_runs(const char *build_folder, const char *old, const char *new) {
    execlp("python3", "python3", "-B", format("%s/scripts/compare.py", build_folder), old, new,
           (char *)NULL);
    die("comparing runs needs Python (package python3): %s", strerror(errno));
}
