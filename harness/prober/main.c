/* A backend's prober: describes its probes, or runs one. docs/protocol.md describes the replies. */
#include "../protocol/reply.h"
#include "prober.h"

static const char *why_not_applicable(const probe *p) {
    return lack_of(p->needs & ~(unsigned)CORO_ALL_CAPABILITIES);
}

static const char *situation_of(const probe *p) {
    static const char *const names[] = {[PROBE_STAYING] = "staying",
                                        [PROBE_MOVING] = "moving",
                                        [PROBE_IN_CXX] = "c++",
                                        [PROBE_HOSTING] = "hosting"};
    bool moves = (p->needs | p->checks) & CORO_MIGRATES;
    return names[p->situation ? p->situation : moves ? PROBE_MOVING : PROBE_STAYING];
}

static void describe(const probe *p) {
    static const char *const repeats[] = {"once", "builds", "allocators"};
    reply_new_record();
    reply("probe", p->name);
    reply("group", p->group);
    reply("property", p->property);
    reply("advice", p->advice);
    if (p->checks == PROBE_EVERY_BACKEND || p->checks == PROBE_LANGUAGE_HAZARD)
        reply("checks", p->checks == PROBE_EVERY_BACKEND ? "all" : "hazard");
    else if (__builtin_popcount(p->checks) == 1)
        reply_capabilities("checks", p->checks);
    reply("status", why_not_applicable(p) ? "n/a" : "ok");
    reply("reason", why_not_applicable(p));
    reply("situation", situation_of(p));
    reply("symptom", p->symptom);
    reply("trait", p->trait);
    reply("owed-to-layer", p->owed_to_layer);
    reply_flag("stop-is-a-limit", p->stop_is_a_limit);
    reply("source", p->source);
    reply("repeat", repeats[p->repeat]);
    if (p->seconds)
        reply_number("seconds", p->seconds);
    reply_flag("needs-inlined-malloc", p->needs_inlined_malloc);
    if (p->question) {
        reply("question", p->question);
        reply_number("question-order", p->question_order);
        reply("if-none-fail", p->if_none_fail);
        reply("if-some-fail", p->if_some_fail);
    }
}

static void run(const probe *p) {
    if (why_not_applicable(p))
        probe_verdict("n/a", "%s", why_not_applicable(p));
    reply("started", p->name);
    p->run();
    probe_error("the probe returned without a verdict");
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "describe") == 0) {
        prober_say_allocator();
        reply("protocol", "1");
        reply_capabilities("capabilities", CORO_ALL_CAPABILITIES);
        reply("unavailable", coro_context_obstacle());
        for (const probe *p = prober_probes(); p; p = p->next)
            describe(p);
        return 0;
    }
    if (argc == 3 && strcmp(argv[1], "run") == 0) {
        prober_say_allocator();
        for (const probe *p = prober_probes(); p; p = p->next)
            if (strcmp(p->name, argv[2]) == 0)
                run(p);
        fprintf(stderr, "this prober has no probe named %s\n", argv[2]);
        return 2;
    }
    fputs("usage: prober describe | prober run PROBE\n", stderr);
    return 2;
}
