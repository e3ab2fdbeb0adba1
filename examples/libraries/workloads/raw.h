/* The round trip, the tree and the rings on a library alone, with nothing of coro.h around it. The
   includer defines RAW, the row's name, and these:

   yielder                        what a body needs in order to yield
   start(body, arg)               makes a coroutine, runs it to its first yield, and returns a word
   resume(&word)                  returns what it yields next
   yield(yielder, value)
   FORGET(word)                   optional: what must be done with it before the process ends */
#include "ring/ring.h"
#include "tree/tree.h"

#ifndef FORGET
#define FORGET(word) ((void)0)
#endif

/* Left to itself, gcc keeps some switches out of line, which would be too easy a mark to meet. */
#define LOOP __attribute__((flatten)) static

static uintptr_t served;

LOOP void add_one(yielder self, void *unused) {
    (void)unused;
    for (;;)
        yield(self, served + 1);
}

LOOP uintptr_t pingpong(const job *j) {
    void *partner = start(add_one, NULL);
    uintptr_t ball = 0;
    clock_start();
    for (size_t left = j->count; left; left--) {
        served = ball;
        ball = resume(&partner) + 2;
    }
    clock_stop();
    FORGET(partner);
    return ball;
}

LOOP void walk(yielder self, const node *at) {
    for (; at; at = at->right) {
        if (at->left)
            walk(self, at->left);
        yield(self, at->key);
    }
}

static void walk_again_and_again(yielder self, void *root) {
    yield(self, 0);
    for (;;)
        walk(self, (const node *)root);
}

LOOP uintptr_t tree(const job *j) {
    void *walker = start(walk_again_and_again, j->input);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        answer = fold(answer, resume(&walker));
    clock_stop();
    FORGET(walker);
    return answer;
}

LOOP void count_from(yielder self, void *member) {
    for (volatile uintptr_t count = (uintptr_t)member;; count = count + 1)
        yield(self, count);
}

CORO_INLINE void prefetch(void *word) {
    coro_prefetch_bytes((uintptr_t)word, 64);
}

LOOP uintptr_t laps(const job *j) {
    const ring *r = (const ring *)j->input;
    for (size_t member = 0; member < j->pass; member++) {
        job_check_room(member, j->pass);
        r->turns[r->place_of[member]] = start(count_from, (void *)member);
    }
    uintptr_t answer = time_laps(j, resume, prefetch);
    for (size_t place = 0; place < j->pass; place++)
        FORGET(r->turns[place]);
    return answer;
}

#define RAW_BASELINE(of, function)                                                                 \
    BASELINE(.workload = (of), .name = RAW, .about = "the library alone", .run = (function))

RAW_BASELINE("pingpong", pingpong);
RAW_BASELINE("tree", tree);
RAW_BASELINE("ring", laps);
