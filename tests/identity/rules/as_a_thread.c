/* What code may count on in a thread. The thread backends keep these too, which shows that they are
   what a thread gives. */
#include "identity.h"

#include <dlfcn.h>
#include <locale.h>
#include <resolv.h>
#include <semaphore.h>
#include <setjmp.h>

static __thread intptr_t initialised = 5, zeroed;

static void *add_to_thread_locals(coro *self) {
    (void)self;
    return VALUE(initialised++ * 10 + zeroed++);
}

static void *swap_errno(coro *self) {
    (void)self;
    int before = errno;
    errno = EDOM;
    return VALUE(before);
}

static void *swap_locale(coro *self) {
    (void)self;
    return VALUE(uselocale(newlocale(LC_ALL_MASK, "C", NULL)) == LC_GLOBAL_LOCALE);
}

static void *disable_cancelling(coro *self) {
    (void)self;
    int before;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return VALUE(before);
}

static void *start_resolver(coro *self) {
    (void)self;
    bool had_started = _res.options & RES_INIT;
    EXPECT_EQUAL(res_init(), 0);
    return VALUE(had_started);
}

static void *leave_dlerror(coro *self) {
    (void)self;
    bool had_one = dlerror();
    EXPECT(!dlopen("/no/such/file", RTLD_LAZY));
    return VALUE(had_one);
}

static void *swap_name(coro *self) {
    char name[16];
    EXPECT_EQUAL(pthread_getname_np(pthread_self(), name, sizeof name), 0);
    bool had_it = strcmp(name, "ours") == 0;
    EXPECT_EQUAL(pthread_setname_np(pthread_self(), "ours"), 0);
    EXPECT_EQUAL(pthread_getname_np(pthread_self(), name, sizeof name), 0);
    EXPECT(self && strcmp(name, "ours") == 0);
    return VALUE(had_it);
}

RULE(fresh, 0, "each starts with the thread-locals, errno and C library state of a new thread") {
    initialised = 9;
    expect_fresh(add_to_thread_locals, 50);
    expect_fresh(swap_errno, 0);
    expect_fresh(swap_locale, true);
    expect_fresh(disable_cancelling, PTHREAD_CANCEL_ENABLE);
    expect_fresh(start_resolver, false);
    expect_fresh(leave_dlerror, false);
    expect_fresh(swap_name, false);
    char name[16];
    EXPECT(pthread_getname_np(pthread_self(), name, sizeof name) == 0 && strcmp(name, "ours") != 0);
}

RULE(kept_across_moves, 0, "its thread-locals go with it, and no resumer's change") {
    coro *c = performer(&migrating);
    for (int i = 0; i < 4; i++)
        EXPECT_EQUAL(perform_elsewhere(c, add_to_thread_locals), 50 + 11 * i);
    EXPECT_EQUAL(add_to_thread_locals(NULL), 50);
    coro_free(c);
}

static void *jump_back(coro *self, void *arg) {
    jmp_buf before_the_move;
    if (setjmp(before_the_move))
        return arg;
    coro_yield(self, NULL);
    longjmp(before_the_move, 1);
}

RULE(guard_words, 0, "longjmp's pointer guard and the stack's canary are good after a move") {
    coro *c = make_with(jump_back, VALUE(3), &migrating);
    on_another_thread(resume_it, c);
    EXPECT_RETURN(c, 0, 3);
    coro_free(c);
}

static void *reach_cancellation_point(coro *self) {
    (void)self;
    pthread_testcancel();
    return VALUE(42);
}

static coro *finished(pthread_t *its_thread) {
    coro *c = performer(NULL);
    *its_thread = (pthread_t)coro_resume(c, (void *)own_thread).value;
    EXPECT_RETURN(c, STOP, STOPPED);
    return c;
}

