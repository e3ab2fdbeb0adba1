/* Which CPUs to measure on, and what else the kernel says of them. Every path is read under `root`,
   which is "" for this machine. */
#ifndef CPUS_H
#define CPUS_H

#include "util/text.h"

#include <sched.h>

typedef struct {
    int main;           /* where a single thread is timed */
    cpu_set_t all;      /* one CPU of each fastest core, and a second if there is only one such */
    const char *caveat; /* how that second falls short, or NULL */
} cpu_choice;

/* `allowed` is not empty. */
cpu_choice choose_cpus(const char *root, cpu_set_t allowed);

/* As the kernel writes one: "0-3,8". An empty set if `list` is NULL. */
cpu_set_t cpus_listed(const char *list);
const char *cpu_list(cpu_set_t set);

/* How many CPUs' time this process's cgroups allow; INFINITY without a limit. */
double cpu_quota(const char *root);

/* "always", "madvise" or "never"; NULL if the kernel does not say. */
const char *huge_page_setting(const char *root);

#endif
