/* A backend's prober: describes its probes, or runs one. */
#include "prober.h"

#include <stdio.h>
#include <string.h>

static const struct {
    unsigned bit;
    const char *name, *without;
} capabilities[] = {
#define ROW(bit, name, without) {bit, name, without},
    CORO_EACH_CAPABILITY(ROW)
#undef ROW
};
enum { CAPABILITIES = sizeof capabilities / sizeof *capabilities };

static const char *checked_name(const probe *p) {
    for (int i = 0; i < CAPABILITIES; i++)
        if (p->checks == capabilities[i].bit)
            return capabilities[i].name;
    return p->checks == PROBE_EVERY_BACKEND     ? "all"
           : p->checks == PROBE_LANGUAGE_HAZARD ? "hazard"
                                                : NULL;
}

static const char *why_not_applicable(const probe *p) {
    for (int i = 0; i < CAPABILITIES; i++)
        if (p->needs & capabilities[i].bit & ~(unsigned)CORO_ALL_CAPABILITIES)
            return capabilities[i].without;
    return NULL;
}

static void say_number(const char *key, unsigned number) {
    char text[16];
    snprintf(text, sizeof text, "%u", number);
    prober_say(key, text);
}

static void describe(const probe *p) {
    static const char *const repeats[] = {"once", "builds", "allocators"};
    prober_say("probe", p->name);
    prober_say("group", p->group);
    prober_say("property", p->property);
    prober_say("advice", p->advice);
    prober_say("checks", checked_name(p));
    prober_say("claimed", p->checks & (CORO_ALL_CAPABILITIES | PROBE_EVERY_BACKEND) ? "yes" : NULL);
    prober_say("n/a", why_not_applicable(p));
    prober_say("source", p->source);
    prober_say("repeat", repeats[p->repeat]);
    say_number("seconds", p->seconds);
}

static void run(const probe *p) {
    if (why_not_applicable(p))
        probe_verdict("n/a", "%s", why_not_applicable(p));
    prober_say("started", p->name);
    p->run();
    probe_error("the probe returned without a verdict");
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "describe") == 0) {
        prober_say_allocator();
        say_number("capabilities", CORO_ALL_CAPABILITIES);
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
