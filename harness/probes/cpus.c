/* Which CPU a coroutine is on. The C library answers from the thread's descriptor. */
#include "probe.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

static int cpus[2];

static cpu_set_t only(int cpu) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    return set;
}

static void run_with_two_cpus(coro_body *body) {
    coro *c = probe_new(body, NULL);
    cpu_set_t allowed;
    PROBE_SET_UP(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    if (CPU_COUNT(&allowed) < 2)
        probe_skip("it needs two CPUs");
    for (int cpu = 0, found = 0; found < 2; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            cpus[found++] = cpu;
    coro_resume(c, NULL);
}

static int cpu_by_the_kernel(void) {
    unsigned cpu;
    PROBE_SET_UP(syscall(SYS_getcpu, &cpu, NULL, NULL) == 0);
    return (int)cpu;
}

static void *ask_on_each(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    for (int i = 0; i < 2; i++) {
        cpu_set_t set = only(cpus[i]);
        PROBE_SET_UP(sched_setaffinity(0, sizeof set, &set) == 0 && cpu_by_the_kernel() == cpus[i]);
        if (sched_getcpu() != cpus[i])
            probe_fail("sched_getcpu() named another CPU than the kernel did");
    }
    probe_pass("it agreed with the kernel on each of two CPUs");
    CORO_END(arg);
}

PROBE("current-cpu", .group = "kernel thread", .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_STAYING, .symptom = "sched_getcpu() names the wrong CPU",
      .property = "sched_getcpu() is true inside a coroutine.",
      .advice = "Call getcpu(), and use no allocator that keeps a cache for each CPU.") {
    run_with_two_cpus(ask_on_each);
}

static void *pin_to_each(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    probe_expect_refusal("pthread_setaffinity_np");
    for (int i = 0; i < 2; i++) {
        cpu_set_t set = only(cpus[i]);
        PROBE_SET_UP(pthread_setaffinity_np(pthread_self(), sizeof set, &set) == 0);
        if (cpu_by_the_kernel() != cpus[i])
            probe_fail("the call succeeded, and the coroutine ran on another CPU");
    }
    probe_pass("it moved to each of two CPUs");
    CORO_END(arg);
}

PROBE("thread-affinity", .group = "kernel thread", .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_STAYING, .symptom = PROBE_MISSES_ITS_THREAD, .stop_is_a_limit = true,
      .property = "pthread_setaffinity_np on a coroutine's pthread_self() moves the coroutine.",
      .advice = "Set the CPUs and the priority of the threads that resume coroutines.") {
    run_with_two_cpus(pin_to_each);
}
