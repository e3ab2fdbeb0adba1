/* How workers and probers write to the driver. docs/protocol.md describes the format.

   Nothing here buffers, so what was said survives a crash. Nor does it use the heap or much stack:
   a probe may have ruined the one and be at the end of the other. */
#ifndef REPLY_H
#define REPLY_H

#include "contract.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Also ends any line that a backend or a probe has left unfinished. */
static inline void reply_new_record(void) {
    (void)!write(STDOUT_FILENO, "\n\n", 2);
}

/* Says nothing if `value` is NULL. */
static inline void reply(const char *key, const char *value) {
    if (!value)
        return;
    char line[1024];
    char *at = stpcpy(stpcpy(line, key), "=");
    for (; *value; value++) {
        if (at > line + sizeof line - sizeof "\\n") {
            (void)!write(STDOUT_FILENO, line, (size_t)(at - line));
            at = line;
        }
        if (*value == '\n' || *value == '\\')
            *at++ = '\\';
        *at++ = (char)(*value == '\n' ? 'n' : *value);
    }
    *at++ = '\n';
    (void)!write(STDOUT_FILENO, line, (size_t)(at - line));
}

static inline void reply_number(const char *key, unsigned long long number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%llu", number);
    reply(key, digits);
}

static inline void reply_flag(const char *key, bool set) {
    reply(key, set ? "yes" : NULL);
}

static inline void reply_capabilities(const char *key, unsigned capabilities) {
    char names[512] = "", *end = names;
#define ADD_NAME(bit, name, lack)                                                                  \
    if (capabilities & (bit))                                                                      \
        end = stpcpy(end, " " name);
    CORO_EACH_CAPABILITY(ADD_NAME)
#undef ADD_NAME
    reply(key, names + (end > names));
}

/* What a backend cannot do for want of the first of these capabilities; NULL if there are none. */
static inline const char *lack_of(unsigned capabilities) {
#define EXPLAIN(bit, name, lack)                                                                   \
    if (capabilities & (bit))                                                                      \
        return lack;
    CORO_EACH_CAPABILITY(EXPLAIN)
#undef EXPLAIN
    return NULL;
}

#endif
