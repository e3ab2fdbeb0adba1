/* The workloads and contenders that were linked in, and their description for the driver. */
#include "../protocol/pattern.h"
#include "../protocol/reply.h"
#include "worker.h"

#include <limits.h>

static workload *all_workloads;
static contender *all_contenders;

void register_workload(workload *w) {
    w->next = all_workloads;
    all_workloads = w;
}

void register_contender(contender *c) {
    contender **end = &all_contenders;
    while (*end)
        end = &(*end)->next;
    *end = c;
}

static bool same(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static const workload *find_workload(const char *name) {
    const workload *w = all_workloads;
    while (w && !same(w->name, name))
        w = w->next;
    return w;
}

static const char *full_name(const workload *w, const workload_case *params) {
    static char name[512];
    snprintf(name, sizeof name, "%s/%s", w->name, params->name);
    return name;
}

/* The case that `name` makes of a pattern, or NULL if it has another form. */
static const workload_case *at_named_size(const workload *w, const workload_case *pattern,
                                          const char *name) {
    static workload_case sized;
    unsigned long long size;
    if (!pattern->most || !fits_pattern(name, full_name(w, pattern), &size))
        return NULL;
    if (size < pattern->least || size > pattern->most)
        job_reject(OUTSIDE_PATTERN, name, full_name(w, pattern), (double)pattern->least,
                   (double)pattern->most);
    sized = *pattern;
    sized.name = name + strlen(w->name) + 1;
    sized.size = (size_t)size;
    if (sized.large_from && size >= sized.large_from)
        sized.flags |= CASE_LARGE;
    return &sized;
}

const workload *find_case(const char *name, const workload_case **params) {
    for (const workload *w = all_workloads; w; w = w->next) {
        for (*params = w->cases; *params < w->cases + w->case_count; ++*params)
            if (!(*params)->most && same(full_name(w, *params), name))
                return w;
        for (size_t i = 0; i < w->case_count; i++)
            if ((*params = at_named_size(w, &w->cases[i], name)))
                return w;
    }
    job_fail("this worker has no case %s", name);
}

/* "ok", or the status with which `c` cannot enter the case and then *reason. */
static const char *availability(const contender *c, const workload_case *params,
                                const char **reason) {
    bool has_coroutines = !c->name || same(c->role, "coroutines");
    const char *lack = has_coroutines ? lack_of(params->needs & ~c->capabilities) : NULL;
    *reason = lack && params->otherwise ? params->otherwise : lack ? lack : c->impossible;
    if (*reason)
        return "n/a";
    *reason = c->cpus > cpu_count() ? "needs more CPUs than this run may use" : c->missing;
    return *reason ? "skipped" : "ok";
}

const contender *find_contender(const workload *w, const workload_case *params, const char *name) {
    for (const contender *c = all_contenders; c; c = c->next) {
        const char *reason;
        if (!same(c->workload, w->name) || !same(c->name, name))
            continue;
        if (!same(availability(c, params, &reason), "ok"))
            job_skip("%s", reason);
        return c;
    }
    job_fail("%s does not enter this case", name ? name : "the backend");
}

static void check_patterns(const workload *w) {
    size_t patterns = 0;
    for (const workload_case *one = w->cases; one < w->cases + w->case_count; one++) {
        const char *name = full_name(w, one);
        patterns += one->most > 0;
        if (one->most && (name[strlen(name) - 1] != 'N' || one->least > one->most))
            job_reject("%s has a .most, so it must end in N and have no greater .least", name);
    }
    if (patterns == w->case_count)
        job_reject("the WORKLOAD %s needs a case that is not a pattern", w->name);
}

/* Each of these mistakes would otherwise leave something out of the tables without a word. */
static void check_declarations(void) {
    for (const workload *w = all_workloads; w; w = w->next) {
        if (!w->name || !w->case_count)
            job_reject("the WORKLOAD %s needs a .name and CASES", w->name ? w->name : "");
        if (find_workload(w->name) != w)
            job_reject("two WORKLOADs are named %s", w->name);
        check_patterns(w);
    }
    for (const contender *c = all_contenders; c; c = c->next) {
        if (!c->workload || (!c->name && !c->cpus))
            job_reject("a CONTENDER needs a .workload, and a BASELINE a .workload and a .name");
        if (find_workload(c->workload))
            continue;
        if (!c->name)
            job_reject("a CONTENDER is for the workload %s, and no WORKLOAD has that name",
                       c->workload);
        job_reject("the BASELINE %s cannot see a WORKLOAD named %s; put that in %s.job.c", c->name,
                   c->workload, c->workload);
    }
}

static void describe_case(const workload *w, const workload_case *params) {
    reply_new_record();
    reply(params->most ? "pattern" : "case", full_name(w, params));
    if (params->most) {
        reply_number("least", params->least);
        reply_number("most", params->most);
        reply_number("large-from", params->large_from);
    }
    reply("about", w->about);
    reply("unit", params->unit ? params->unit : w->unit);
    reply("memory-unit", w->memory_unit);
    reply("series", params->series);
    reply("expresses", params->expresses);
    reply("serves", params->serves);
    reply("like-for-like", params->like_for_like);
    reply_capabilities("needs", params->needs);
    reply_number("size", params->size);
    if (w->order > 0)
        reply_number("order", (unsigned)w->order);
    reply_flag("default", params->flags & CASE_DEFAULT);
    reply_flag("headline", params->flags & CASE_HEADLINE);
    reply_flag("sweep", params->flags & CASE_SWEEP);
    reply_flag("mark", params->flags & CASE_MARK);
    reply_flag("warms-up", params->flags & CASE_WARMS_UP);
    reply_flag("large", params->flags & CASE_LARGE);
    reply_flag("reads-file", w->reads_file);
    reply_flag("knows-answer", w->expected);

    for (const contender *c = all_contenders; c; c = c->next) {
        const char *reason;
        if (!same(c->workload, w->name))
            continue;
        reply_new_record();
        reply("entry", full_name(w, params));
        reply("strategy", c->name);
        reply("about", c->about);
        reply("role", c->role);
        reply("limits", c->limits);
        reply("colour", c->colour);
        if (c->name)
            reply_capabilities("offers", c->capabilities);
        reply("status", availability(c, params, &reason));
        reply("reason", reason);
    }
}

void describe(const char *only) {
    check_declarations();
    reply_new_record();
    reply("protocol", "1");
    reply_number("word-bits", sizeof(uintptr_t) * CHAR_BIT);
    const contender *backend = all_contenders;
    while (backend && backend->name)
        backend = backend->next;
    reply_capabilities("capabilities", backend ? backend->capabilities : 0);
    reply("unavailable", backend ? backend->obstacle() : NULL);
    for (const workload *w = all_workloads; w; w = w->next) {
        if (only ? !same(w->name, only) : w->on_request)
            continue;
        for (size_t i = 0; i < w->case_count; i++)
            if (!w->offers || w->offers(&w->cases[i]))
                describe_case(w, &w->cases[i]);
    }
}
