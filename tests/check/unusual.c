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
