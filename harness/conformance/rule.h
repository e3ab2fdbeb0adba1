/* How a rule is written. The files of a suite are compiled as one, so their names must differ. */
#ifndef RULE_H
#define RULE_H

#include "coro.h"

#include <signal.h>

typedef struct {
    const char *name, *sentence;
    unsigned needs;         /* capabilities */
    int fatal_signal;       /* what must end the process, or 0 */
    const char *last_words; /* part of the one line that it must then have printed */
    void (*run)(void);
    int order;
} rule;

#define FATAL_RULE(id, needs, fatal_signal, last_words, sentence)                                  \
    static void rule_##id(void);                                                                   \
    static const rule record_##id = {#id,          sentence,   needs,                              \
                                     fatal_signal, last_words, CORO_HAS(needs) ? rule_##id : NULL, \
                                     __COUNTER__};                                                 \
    __attribute__((used, section("rules"))) static const rule *entry_##id = &record_##id;          \
    static void rule_##id(void)

#define RULE(id, needs, sentence) FATAL_RULE(id, needs, 0, NULL, sentence)
#define MISUSE(id, needs, cause, sentence) FATAL_RULE(id, needs, SIGABRT, cause, sentence)

__attribute__((noreturn)) void not_applicable(const char *reason);
void expect_at(const char *file, int line, const char *what, intptr_t seen, intptr_t wanted);

#define EXPECT_EQUAL(seen, wanted)                                                                 \
    expect_at(__FILE__, __LINE__, #seen, (intptr_t)(seen), (intptr_t)(wanted))
#define EXPECT(condition) expect_at(__FILE__, __LINE__, "`" #condition "`", !!(condition), true)

#endif
