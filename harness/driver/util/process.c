#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_OUTPUT_KEPT = 1 << 20 };

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Read-only, so that writing the tables to a closed stdout still fails. */
void occupy_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != descriptor)
            die("cannot open /dev/null: %s", strerror(errno));
}

/* Output goes to memory files: unlike pipes they need no reader running beside a measurement. */
static int capture(void) {
    int file = memfd_create("output", MFD_CLOEXEC);
    if (file < 0)
        die("cannot capture a program's output: %s", strerror(errno));
    return file;
}

/* The end, which is where a program that floods its output says what happened. */
static const char *captured(int file, bool all) {
    off_t size = lseek(file, 0, SEEK_END);
    size_t kept = all || size < MOST_OUTPUT_KEPT ? (size_t)size : MOST_OUTPUT_KEPT;
    char *text = allocated(calloc(kept + 1, 1));
    (void)!pread(file, text, kept, size - (off_t)kept);
    close(file);
    return text;
}

static bool sets_the_same(const char *setting, const char *other) {
    return strncmp(setting, other, strcspn(setting, "=") + 1) == 0;
}

/* Ours, with those settings in place of any of the same names. It ends with NULL. */
static words environment_with(words settings) {
    words all = {0};
    LIST_ADD_ALL(all, settings);
    for (char **ours = environ; *ours; ours++) {
        bool is_replaced = false;
        LIST_FOR_EACH (setting, settings)
            is_replaced |= sets_the_same(setting, *ours);
        if (!is_replaced)
            LIST_ADD(all, *ours);
    }
    LIST_ADD(all, NULL);
    return all;
}

/* It shares the driver's memory, so it makes only system calls. */
__attribute__((noreturn)) static void become(words argv, words environment, int out, int err,
                                             pid_t parent, const sigset_t *mask,
                                             volatile int *error) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(127);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigprocmask(SIG_SETMASK, mask, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execvpe(argv.items[0], (char **)argv.items, (char **)environment.items);
    *error = errno;
    _exit(127);
}

/* fork would copy the driver's page tables for each of some 10,000 samples, and posix_spawn cannot
   have the child die with us. */
__attribute__((noinline)) static pid_t start(command wanted, int out, int err,
                                             const sigset_t *mask) {
    static volatile int error;
    words argv = {0}, environment = environment_with(wanted.environment);
    LIST_ADD_ALL(argv, wanted.argv);
    LIST_ADD(argv, NULL);
    error = 0;
    pid_t parent = getpid();
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0)
        // NOLINTNEXTLINE(clang-analyzer-unix.Vfork): it makes only system calls
        become(argv, environment, out, err, parent, mask, &error);
    if (child < 0)
        die("cannot start a process: %s", strerror(errno));
    if (error)
        dprintf(err, "cannot run %s: %s\n", file_name(argv.items[0]), strerror(error));
    free(argv.items);
    free(environment.items);
    return child;
}

/* A child's end, and the signals that would end us. One that we were told to ignore stays so. */
static sigset_t signals_to_await(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, interrupts[i]);
    }
    return set;
}

/* Leaves the child unreaped, so that its group's id stays ours to kill. */
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Returns 0 when the child ends, -1 at the deadline, or the interrupt that came first. */
static int await(pid_t child, const sigset_t *awaited, double deadline) {
    while (!has_ended(child)) {
        double left = deadline - seconds_now();
        if (left <= 0)
            return -1;
        struct timespec wait = {(time_t)left, (long)((left - (double)(time_t)left) * 1e9)};
        int number = sigtimedwait(awaited, NULL, &wait);
        if (number > 0 && number != SIGCHLD)
            return number;
    }
    return 0;
}

outcome run_command(command wanted) {
    int out = capture(), err = capture();
    sigset_t awaited = signals_to_await(), before;
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    fflush(NULL);
    double began = seconds_now();
    pid_t child = start(wanted, out, err, &before);

    int event = await(child, &awaited, began + wanted.seconds), status = 0;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    if (event > 0)
        raise(event);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return (outcome){
        .how = event < 0             ? TIMED_OUT
               : WIFSIGNALED(status) ? SIGNALLED
                                     : EXITED,
        .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
        .out = captured(out, wanted.keep_all_output),
        .err = captured(err, false),
        .seconds = seconds_now() - began,
    };
}

bool succeeded(outcome result) {
    return result.how == EXITED && result.code == 0;
}

const char *describe_failure(outcome result) {
    if (result.how == TIMED_OUT)
        return format("timed out after %.*f s", result.seconds < 1, result.seconds);
    const char *how = result.how == SIGNALLED ? format("crashed (%s)", strsignal(result.code))
                                              : format("exited with status %d", result.code);
    words lines = split(result.err, '\n');
    return lines.count ? format("%s: %.200s", how, lines.items[lines.count - 1]) : how;
}