RULE(too_late, 0, "a cancellation or a name that comes after its end does not reach the next") {
    pthread_t thread;
    coro *c = finished(&thread);
    pthread_cancel(thread);
    coro_free(c);
    expect_fresh(reach_cancellation_point, 42);
    c = finished(&thread);
    pthread_setname_np(thread, "ours");
    coro_free(c);
    expect_fresh(swap_name, false);
}

RULE(keeps_its_id, 0, "no other has its pthread_t until it is freed, though its thread has ended") {
    coro *c = performer(NULL);
    pthread_t thread = (pthread_t)coro_resume(c, (void *)own_thread).value;
    EXPECT_YIELD(c, add_to_thread_locals, 50);
    EXPECT_RETURN(c, STOP, STOPPED);
    usleep(20000); /* for the kernel to finish with the thread */
    coro *next = performer(NULL);
    pthread_cancel(thread);
    EXPECT_YIELD(next, reach_cancellation_point, 42);
    coro_free(c);
    coro_free(next);
}

static pthread_key_t key;
static pthread_t owner;

static void destroy_value(void *digit) {
    EXPECT(pthread_equal(pthread_self(), owner) && initialised == 6);
    coro_free(suspended_echo(NULL));
    leave_digit(digit);
}

static void *set_key(coro *self) {
    add_to_thread_locals(self);
    owner = pthread_self();
    void *before = pthread_getspecific(key);
    EXPECT_EQUAL(pthread_setspecific(key, VALUE(1)), 0);
    return before;
}

int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *module);

/* As the compiler does for a C++ thread_local. */
static void *construct_thread_local(coro *self) {
    add_to_thread_locals(self);
    owner = pthread_self();
    return VALUE(__cxa_thread_atexit_impl(destroy_value, VALUE(2), &key));
}

RULE(destructors, 0, "those of keys and of thread_local run once, as its thread, when it ends") {
    enum { BEYOND_THE_FIRST_BLOCK = 40 };
    for (int keys = 0; keys <= BEYOND_THE_FIRST_BLOCK; keys++) {
        EXPECT_EQUAL(pthread_key_create(&key, destroy_value), 0);
        if (keys % BEYOND_THE_FIRST_BLOCK == 0)
            expect_fresh(set_key, 0);
    }
    expect_fresh(construct_thread_local, 0);
    EXPECT_EQUAL(trail, 111111112222);
}

static pthread_mutex_t mutex;

static void *lock_mutex(coro *self) {
    (void)self;
    return VALUE(pthread_mutex_lock(&mutex));
}

static void *unlock_mutex(coro *self) {
    (void)self;
    return VALUE(pthread_mutex_unlock(&mutex));
}

RULE(robust_mutex, 0, "a robust mutex moves with it, and says so when it ends holding one") {
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    EXPECT_EQUAL(pthread_mutex_init(&mutex, &robust), 0);
    coro *c = performer(&migrating);
    EXPECT_EQUAL(perform_elsewhere(c, lock_mutex), 0);
    EXPECT_EQUAL(pthread_mutex_trylock(&mutex), EBUSY); /* though that resumer has ended */
    EXPECT_EQUAL(pthread_mutex_unlock(&mutex), EPERM);
    EXPECT_YIELD(c, unlock_mutex, 0);
    EXPECT_YIELD(c, lock_mutex, 0);
    EXPECT_RETURN(c, STOP, STOPPED);
    EXPECT_EQUAL(pthread_mutex_lock(&mutex), EOWNERDEAD);
    coro_free(c);
}

static sem_t is_about_to_block;

static void *block(coro *self) {
    set_key(self);
    pthread_cleanup_push(leave_digit, VALUE(3));
    sem_post(&is_about_to_block);
    while (self)
        pause();
    pthread_cleanup_pop(false);
    return NULL;
}

static void *cancel_owner(void *unused) {
    sem_wait(&is_about_to_block);
    usleep(20000); /* most often it is then in the system call; either way it must end */
    EXPECT_EQUAL(pthread_cancel(owner), 0);
    return unused;
}

