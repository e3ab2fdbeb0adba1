/* The C library's calls that hand a thread's id to the kernel. For a coroutine that id is its
   sleeping lender's, so they would succeed and do nothing, or hang. Each is defined here, in front
   of glibc's, to do what was meant or to stop. Real threads get glibc's own. */
#include "lender.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

#define EACH_CALL(X)                                                                               \
    X(pthread_kill)                                                                                \
    X(pthread_sigqueue)                                                                            \
    X(pthread_getaffinity_np)                                                                      \
    X(pthread_setaffinity_np)                                                                      \
    X(pthread_getschedparam)                                                                       \
    X(pthread_setschedparam)                                                                       \
    X(pthread_setschedprio)                                                                        \
    X(pthread_getcpuclockid)                                                                       \
    X(pthread_getname_np)                                                                          \
    X(pthread_setname_np)                                                                          \
    X(pthread_cancel)                                                                              \
    X(pthread_setcanceltype)                                                                       \
    X(pthread_mutexattr_setprotocol)

#define DECLARE(name) static __typeof__(name) *glibcs_##name;
EACH_CALL(DECLARE)

/* Done at load, since some of these may be called from a signal handler. */
void coro_find_thread_calls(void) {
#define FIND(name) glibcs_##name = dlsym(RTLD_NEXT, #name);
    EACH_CALL(FIND)
}

/* Another library's constructor may come before ours. */
static void find_early(void) {
    coro_find_thread_calls();
    if (!glibcs_pthread_kill)
        coro_fatal(
            "tls_x64 needs a program that is linked with the shared glibc, not with -static");
}

#define GLIBCS(name) (glibcs_##name ? (void)0 : find_early(), glibcs_##name)

/* Protected, so that a plugin's own calls come here though glibc was loaded before it. */
#define IN_FRONT __attribute__((visibility("protected"))) int

/* A real thread may be ending, and storing the NULL that was there already. */
CORO_UNSANITIZED static coro_lender *lender_of(pthread_t thread) {
    return ((coro_identity *)coro_counterpart((char *)thread, &coro_identity_here))->lender;
}

static bool is_this_coroutine(pthread_t thread) {
    return coro_identity_here.lender && (char *)thread == coro_thread_pointer();
}

static pthread_t real_or_stop(pthread_t thread, const char *cause) {
    if (lender_of(thread))
        coro_fatal(cause);
    return thread;
}

#define REAL(thread, name)                                                                         \
    real_or_stop(thread, #name " was given a coroutine, which has no kernel thread to itself")
/* The same, but a coroutine that names itself means the thread that is running it. */
#define RUNNING(thread, name)                                                                      \
    (is_this_coroutine(thread) ? (pthread_t)coro_identity_here.carrier->thread_pointer             \
                               : REAL(thread, name))

/* To signal itself, glibc asks the kernel which thread is running. */
IN_FRONT pthread_kill(pthread_t thread, int number) {
    bool is_right = !number || is_this_coroutine(thread);
    return GLIBCS(pthread_kill)(is_right ? thread : REAL(thread, pthread_kill), number);
}

IN_FRONT pthread_sigqueue(pthread_t thread, int number, const union sigval value) {
    return GLIBCS(pthread_sigqueue)(RUNNING(thread, pthread_sigqueue), number, value);
}

IN_FRONT pthread_getaffinity_np(pthread_t thread, size_t size, cpu_set_t *cpus) {
    return GLIBCS(pthread_getaffinity_np)(RUNNING(thread, pthread_getaffinity_np), size, cpus);
}

IN_FRONT pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *cpus) {
    return GLIBCS(pthread_setaffinity_np)(REAL(thread, pthread_setaffinity_np), size, cpus);
}

IN_FRONT pthread_getschedparam(pthread_t thread, int *policy, struct sched_param *parameters) {
    return GLIBCS(pthread_getschedparam)(RUNNING(thread, pthread_getschedparam), policy,
                                         parameters);
}

IN_FRONT pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *parameters) {
    return GLIBCS(pthread_setschedparam)(REAL(thread, pthread_setschedparam), policy, parameters);
}

IN_FRONT pthread_setschedprio(pthread_t thread, int priority) {
    return GLIBCS(pthread_setschedprio)(REAL(thread, pthread_setschedprio), priority);
}

IN_FRONT pthread_getcpuclockid(pthread_t thread, clockid_t *clock) {
    return GLIBCS(pthread_getcpuclockid)(REAL(thread, pthread_getcpuclockid), clock);
}

/* A coroutine's name is its lender's. glibc would take the running thread's for the caller's own,
   so the coroutine asks as its carrier. */
static int ask_for_name(pthread_t thread, const char *new_name, char *name, size_t size) {
    __typeof__(glibcs_pthread_setname_np) set = GLIBCS(pthread_setname_np);
    if (!is_this_coroutine(thread))
        return new_name ? set(thread, new_name) : glibcs_pthread_getname_np(thread, name, size);
    char *carriers = coro_identity_here.carrier->thread_pointer;
    int *carriers_errno = coro_counterpart(carriers, &errno), saved = *carriers_errno;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    coro_set_thread_pointer(carriers);
    int error = new_name ? set(thread, new_name) : glibcs_pthread_getname_np(thread, name, size);
    coro_set_thread_pointer((char *)thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    *carriers_errno = saved;
    return error;
}

IN_FRONT pthread_getname_np(pthread_t thread, char *name, size_t size) {
    return ask_for_name(thread, NULL, name, size);
}

IN_FRONT pthread_setname_np(pthread_t thread, const char *name) {
    if (lender_of(thread))
        lender_of(thread)->spoiled = true;
    return ask_for_name(thread, name, NULL, 0);
}

int coro_glibcs_cancel(pthread_t thread) {
    return GLIBCS(pthread_cancel)(thread);
}

/* The caller must not be cancelled with our lock held. The type is restored last because that,
   unlike the state, gives PTHREAD_CANCELED as the result if it acts. */
IN_FRONT pthread_cancel(pthread_t thread) {
    int type, state;
    GLIBCS(pthread_setcanceltype)(PTHREAD_CANCEL_DEFERRED, &type);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    int error = coro_cancel(thread, lender_of(thread));
    pthread_setcancelstate(state, &state);
    glibcs_pthread_setcanceltype(type, &type);
    return error;
}

/* A request that came while it was suspended could not be delivered. */
IN_FRONT pthread_setcanceltype(int type, int *old) {
    if (type == PTHREAD_CANCEL_ASYNCHRONOUS && coro_identity_here.lender)
        coro_fatal("pthread_setcanceltype: a coroutine cannot be cancelled asynchronously");
    return GLIBCS(pthread_setcanceltype)(type, old);
}

/* glibc writes the lender's id in such a mutex, and the kernel lets only that thread unlock it.
   Who will lock it is not known here, and POSIX allows this answer. */
IN_FRONT pthread_mutexattr_setprotocol(pthread_mutexattr_t *attributes, int protocol) {
    static const char message[] = "coro: priority-inheriting and priority-ceiling mutexes are not "
                                  "supported in a program that uses tls_x64\n";
    static bool was_said;
    if (protocol != PTHREAD_PRIO_INHERIT && protocol != PTHREAD_PRIO_PROTECT)
        return GLIBCS(pthread_mutexattr_setprotocol)(attributes, protocol);
    if (!__atomic_exchange_n(&was_said, true, __ATOMIC_RELAXED))
        coro_syscall(SYS_write, STDERR_FILENO, (long)message, sizeof message - 1, 0);
    return ENOTSUP;
}
