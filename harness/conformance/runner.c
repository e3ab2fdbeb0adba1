/* Runs the rules named on the command line, or all of them, each in a process of its own. */
#include "rule.h"
#include "tools/valgrind.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 20, STATUS_NOT_APPLICABLE = 77, STATUS_ABORTED = 78 };

extern const rule *__start_rules[], *__stop_rules[]; // NOLINT: the linker's names

void not_applicable(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    _exit(STATUS_NOT_APPLICABLE);
}

__attribute__((noinline)) void expect_at(const char *file, int line, const char *what,
                                         intptr_t seen, intptr_t wanted) {
    if (seen == wanted)
        return;
    fprintf(stderr, "%s was %ld, not %ld (%s:%d)\n", what, (long)seen, (long)wanted, file, line);
    _exit(1);
}

__attribute__((noreturn)) static void give_up(const char *call) {
    printf("not ok - the suite cannot run: %s: %s\n", call, strerror(errno));
    exit(1);
}

/* Keeps emulators, crash reporters and leak checks out of the deaths that are expected. */
static void exit_on_abort(int number) {
    (void)number;
#ifdef VALGRIND_CLO_CHANGE
    VALGRIND_CLO_CHANGE("--leak-check=no");
#endif
    // NOLINTNEXTLINE(bugprone-signal-handler): it is the bare system call
    syscall(SYS_exit_group, STATUS_ABORTED); /* a sanitizer would intercept _exit */
}

__attribute__((noreturn)) static void run_in_child(const rule *r, int output) {
    dup2(output, STDERR_FILENO);
    close(output);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGABRT, exit_on_abort);
    alarm(TIME_LIMIT_SECONDS);
    r->run();
    exit(0);
}

/* Joins what fits into one line, and returns how many there were. The remarks of sanitizers,
   valgrind and qemu are left out: their errors show in the exit status. */
static int read_lines(int input, char *said, size_t size) {
    FILE *file = fdopen(input, "r");
    if (!file)
        give_up("fdopen");
    char line[512];
    int count = 0;
    *said = '\0';
    while (fgets(line, sizeof line, file)) {
        size_t used = strlen(said);
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "==", 2) != 0 && strncmp(line, "qemu: ", 6) != 0)
            snprintf(said + used, size - used, "%s%s", count++ ? " " : "", line);
    }
    fclose(file);
    return count;
}

static int ending_signal(int status) {
    if (WIFSIGNALED(status))
        return WTERMSIG(status);
    return WEXITSTATUS(status) == STATUS_ABORTED ? SIGABRT : 0;
}

static bool was_kept(const rule *r, int status, const char *said, int lines) {
    if (!r->fatal_signal)
        return status == 0;
    return ending_signal(status) == r->fatal_signal &&
           (r->last_words ? lines == 1 && strstr(said, r->last_words) : lines == 0);
}

static void report_failure(const rule *r, int status, const char *said) {
    int number = ending_signal(status);
    printf("not ok - %s: %s; ", r->name, r->sentence);
    if (number == SIGALRM)
        printf("it hung for %d seconds", TIME_LIMIT_SECONDS);
    else if (number)
        printf("the process died (%s)", strsignal(number));
    else
        printf("%s", status ? "it failed" : "the process went on");
    printf("%s%s\n", *said ? ": " : "", said);
}

static const char *lack(unsigned needs) {
#define RETURN_IF_LACKING(capability, name, without)                                               \
    if (needs & ~CORO_ALL_CAPABILITIES & (capability))                                             \
        return without;
    CORO_EACH_CAPABILITY(RETURN_IF_LACKING)
    return "lacks a capability";
}

static bool check(const rule *r) {
    if (!r->run) {
        printf("n/a - %s: this backend %s\n", r->name, lack(r->needs));
        return true;
    }
    int ends[2], status;
    if (pipe(ends) != 0)
        give_up("pipe");
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        give_up("fork");
    if (child == 0)
        run_in_child(r, ends[1]);
    close(ends[1]);
    char said[1024];
    int lines = read_lines(ends[0], said, sizeof said);
    if (waitpid(child, &status, 0) < 0)
        give_up("waitpid");

    if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_NOT_APPLICABLE) {
        printf("n/a - %s: %s\n", r->name, said);
    } else if (was_kept(r, status, said, lines)) {
        printf("ok - %s\n", r->name);
    } else {
        report_failure(r, status, said);
        return false;
    }
    return true;
}

static int in_source_order(const void *a, const void *b) {
    return (*(const rule *const *)a)->order - (*(const rule *const *)b)->order;
}

static const rule *find(const char *name) {
    for (const rule **r = __start_rules; r != __stop_rules; r++)
        if (strcmp((*r)->name, name) == 0)
            return *r;
    fprintf(stderr, "no rule is named %s; there are:\n", name);
    for (const rule **r = __start_rules; r != __stop_rules; r++)
        fprintf(stderr, "  %s: %s\n", (*r)->name, (*r)->sentence);
    exit(2);
}

int main(int argc, char **argv) {
    if (coro_context_obstacle())
        coro_fatal(coro_context_obstacle());
    size_t count = (size_t)(__stop_rules - __start_rules);
    qsort(__start_rules, count, sizeof(const rule *), in_source_order);
    signal(SIGCHLD, SIG_DFL);
    bool all_kept = true;
    for (int i = 1; i < argc; i++)
        all_kept &= check(find(argv[i]));
    for (size_t i = 0; argc == 1 && i < count; i++)
        all_kept &= check(__start_rules[i]);
    return !all_kept;
}