static void *exit_thread(coro *self) {
    set_key(self);
    pthread_cleanup_push(leave_digit, VALUE(4));
    pthread_exit(self);
    pthread_cleanup_pop(false);
}

RULE(ends_alone, 0, "pthread_cancel and pthread_exit end it alone, with handlers and destructors") {
    EXPECT_EQUAL(pthread_key_create(&key, destroy_value), 0);
    sem_init(&is_about_to_block, 0, 0);
    pthread_t canceller = start_thread(cancel_owner, NULL);
    action *ways[] = {block, exit_thread};
    for (int i = 0; i < 2; i++) {
        coro *c = performer(NULL);
        EXPECT_RETURN(c, ways[i], NULL);
        coro_free(c);
    }
    pthread_join(canceller, NULL);
    EXPECT_EQUAL(trail, 3141);
}

static void note_signal(int number) {
    zeroed += number == SIGUSR1;
}

static void *signal_itself(coro *self) {
    (void)self;
    raise(SIGUSR1);
    pthread_kill(pthread_self(), SIGUSR1);
    pthread_sigqueue(pthread_self(), SIGUSR1, (union sigval){0});
    return VALUE(zeroed);
}

RULE(signals_itself, 0, "a signal that it sends to itself is handled at once, as its own") {
    signal(SIGUSR1, note_signal);
    coro *c = performer(&migrating);
    EXPECT_EQUAL(perform_elsewhere(c, signal_itself), 3);
    EXPECT_YIELD(c, signal_itself, 6);
    EXPECT_EQUAL(zeroed, 0);
    coro_free(c);
}

RULE(takes_no_signal, 0, "a signal for the process waits for the thread that wants it") {
    sigset_t set;
    int taken;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    if (CORO_HAS(CORO_KERNEL_THREAD)) /* a thread inherits its mask; a lender blocks everything */
        pthread_sigmask(SIG_BLOCK, &set, NULL);
    coro *c = suspended_echo(NULL);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR2);
    EXPECT(sigwait(&set, &taken) == 0 && taken == SIGUSR2);
    coro_free(c);
}

static void *exit_process(coro *self) {
    exit(self ? 7 : 0);
}

static void exit_inside(void) {
    coro_resume(performer(NULL), (void *)exit_process);
}

static void *fork_and_use_coroutines(coro *self) {
    (void)self;
    return VALUE(status_of_child(exit_inside));
}

RULE(forks_and_exits, 0, "it can fork, the child can make new ones, and exit works inside one") {
    coro *c = performer(NULL);
    coro_free(suspended_echo(NULL));
    EXPECT_EQUAL(status_of_child(exit_inside), W_EXITCODE(7, 0));
    EXPECT_YIELD(c, fork_and_use_coroutines, W_EXITCODE(7, 0));
    coro_free(c);
}

enum { CHANGES = 200 };

static void *change_often(coro *self) {
    for (int i = 0; i < CHANGES; i++)
        EXPECT_EQUAL(setgid(getgid()), 0);
    return self;
}

static void *change_in_a_coroutine(void *is_done) {
    coro *c = performer(NULL);
    EXPECT_YIELD(c, change_often, c);
    coro_free(c);
    change_often(NULL);
    __atomic_store_n((bool *)is_done, true, __ATOMIC_RELEASE);
    return NULL;
}

RULE(set_ids_at_any_time, 0, "setgid returns while others start, switch, end and call it too") {
    bool is_done = false;
    pthread_t changer = start_thread(change_in_a_coroutine, &is_done);
    while (!__atomic_load_n(&is_done, __ATOMIC_ACQUIRE)) {
        coro *c = performer(NULL);
        for (int i = 0; i < 100; i++)
            EXPECT_YIELD(c, add_to_thread_locals, 50 + 11 * i);
        coro_free(c);
        EXPECT_EQUAL(setgid(getgid()), 0);
    }
    pthread_join(changer, NULL);
}
