#include "machine.h"
#include "cpus.h"
#include "util/process.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#define CPUS "/sys/devices/system/cpu/"

static void add_fact(run *r, const char *key, const char *value) {
    add_field(&r->machine, key, value ? value : "unknown");
}

static const char *first_line(const char *path) {
    return value_after(read_file(path), "");
}

static const char *cpu_info(const char *key) {
    const char *rest = value_after(read_file("/proc/cpuinfo"), format("%s\t", key));
    return value_after(rest, ":");
}

static const char *cpu_name(void) {
    if (cpu_info("cpu family"))
        return format("%s (family %s, model %s)", cpu_info("model name"), cpu_info("cpu family"),
                      cpu_info("model"));
    if (cpu_info("CPU part"))
        return format("Arm implementer %s, part %s", cpu_info("CPU implementer"),
                      cpu_info("CPU part"));
    return NULL;
}

static const char *libc_name(void) {
#ifdef _CS_GNU_LIBC_VERSION
    char name[64];
    if (confstr(_CS_GNU_LIBC_VERSION, name, sizeof name))
        return format("%s", name);
#endif
    return "not glibc";
}

static const char *hypervisor(void) {
#ifdef __x86_64__
    unsigned eax, name[3];
    __cpuid(1, eax, name[0], name[1], name[2]);
    if (!(name[1] >> 31))
        return "none";
    __cpuid(0x40000000, eax, name[0], name[1], name[2]);
    const char *signature = format("%.12s", (const char *)name);
    if (starts_with(signature, "TCG"))
        return "emulated by QEMU";
    return format("under %s", starts_with(signature, "KVM") ? "KVM" : signature);
#else
    return first_line("/sys/class/dmi/id/sys_vendor");
#endif
}

/* Under qemu-user, uname answers for the emulated machine and this file for the real one. */
static const char *virtualisation(const char *arch) {
    const char *real = first_line("/proc/sys/kernel/arch");
    return real && !same(real, arch) ? format("emulated on %s", real) : hypervisor();
}

static const char *mitigations(void) {
    glob_t found;
    if (glob(CPUS "vulnerabilities/*", 0, NULL, &found) != 0)
        return NULL;
    words active = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *how = value_after(read_file(found.gl_pathv[i]), "Mitigation:");
        if (how)
            LIST_ADD(active,
                     format("%s: %.*s", file_name(found.gl_pathv[i]), (int)strcspn(how, ";"), how));
    }
    return active.count ? join(active, "; ") : "none";
}

/* As they were at the first call, before the driver confined itself. */
static cpu_set_t allowed_cpus(void) {
    static cpu_set_t set;
    if (!CPU_COUNT(&set) && sched_getaffinity(0, sizeof set, &set) != 0)
        die("cannot tell which CPUs may be used: %s", strerror(errno));
    return set;
}

void move_to_chosen_cpus(run *r) {
    cpu_choice choice = choose_cpus("", allowed_cpus());
    if (sched_setaffinity(0, sizeof choice.all, &choice.all) != 0 ||
        setenv("COROBENCH_CPU", format("%d", choice.main), true) != 0)
        die("cannot move to the CPUs %s: %s", cpu_list(choice.all), strerror(errno));
    add_fact(r, "pinned_to", format("%d", choice.main));
    add_fact(r, "cpus_used", cpu_list(choice.all));
    if (choice.caveat)
        LIST_ADD(r->warnings,
                 format("Times on two CPUs are skewed: the second CPU is %s.", choice.caveat));
    double quota = cpu_quota("");
    if (quota < CPU_COUNT(&choice.all))
        LIST_ADD(
            r->warnings,
            format("Times may be skewed: a cgroup's CPU quota is %g, and this run uses up to %d.",
                   quota, CPU_COUNT(&choice.all)));
}

