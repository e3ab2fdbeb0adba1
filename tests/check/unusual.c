/* What the generated programs do not have. Each function named wrong_ has one hazard. */
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <ucontext.h>

#define APART __attribute__((noinline))

static pthread_mutex_t mutex;
static jmp_buf on_error, outer;
ucontext_t ours, theirs;
void (*volatile hidden)(void);
void *volatile sink;

/* Only --yield can tell that this switches. */
APART void waits_by_pointer(void) {
    hidden();
}

APART void wrong_if_named(void) {
    pthread_mutex_lock(&mutex);
    waits_by_pointer();
    pthread_mutex_unlock(&mutex);
}

/* Neither errors by longjmp nor a variable array is a switch. */
APART static void tries(int size) {
    if (setjmp(on_error))
        longjmp(outer, 1);
    for (int i = 0; i < size; i++) {
        char bytes[size + i];
        sink = bytes;
    }
    sink = NULL;
    if (size > 9)
        longjmp(on_error, 1);
}

APART void right_errors(int size) {
    pthread_mutex_lock(&mutex);
    tries(size);
    pthread_mutex_unlock(&mutex);
}

APART static void lends(void *bytes) {
    __asm__ volatile("" : : "r"(bytes) : "memory");
}

/* Nor is this, though it stores the stack pointer, loads it, takes a label's address and jumps. */
APART int steps_after_arrays(void *volatile *next, int size) {
    next[0] = &&end;
    {
        char first[size];
        lends(first);
        char second[size];
        next[1] = second;
        next[2] = &&again;
    }
    goto *next[0];
again:
    lends(NULL);
end:
    return size;
}

#ifdef SWITCHES
APART static void sets_context(void) {
    volatile int is_back = 0;
    getcontext(&ours);
    if (!is_back++)
        setcontext(&theirs);
}

APART void wrong_setcontext(void) {
    int *volatile error = &errno;
    sets_context();
    *error = 0;
}

APART void wrong_computed_goto(const unsigned char *code) {
    static const void *const steps[] = {&&lock, &&wait, &&end};
    goto *steps[*code++];
lock:
    pthread_mutex_lock(&mutex);
    goto *steps[*code++];
wait:
    swapcontext(&ours, &theirs);
    goto *steps[*code++];
end:
    pthread_mutex_unlock(&mutex);
}

/* The running task, or else the thread's own stand-in, as in QEMU. */
static __thread long *current, leader;

APART static long *running(void) {
    return current ? current : &leader;
}

APART void right_current(long *task) {
    current = task;
    hidden();
    long *self = running();
    swapcontext(&ours, &theirs);
    ++*self;
}

/* This switch takes the thread pointer along. */
void carries_thread(void *from, void *to);
__asm__(".text\n .type carries_thread, @function\n carries_thread:\n push %rbx\n"
        "mov %rsp, (%rdi)\n mov 8(%rsi), %rax\n wrfsbase %rax\n mov (%rsi), %rsp\n pop %rbx\n ret");

APART void right_carried(void) {
    int *volatile error = &errno;
    pthread_mutex_lock(&mutex);
    carries_thread(&ours, &theirs);
    pthread_mutex_unlock(&mutex);
    *error = 0;
}

/* As in our own yield, the other side's stack pointer has long been in a register. */
APART void wrong_beside_array(void **context, void *other, int size) {
    char bytes[size];
    lends(bytes);
    pthread_mutex_lock(&mutex);
    __asm__ volatile(
        "lea 1f(%%rip), %%rax\n mov %%rax, (%0)\n mov %%rsp, 8(%0)\n mov %%rbp, 16(%0)\n"
        "mov %1, %%rsp\n mov %1, %%rbp\n jmp *%1\n 1:"
        :
        : "D"(context), "S"(other)
        : "rax", "memory");
    pthread_mutex_unlock(&mutex);
}

/* As in our own resume, rbp and rbx go to the other side in registers, and come back unchanged. */
APART void wrong_handed_over(void **context) {
    int *error = &errno;
    __asm__ volatile("lea 1f(%%rip), %%rcx\n mov %%rsp, %%rdx\n mov %%rbp, %%r8\n mov %%rbx, %%r9\n"
                     "mov 8(%1), %%rsp\n mov 16(%1), %%rbp\n mov 24(%1), %%rbx\n jmp *(%1)\n"
                     "1: movl $0, (%0)"
                     :
                     : "b"(error), "D"(context)
                     : "rcx", "rdx", "r8", "r9", "memory");
}

/* Only main calls it, but on another stack. */
APART void wrong_started(void) {
    pthread_mutex_lock(&mutex);
    swapcontext(&ours, &theirs);
    pthread_mutex_unlock(&mutex);
}
#endif

int main(void) {
#ifdef SWITCHES
    __asm__ volatile("mov %0, %%rsp\n call wrong_started" : : "r"(sink));
#endif
    return 0;
}
