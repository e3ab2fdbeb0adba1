#include "cpus.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cores of one kind differ by a few percent, since some may boost further. */
#define NEARLY_AS_FAST 0.87

cpu_set_t cpus_listed(const char *list) {
    cpu_set_t set;
    CPU_ZERO(&set);
    words ranges = split(list ? list : "", ',');
    LIST_FOR_EACH (range, ranges) {
        char *end;
        long first = strtol(range, &end, 10),
             last = *end == '-' ? strtol(end + 1, NULL, 10) : first;
        for (long cpu = first; end != range && cpu >= 0 && cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &set);
    }
    return set;
}

const char *cpu_list(cpu_set_t set) {
    words ranges = {0};
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &set))
            continue;
        int first = cpu;
        while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu + 1, &set))
            cpu++;
        LIST_ADD(ranges, first == cpu ? format("%d", cpu) : format("%d-%d", first, cpu));
    }
    return join(ranges, ",");
}

static const char *read_of_cpu(const char *root, int cpu, const char *file) {
    return read_file(format("%s/sys/devices/system/cpu/cpu%d/%s", root, cpu, file));
}

/* 0 if it is absent or no number, as a quota of "max" is. */
static double number_in(const char *text) {
    return text ? strtod(text, NULL) : 0;
}

static cpu_set_t without(cpu_set_t set, cpu_set_t unwanted) {
    CPU_AND(&unwanted, &unwanted, &set);
    CPU_XOR(&set, &set, &unwanted);
    return set;
}

static cpu_set_t highest_in(const char *root, cpu_set_t set, const char *file) {
    double values[CPU_SETSIZE], most = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        values[cpu] = CPU_ISSET(cpu, &set) ? number_in(read_of_cpu(root, cpu, file)) : 0;
        most = fmax(most, values[cpu]);
    }
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (values[cpu] < NEARLY_AS_FAST * most)
            CPU_CLR(cpu, &set);
    return set;
}

/* Intel lists its efficiency cores, Arm gives each core a capacity, and AMD's compact cores show
   only in their top frequency. */
static cpu_set_t fastest(const char *root, cpu_set_t set) {
    cpu_set_t performance =
        without(set, cpus_listed(read_file(format("%s/sys/devices/cpu_atom/cpus", root))));
    set = highest_in(root, CPU_COUNT(&performance) ? performance : set, "cpu_capacity");
    return highest_in(root, set, "cpufreq/cpuinfo_max_freq");
}

static cpu_set_t core_of(const char *root, int cpu) {
    cpu_set_t core = cpus_listed(read_of_cpu(root, cpu, "topology/thread_siblings_list"));
    CPU_SET(cpu, &core);
    return core;
}

/* The last, since the first core tends to take the interrupts. */
static int last_of(cpu_set_t set) {
    int cpu = CPU_SETSIZE - 1;
    while (cpu > 0 && !CPU_ISSET(cpu, &set))
        cpu--;
    return cpu;
}

cpu_choice choose_cpus(const char *root, cpu_set_t allowed) {
    cpu_set_t left = fastest(root, allowed);
    cpu_choice choice = {.main = last_of(left)};
    while (CPU_COUNT(&left)) {
        int cpu = last_of(left);
        CPU_SET(cpu, &choice.all);
        left = without(left, core_of(root, cpu));
    }
    if (CPU_COUNT(&choice.all) > 1 || CPU_COUNT(&allowed) == 1)
        return choice;
    cpu_set_t slower = without(allowed, core_of(root, choice.main));
    int second = last_of(CPU_COUNT(&slower) ? fastest(root, slower) : without(allowed, choice.all));
    CPU_SET(second, &choice.all);
    choice.caveat = CPU_COUNT(&slower) ? "a slower core" : "the same core's other hardware thread";
    return choice;
}

static double quota_in(const char *folder) {
    const char *both = read_file(format("%s/cpu.max", folder));
    double quota = number_in(both ? both : read_file(format("%s/cpu.cfs_quota_us", folder)));
    double period =
        number_in(both ? strchr(both, ' ') : read_file(format("%s/cpu.cfs_period_us", folder)));
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/* A parent's limit binds too. In a container, the mount's own folder may be the only one there. */
static double least_quota(const char *mount, const char *path) {
    double least = quota_in(mount);
    words folders = split(path, '/');
    LIST_FOR_EACH (folder, folders)
        least = fmin(least, quota_in(mount = format("%s/%s", mount, folder)));
    return least;
}

/* Each line is ID:CONTROLLERS:PATH. Version 2 names no controllers. */
double cpu_quota(const char *root) {
    const char *own = read_file(format("%s/proc/self/cgroup", root));
    words lines = split(own ? own : "", '\n');
    double least = INFINITY;
    LIST_FOR_EACH (line, lines) {
        words parts = split(line, ':');
        if (parts.count < 3 || (*parts.items[1] && !contains(split(parts.items[1], ','), "cpu")))
            continue;
        least = fmin(least, least_quota(format("%s/sys/fs/cgroup/%s", root, parts.items[1]),
                                        join((words){parts.items + 2, parts.count - 2}, ":")));
    }
    return least;
}

const char *huge_page_setting(const char *root) {
    const char *all = read_file(format("%s/sys/kernel/mm/transparent_hugepage/enabled", root));
    const char *chosen = all ? strchr(all, '[') : NULL;
    return chosen ? format("%.*s", (int)strcspn(chosen + 1, "]"), chosen + 1) : NULL;
}