static void warn_of_set_up(run *r) {
    const char *governor = field(&r->machine, "governor");
    if (starts_with(field(&r->machine, "virtualisation"), "emulated"))
        LIST_ADD(r->warnings, "This CPU is emulated, so these are not real times. Run on the "
                              "architecture itself.");
    if (!same(governor, "unknown") && !same(governor, "performance"))
        LIST_ADD(r->warnings,
                 format("The %s governor may change the clock in mid-run. For steadier "
                        "times: cpupower frequency-set -g performance",
                        governor));
}

void describe_machine(run *r) {
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
    r->started = format("%s", started);

    struct utsname system;
    uname(&system);
    const char *smt = first_line(CPUS "smt/active");
    cpu_set_t allowed = allowed_cpus();
    double load = 0;
    getloadavg(&load, 1);

    add_fact(r, "cpu", cpu_name());
    add_fact(r, "arch", format("%s", system.machine));
    add_fact(r, "cpus", format("%d of %ld", CPU_COUNT(&allowed), sysconf(_SC_NPROCESSORS_CONF)));
    add_fact(r, "governor",
             first_line(format(CPUS "cpu%s/cpufreq/scaling_governor",
                               field_or(&r->machine, "pinned_to", "0"))));
    add_fact(r, "cpu_quota", isinf(cpu_quota("")) ? "none" : format("%g", cpu_quota("")));
    add_fact(r, "huge_pages", huge_page_setting(""));
    add_fact(r, "smt", !smt ? NULL : same(smt, "1") ? "on" : "off");
    add_fact(r, "virtualisation", virtualisation(system.machine));
    add_fact(r, "mitigations", mitigations());
    add_fact(r, "kernel", format("%s %s", system.sysname, system.release));
    add_fact(r, "libc", libc_name());
    add_fact(r, "load", format("%.2f", load));
    warn_of_set_up(r);
}

/* Time that our CPUs gave to anyone, the hypervisor's other guests included. */
static double busy_seconds(void) {
    enum { IDLE = 3, IO_WAIT = 4, STEAL = 7 };
    const char *stat = read_file("/proc/stat");
    cpu_set_t allowed = allowed_cpus();
    double ticks = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        char *numbers =
            CPU_ISSET(cpu, &allowed) ? (char *)value_after(stat, format("cpu%d ", cpu)) : NULL;
        for (int column = 0; numbers && column <= STEAL; column++) {
            double value = strtod(numbers, &numbers);
            ticks += column == IDLE || column == IO_WAIT ? 0 : value;
        }
    }
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

static double cpu_seconds_of(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double others_seconds(void) {
    return busy_seconds() - cpu_seconds_of(RUSAGE_SELF) - cpu_seconds_of(RUSAGE_CHILDREN);
}

static double watched_from, others_before;

void watch_noise(void) {
    watched_from = seconds_now();
    others_before = others_seconds();
}

void report_noise(run *r) {
    const double wide = 0.3, too_many_wide = 0.25, too_busy = 0.3, long_enough = 0.3;
    double elapsed = seconds_now() - watched_from;
    double others = elapsed < long_enough ? 0 : (others_seconds() - others_before) / elapsed;
    add_fact(r, "other_work", format("%.0f%% of one CPU", others > 0 ? 100 * others : 0));
    double timed = 0, unsteady = 0;
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (one->status == STATUS_OK) {
                timed++;
                unsteady += one->ns.high - one->ns.low > wide * one->ns.median;
            }
    words signs = {0};
    if (others > too_busy)
        LIST_ADD(signs, format("other work took %s", field(&r->machine, "other_work")));
    if (unsteady > too_many_wide * timed)
        LIST_ADD(signs, format("%.0f of %.0f times have an interval wider than %.0f%%", unsteady,
                               timed, 100 * wide));
    const char *more_rounds =
        r->options.quick ? ", without QUICK=1" : ", or take more rounds with FULL=1";
    if (signs.count)
        LIST_ADD(
            r->warnings,
            format(
                "This run was noisy: %s. Trust the ratios more than the times. Stop other programs "
                "and run again%s.",
                join_in_prose(signs), r->options.full ? "" : more_rounds));
}
