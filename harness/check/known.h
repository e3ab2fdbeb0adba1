/* Functions that are known by name, and functions of our library that are known by what they say.
 */
#ifndef KNOWN_H
#define KNOWN_H

#include "elf/image.h"

typedef enum {
    UNKNOWN,
    NEVER_RETURNS,

    SWITCHES,       /* as a yield or as a resume */
    BACKEND_SWITCH, /* likewise, for coro.h */
    YIELDS,         /* named with --yield */
    SETS_JUMP,
    GETS_CONTEXT,
    JUMPS_AWAY,

    GIVES_ADDRESS,
    GIVES_ERRNO,
    GIVES_EXCEPTIONS,
    GIVES_SELF,
    COMPARES_THREADS,

    TAKES_LOCK, /* these two return 0 if they did */
    TRIES_LOCK,
    DROPS_LOCK,
    TAKES_GUARD, /* returns 0 if it did not */
    DROPS_GUARD,
    BEGINS_CATCH,
    ENDS_CATCH,

    RETURNS_FIRST,  /* its first argument, or NULL */
    RETURNS_WITHIN, /* a pointer into that */
    RETURNS_SECOND,
    RETURNS_THIRD,
    STORES_END, /* a pointer into its first argument, through its second */

    MAKES_THREAD,
    RUNS_CALLBACK,
    RUNS_ONCE,

    REFUSES_SELF, /* what a yield calls if its check of `self` fails */
    CHECKS_SELF,  /* that check, where it is not inlined */
    CLAIMS,       /* what every coro_resume may call */
} role;

role role_of(const char *name);
/* std::lock, which returns with all of its arguments locked. */
bool locks_several(const char *name);
/* The register, as the CPU numbers them, in which such a function is given a function to run. */
unsigned callback_register(const char *name);

typedef enum {
    SAYS_NOTHING,
    SAYS_WRONG_SELF,
    SAYS_RESUMING,
    SAYS_STACKLESS,
    SAYS_COPYING
} sentence;

/* A stripped program keeps the library's messages, and they tell which function is which. */
sentence sentence_at(const image *in, uint64_t address);

#endif
