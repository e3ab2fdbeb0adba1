#include "admission.h"
#include "discover/catalog.h"
#include "util/progress.h"

enum { CONFORMANCE_SECONDS = 120 };

void exclude_nonconforming(run *r) {
    progress_begin("conformance");
    size_t done = 0;
    LIST_FOR_EACH (b, r->strategies) {
        if (!can_be_timed(b))
            continue;
        progress_show(b->name, (double)done++, (double)r->strategies.count);
        program *suite = find_program(r, b, "conformance");
        if (!suite) {
            exclude_backend(r, b, STATUS_FAILED, "its conformance suite is not built");
            continue;
        }
        outcome result = run_program(suite, (command){.seconds = CONFORMANCE_SECONDS});
        const char *rule = value_after(result.out, "not ok - ");
        if (!succeeded(result))
            exclude_backend(r, b, STATUS_FAILED,
                            rule ? format("breaks the rule %.300s", rule)
                                 : format("its conformance suite %s", describe_failure(result)));
    }
    progress_end();
}

void exclude_broken_claims(run *r) {
    LIST_FOR_EACH (f, r->findings)
        if (f->breaks_claim && f->backend->status == STATUS_OK)
            exclude_backend(r, f->backend, STATUS_FAILED,
                            format("fails the probe %s, which checks what it claims: %s",
                                   f->probe->name, f->detail));
}
