#include "remarks.h"

void add_remark(remarks *all, const char *text, const char *name) {
    remark *found = NULL;
    LIST_FOR_EACH (candidate, *all)
        if (same(candidate->text, text))
            found = candidate;
    if (!found)
        found = LIST_ADD(*all, NEW(remark, .text = text));
    add_once(&found->names, name);
}

void list_remarks(words *sentences, remarks all) {
    LIST_FOR_EACH (one, all)
        LIST_ADD(*sentences, format("On %s: %s.", join_in_prose(one->names), one->text));
}
