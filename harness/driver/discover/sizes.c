#include "sizes.h"
#include "../../protocol/pattern.h"

#include <ctype.h>

bench_case *find_pattern(const run *r, const char *name) {
    LIST_FOR_EACH (pattern, r->patterns)
        if (same(pattern->name, name))
            return pattern;
    return NULL;
}

case_list cases_like(const run *r, const bench_case *pattern) {
    case_list like = {0};
    unsigned long long size;
    LIST_FOR_EACH (c, r->cases)
        if (fits_pattern(c->name, pattern->name, &size))
            LIST_ADD(like, c);
    return like;
}

/* Sweeps and series must be in order of size. Failing a larger case, it ends its family. */
static void insert_by_size(run *r, bench_case *added, case_list like) {
    const bench_case *larger = NULL;
    LIST_FOR_EACH (c, like)
        if (!larger && c->size > added->size)
            larger = c;
    size_t place = r->cases.count;
    for (size_t i = 0; i < r->cases.count; i++) {
        if (same(r->cases.items[i]->family, added->family))
            place = i + (r->cases.items[i] != larger);
        if (r->cases.items[i] == larger)
            break;
    }
    LIST_ADD(r->cases, added);
    for (size_t i = r->cases.count - 1; i > place; i--)
        r->cases.items[i] = r->cases.items[i - 1];
    r->cases.items[place] = added;
}

const bench_case *pattern_allowing(const run *r, const char *name) {
    unsigned long long size;
    LIST_FOR_EACH (pattern, r->patterns)
        if (fits_pattern(name, pattern->name, &size) && (double)size >= pattern->least &&
            (double)size <= pattern->most)
            return pattern;
    return NULL;
}

void add_sized_cases(run *r) {
    LIST_FOR_EACH (name, r->options.workloads) {
        const bench_case *pattern = pattern_allowing(r, name);
        if (!pattern || find_case(r, name))
            continue;
        bench_case *added = copy_of(pattern, sizeof *pattern);
        added->name = name;
        added->size = strtod(name + strlen(pattern->name) - 1, NULL);
        added->is_large |= pattern->large_from > 0 && added->size >= pattern->large_from;
        added->answers = read_record("");
        insert_by_size(r, added, cases_like(r, pattern));
    }
}

void refuse_size(const run *r, const char *name) {
    LIST_FOR_EACH (pattern, r->patterns) {
        size_t stem = strlen(pattern->name) - 1;
        if (strncmp(name, pattern->name, stem) == 0 &&
            (!isalpha((unsigned char)name[stem]) || same(name, pattern->name)))
            die(OUTSIDE_PATTERN, name, pattern->name, pattern->least, pattern->most);
    }
}
