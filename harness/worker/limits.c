/* Keeps a job well inside what the machine, or its container, can give. */
#include "worker.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* A thread's kernel stack and task record, which no counter of the process shows. */
enum { KERNEL_BYTES_PER_THREAD = 32 << 10, SPARE_DESCRIPTORS = 16 };
#define SHARE_TO_TAKE 0.6

double number_in_file(const char *path, const char *key, double otherwise) {
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    char line[256];
    double value = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            char *end;
            double number = strtod(line + strlen(key), &end);
            value = end > line + strlen(key) ? number : otherwise;
            break;
        }
    }
    fclose(file);
    return value;
}

/* smaps_rollup counts pages, where the counters in `status` may lag by hundreds. */
double memory_in_use(void) {
    return 1024 * (number_in_file("/proc/self/smaps_rollup", "Anonymous:", 0) +
                   number_in_file("/proc/self/status", "VmPTE:", 0));
}

double threads_in_use(void) {
    return number_in_file("/proc/self/status", "Threads:", 0);
}

static double mappings_in_use(void) {
    FILE *file = fopen("/proc/self/maps", "re");
    double lines = 0;
    for (int c; file && (c = getc_unlocked(file)) != EOF;)
        lines += c == '\n';
    if (file)
        fclose(file);
    return lines;
}

static double threads_on_machine(void) {
    FILE *file = fopen("/proc/loadavg", "re");
    char line[128] = "";
    if (file) {
        (void)!fgets(line, sizeof line, file);
        fclose(file);
    }
    const char *slash = strchr(line, '/');
    return slash ? strtod(slash + 1, NULL) : 0;
}

static double soft_limit(int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur;
}

typedef struct {
    const char *controller; /* "" in cgroup v2 */
    const char *limit, *usage, *reclaimable;
} cgroup_files;

static double cgroup_number(const cgroup_files *files, const char *group, const char *file,
                            const char *key, double otherwise) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "/sys/fs/cgroup/%s%s/%s", files->controller, group, file);
    return number_in_file(path, key, otherwise);
}

/* The least that any group has left, from ours up to the root, which in a container is its own. */
static double left_in_groups(const cgroup_files *files, char *group) {
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        double used = cgroup_number(files, group, files->usage, "", 0);
        if (files->reclaimable)
            used -= cgroup_number(files, group, "memory.stat", files->reclaimable, 0);
        least = fmin(least, cgroup_number(files, group, files->limit, "", INFINITY) - used);
    }
    return least;
}

static double left_in_cgroup(cgroup_files files) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    char line[PATH_MAX], field[32];
    snprintf(field, sizeof field, ":%s:", files.controller);
    double left = INFINITY;
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *found = strstr(line, field);
        if (found)
            left = left_in_groups(&files, found + strlen(field));
    }
    if (file)
        fclose(file);
    return left;
}

static void require(double wanted, const char *what, double left, const char *limit) {
    if (wanted > 0 && wanted > SHARE_TO_TAKE * left)
        job_skip("needs about %.0f more %s, too near the %.0f that %s leaves", wanted, what,
                 fmax(left, 0), limit);
}

