/* The kernel keeps ids for each thread: its own, and its user's and group's. */
#include "probe.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *compare_tids(coro *self, void *arg) {
    CORO_BEGIN(self, my, long first;);
    my->first = syscall(SYS_gettid);
    CORO_YIELD(self, NULL);
    if (syscall(SYS_gettid) != my->first)
        probe_fail("gettid() changed, and with it all that the kernel keeps for a thread");
    probe_pass("it stayed on one kernel thread");
    CORO_END(arg);
}

PROBE("kernel-tid", .group = "kernel thread", .needs = CORO_MIGRATES,
      .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_MOVING,
      .symptom = "gettid() and the kernel's thread state change",
      .property = "gettid() is the same after a move, as are the signal stack, CPU clock and all "
                  "else that the kernel keeps for a thread.",
      .advice = "Keep no thread id or CPU time across a yield, and give every resumer the same "
                "signal mask.") {
    coro *c = probe_new_migrant(compare_tids, NULL);
    probe_resume_on(0, c);
    probe_resume_on(1, c);
}

static int threads_not_in(gid_t group) {
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        probe_skip("it needs /proc");
    int count = 0;
    for (struct dirent *task; (task = readdir(tasks));) {
        char line[300];
        snprintf(line, sizeof line, "/proc/self/task/%s/status", task->d_name);
        FILE *status = task->d_name[0] == '.' ? NULL : fopen(line, "re");
        unsigned real;
        while (status && fgets(line, sizeof line, status))
            /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote this number */
            count += sscanf(line, "Gid: %u", &real) == 1 && real != group;
        if (status)
            fclose(status);
    }
    closedir(tasks);
    return count;
}

static gid_t groups[2];
static int out_of_reach; /* an emulator's threads, which the C library does not know */

static void change_group(void *group) {
    if (setgid(*(gid_t *)group) != 0)
        probe_fail("setgid failed");
    if (threads_not_in(*(gid_t *)group) > out_of_reach)
        probe_fail("setgid returned, and a thread still had the old group");
}

static void *change_twice(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    change_group(&groups[1]);
    probe_call_on(0, change_group, &groups[0]);
    CORO_END(arg);
}

PROBE("set-ids", .group = "kernel thread", .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_STAYING, .symptom = "setuid or setgid hangs, or misses a thread",
      .seconds = 4,
      .property = "setgid returns and applies to every thread, called in a coroutine or while one "
                  "is running.",
      .advice = "Change the user and the group before making coroutines.") {
    groups[0] = getgid();
    bool may_change = setgid(groups[0] + 1) == 0;
    groups[1] = getgid();
    out_of_reach = threads_not_in(groups[1]);
    probe_call_on(0, change_group, &groups[0]);
    probe_new(change_twice, NULL); /* one that is not running */
    PROBE_SET_UP(coro_resume(probe_new(change_twice, NULL), NULL).done);
    if (may_change)
        probe_pass("both calls returned, and every thread had the new group");
    probe_pass("both calls returned. Without the right to change group, it was set to the same");
}
