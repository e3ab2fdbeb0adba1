/* Runs each generated case in a process of its own, moving it to the other thread at every yield.
   Prints for each whether it behaved. The resumers keep their own thread-locals and a lock across
   each resume, which is correct. */
#include "scheduler.h"

#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG = 3, STACK_SIZE = 1 << 18 };

__thread long marks[MARKS];
pthread_mutex_t mutexes[MUTEXES];
pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
volatile int initialising;
task *starting;

static task the_task;
static sem_t turns[2];
static volatile long running_number;
static volatile pthread_t running_thread;
static pthread_mutex_t resuming[2];

#ifdef SWITCH_pushing
__asm__(".text\n .globl swap_stacks\n .type swap_stacks, @function\n swap_stacks:\n"
        "push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
        "mov %rsp, (%rdi)\n mov (%rsi), %rsp\n"
        "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n ret\n"
        ".size swap_stacks, . - swap_stacks");
#endif

static void require(int holds) {
    if (!holds)
        _exit(WRONG);
}

long opaque(long number) {
    return number;
}

void rarely(void) {}

void keep(void *memory) {
    (void)memory;
}

long thread_number(void) {
    return running_number;
}

int fail(void) {
    errno = (int)running_number;
    return -1;
}

void library_yield(task *t) {
    task_yield(t);
}

void expect_number(long id, long number) {
    (void)id;
    require(number == running_number);
}

void expect_at(long id, const long *address) {
    expect_number(id, *address);
}

void expect_late(long id, long b, long c, long d, long e, long f, long g, const long *address) {
    expect_at(id + b + c + d + e + f + g, address);
}

void expect_self(long id, pthread_t self) {
    (void)id;
    require(self == running_thread);
}

#ifdef SWITCH_coro
static void *run_body(coro *self, void *arg) {
    (void)self;
    starting->body(starting);
    starting->is_done = 1;
    return arg;
}

static void make_task(task *t) {
    t->self = coro_new(run_body, NULL, &(coro_options){.stack_size = STACK_SIZE, .migrates = true});
}
#else
void task_main(void) {
    starting->body(starting);
    starting->is_done = 1;
    task_yield(starting);
    abort();
}

static void make_task(task *t) {
    static _Alignas(16) char stack[STACK_SIZE];
    make(&t->own, stack, stack + sizeof stack);
}
#endif

static void expect_nothing_held(void) {
    for (int i = 0; i < MUTEXES; i++) {
        require(pthread_mutex_trylock(&mutexes[i]) == 0);
        pthread_mutex_unlock(&mutexes[i]);
    }
    require(pthread_rwlock_trywrlock(&rwlock) == 0);
    pthread_rwlock_unlock(&rwlock);
    require(!initialising && !has_exception());
}

static void *take_turns(void *arg) {
    long side = (long)arg;
    for (int i = 0; i < MARKS; i++)
        marks[i] = side + 1;
    for (;;) {
        sem_wait(&turns[side]);
        running_number = side + 1;
        running_thread = pthread_self();
        errno = 0;
        pthread_mutex_lock(&resuming[side]);
        task_resume(&the_task);
        pthread_mutex_unlock(&resuming[side]);
        expect_at(errno, &marks[side]);
        expect_nothing_held();
        if (the_task.is_done)
            _exit(0);
        sem_post(&turns[!side]);
    }
}

static void run_case(int number) {
    pthread_t other;
    alarm(60);
    starting = &the_task;
    the_task.body = cases[number];
    make_task(&the_task);
    sem_init(&turns[0], 0, 1);
    sem_init(&turns[1], 0, 0);
    if (pthread_create(&other, NULL, take_turns, (void *)1) != 0)
        abort();
    take_turns(0);
}

int main(void) {
    for (int number = 0; number < case_count; number++) {
        int status = -1;
        if (fork() == 0)
            run_case(number);
        wait(&status);
        puts(status == 0                                         ? "right"
             : WIFEXITED(status) && WEXITSTATUS(status) == WRONG ? "wrong"
                                                                 : "crashed");
        fflush(stdout);
    }
    return 0;
}
