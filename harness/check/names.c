#include "program.h"

#include <inttypes.h>
#include <string.h>

const char *function_name(const function *f) {
    return f->name ? plain_name(f->name) : format("0x%" PRIx64, f->range.start);
}

bool is_named(const function *f, const char *name) {
    char *end;
    if (starts_with(name, "0x") && strtoull(name, &end, 16) == f->range.start && !*end)
        return f->range.size;
    /* A mangled symbol holds the last part of the name, so most need no demangling. */
    const char *last = strrchr(name, ':');
    last = last ? last + 1 : name;
    bool is_spelled_out = !strpbrk(last, "<>~(") && !starts_with(last, "operator");
    if (!f->name || (is_spelled_out && !strstr(f->name, last) && !strchr(name, ':')))
        return false;
    char *plain = (char *)plain_name(f->name);
    bool matches = same(f->name, name) || same(plain, name);
    free(plain);
    return matches;
}

const char *printable(const char *text) {
    unsigned char *clean = (unsigned char *)as_utf8(text);
    for (unsigned char *at = clean; *at; at++) {
        /* C1 controls, then the marks, embeddings and isolates that reorder a line. */
        size_t length = *at < ' ' || *at == 0x7f                            ? 1
                        : *at == 0xc2 && at[1] < 0xa0                       ? 2
                        : *at != 0xe2                                       ? 0
                        : at[1] == 0x80 && (at[2] == 0x8e || at[2] == 0x8f) ? 3
                        : at[1] == 0x80 && at[2] >= 0xa8 && at[2] <= 0xae   ? 3
                        : at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9   ? 3
                                                                            : 0;
        memset(at, '?', length);
    }
    return (char *)clean;
}
