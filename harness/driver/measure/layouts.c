#include "layouts.h"

program *next_layout(cell *one, unsigned chance) {
    unsigned count = one->worker->layouts;
    if (!one->rounds)
        one->first_layout = chance;
    return count ? in_layout(one->worker, (unsigned)((one->first_layout + one->rounds) % count))
                 : one->worker;
}

static words in_one_layout(const run *r) {
    words names = {0};
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (one->rounds && one->worker->built && !one->worker->layouts &&
                !contains(names, one->strategy->name))
                LIST_ADD(names, one->strategy->name);
    return names;
}

void warn_of_fixed_layouts(run *r) {
    words fixed = in_one_layout(r);
    if (fixed.count)
        LIST_ADD(r->warnings,
                 format("Only one layout of the code was timed for %s, so differences of up to a "
                        "fifth may be luck. To vary it, link with GNU ld or lld.",
                        join_in_prose(fixed)));
    if (r->base && in_one_layout(r->base).count)
        LIST_ADD(r->warnings, "The base build has only one layout of its code, so a change of up "
                              "to a fifth may be luck.");
}
