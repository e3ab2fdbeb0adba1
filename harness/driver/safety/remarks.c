#include "parts.h"

void add_remark(remarks *all, const char *text, const char *name) {
    remark *found = NULL;
    LIST_FOR_EACH (candidate, *all)
        if (same(candidate->text, text))
            found = candidate;
    if (!found)
        found = LIST_ADD(*all, NEW(remark, .text = text));
    if (!contains(found->names, name))
        LIST_ADD(found->names, name);
}

void report_remarks(run *r, remarks missing) {
    LIST_FOR_EACH (what, missing)
        LIST_ADD(r->left_out, format("On %s: %s.", join_in_prose(what->names), what->text));
}