static void require_memory(double bytes) {
    const double mib = 1 << 20;
    cgroup_files v2 = {"", "memory.max", "memory.current", "inactive_file "};
    cgroup_files v1 = {"memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                       "total_inactive_file "};
    double available = 1024 * number_in_file("/proc/meminfo", "MemAvailable:", INFINITY);
    require(bytes / mib, "MiB", fmin(left_in_cgroup(v2), left_in_cgroup(v1)) / mib,
            "the cgroup's memory limit");
    require(bytes / mib, "MiB", available / mib, "the machine's memory");
}

static void require_threads(double threads) {
    cgroup_files v2 = {"", "pids.max", "pids.current", NULL};
    cgroup_files v1 = {"pids", "pids.max", "pids.current", NULL};
    double running = threads_on_machine();
    require(threads, "threads", fmin(left_in_cgroup(v2), left_in_cgroup(v1)),
            "the cgroup's pids.max");
    require(threads, "threads", soft_limit(RLIMIT_NPROC), "ulimit -u");
    require(threads, "threads", number_in_file("/proc/sys/kernel/pid_max", "", INFINITY) - running,
            "kernel.pid_max");
    require(threads, "threads",
            number_in_file("/proc/sys/kernel/threads-max", "", INFINITY) - running,
            "kernel.threads-max");
}

typedef struct {
    double bytes, threads, mappings, address_space;
} footprint;

static footprint footprint_now(void) {
    double threads = threads_in_use();
    return (footprint){memory_in_use() + threads * KERNEL_BYTES_PER_THREAD, threads,
                       mappings_in_use(), 1024 * number_in_file("/proc/self/status", "VmSize:", 0)};
}

/* Recent kernels give a process's futexes a table sized by its CPUs, not its threads. Ten thousand
   sleepers in 16 buckets would time the table. Older kernels refuse the call and need none. */
static void make_room_for_waiters(size_t threads) {
    enum { FUTEX_HASH = 78, SET_SLOTS = 1, FEW = 256 };
    unsigned long slots = FEW;
    while (slots < threads)
        slots *= 2;
    if (slots > FEW)
        prctl(FUTEX_HASH, (unsigned long)SET_SLOTS, slots, 0UL, 0UL);
}

static void require_mappings(double more, double in_use) {
    require(more, "mappings", number_in_file("/proc/sys/vm/max_map_count", "", INFINITY) - in_use,
            "vm.max_map_count");
}

/* The first stacks may cost more mappings than the rest, as those of our pool do. So the early
   checks only make sure of the way to this one. */
enum { LATE_START = 12000, LATE_CHECK = 12512 };

static void check_mappings_late(size_t made, size_t wanted) {
    static double at_start;
    double in_use = mappings_in_use();
    if (made == LATE_START)
        at_start = in_use;
    else
        require_mappings((in_use - at_start) * (double)(wanted - made) / (LATE_CHECK - LATE_START),
                         in_use);
}

/* The first check is early enough for a tight limit on threads. The second is late enough that what
   is paid once, or once a chunk, no longer counts. */
enum { START = 1, FIRST_CHECK = 9, SECOND_CHECK = 513 };

static void check_early(size_t made, size_t wanted) {
    static footprint start;
    footprint now = footprint_now();
    if (made == START) {
        start = now;
        return;
    }
    double to_come = (double)(wanted - made) / (double)(made - START);
    require_threads((now.threads - start.threads) * to_come);
    if (made == FIRST_CHECK && now.threads > start.threads)
        make_room_for_waiters(wanted);
    if (made == FIRST_CHECK && wanted > SECOND_CHECK)
        to_come = (double)(SECOND_CHECK - made) / (double)(made - START);
    require_memory((now.bytes - start.bytes) * to_come);
    double until_late = fmin(to_come, (double)(LATE_CHECK - made) / (double)(made - START));
    require_mappings((now.mappings - start.mappings) * until_late, now.mappings);
    /* Running out of address space harms nobody else, so all of it may be taken. */
    double space = (now.address_space - start.address_space) * to_come + now.address_space;
    if (space > fmin(soft_limit(RLIMIT_AS), (double)UINTPTR_MAX))
        job_skip("needs about %.0f MiB of address space, more than %s allows", space / (1 << 20),
                 space > (double)UINTPTR_MAX ? "a 32-bit program" : "ulimit -v");
}

void job_check_room(size_t made, size_t wanted) {
    bool early = made == START || made == FIRST_CHECK || made == SECOND_CHECK;
    if (wanted <= FIRST_CHECK || !(early || made == LATE_START || made == LATE_CHECK))
        return;
    bool was_running = clock_pause();
    (early ? check_early : check_mappings_late)(made, wanted);
    clock_resume(was_running);
}

void job_check_descriptors(size_t wanted) {
    bool was_running = clock_pause();
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    require((double)wanted, "file descriptors", soft_limit(RLIMIT_NOFILE) - SPARE_DESCRIPTORS,
            "ulimit -n");
    require((double)wanted, "file descriptors",
            number_in_file("/proc/sys/fs/file-max", "", INFINITY) -
                number_in_file("/proc/sys/fs/file-nr", "", 0),
            "fs.file-max");
    clock_resume(was_running);
}

void job_check_memory(size_t bytes) {
    bool was_running = clock_pause();
    require_memory((double)bytes);
    clock_resume(was_running);
}

void *job_allocate(size_t count, size_t size) {
    if (count * size >= 4 << 20)
        job_check_memory(count * size);
    void *memory = malloc(count * size + 1);
    if (!memory)
        job_cannot_make(ENOMEM);
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot see through OPAQUE
    return memset(OPAQUE(memory), 0, count * size); /* opaque, or it would become a lazy calloc */
}
