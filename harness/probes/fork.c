#include "probe.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *yield_then_return(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    CORO_END(arg);
}

PROBE("fork", .group = "life cycle", .checks = CORO_FORKS, .situation = PROBE_HOSTING,
      .symptom = "a forked child cannot resume a coroutine", .stop_is_a_limit = true,
      .property = "A child process can resume a coroutine that was suspended before the fork.",
      .advice = "Only the forking thread lives on in the child. Fork before making coroutines, "
                "or exec at once.") {
    static char answer;
    coro *c = probe_new(yield_then_return, &answer);
    coro_resume(c, NULL);
    pid_t child = fork();
    PROBE_SET_UP(child >= 0);
    if (child == 0) {
        probe_watch_for_deadlock();
        coro_step step = coro_resume(c, NULL);
        if (!step.done || step.value != &answer)
            probe_fail("the child got a wrong result");
        probe_pass("the child ran it to its end");
    }
    int status;
    PROBE_SET_UP(waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT) {
        probe_expect_refusal("fork");
        abort();
    }
    if (status != 0)
        probe_fail("the child crashed");
    _exit(0); /* the child gave the verdict */
}
