/* Times a round trip beside what it cannot do without: two writes of the thread pointer, and a bare
   asm_x64 switch each way. docs/backends.md has the command. */
#include "../lender.h"

#include <stdio.h>
#include <time.h>

enum { ROUNDS = 41, TRIPS = 200000 };

static coro *partner;
static coro_context bare;

static void *echo(coro *self, void *value) {
    for (;;)
        value = coro_yield(self, value);
    return NULL;
}

#undef CORO_X64_BEFORE_SWAP
#define CORO_X64_BEFORE_SWAP ""
CORO_X64_DEFINE(enter_bare, CORO_X64_ENTER)
CORO_X64_DEFINE(leave_bare, CORO_X64_LEAVE)

static void echo_bare(coro_context *context, void *value, CORO_X64_RESUMER) {
    coro_x64_keep_resumer(context, sp, ip, bp, bx);
    for (;;)
        value = leave_bare(context, NULL, value);
}

static void round_trips(void) {
    coro *c = partner;
    for (size_t i = 0; i < TRIPS; i++)
        coro_resume(c, (void *)i);
}

static void writes(void) {
    char *ours = coro_thread_pointer(), *other = partner->context.thread_pointer;
    for (size_t i = 0; i < TRIPS; i++) {
        coro_set_thread_pointer(other);
        coro_set_thread_pointer(ours);
    }
}

static void bare_switches(void) {
    for (size_t i = 0; i < TRIPS; i++)
        enter_bare(&bare, NULL, (void *)i);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int by_size(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

int main(void) {
    static _Alignas(16) void *stack[4096];
    static void (*const timed[])(void) = {round_trips, writes, bare_switches};
    enum { KINDS = sizeof timed / sizeof *timed };
    if (!(partner = coro_new(echo, NULL, NULL)))
        coro_fatal(coro_context_obstacle() ? coro_context_obstacle() : "cannot make a coroutine");
    coro_x64_start_at(&bare, (char *)(stack + sizeof stack / sizeof *stack), echo_bare);
    double ns[KINDS][ROUNDS], median[KINDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int kind = 0; kind < KINDS; kind++) {
            double start = now();
            timed[kind]();
            ns[kind][round] = (now() - start) / TRIPS;
        }
    for (int kind = 0; kind < KINDS; kind++) {
        qsort(ns[kind], ROUNDS, sizeof(double), by_size);
        median[kind] = ns[kind][ROUNDS / 2];
    }
    printf("round trip %.2f ns; two writes %.2f ns; two bare switches %.2f ns; ratio %.3f\n",
           median[0], median[1], median[2], median[0] / (median[1] + median[2]));
    return 0;
}
