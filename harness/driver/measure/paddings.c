#include "paddings.h"
#include "calibrate.h"
#include "gate.h"
#include "measure.h"
#include "util/progress.h"

#include <unistd.h>

typedef LIST(run) run_list;

cell *from_build(const cell *own, const char *folder) {
    program *worker = copy_of(own->worker, sizeof *worker);
    worker->path = format("%s/%s", folder, worker->name);
    worker->layouts = count_layouts(worker);
    cell *copy = copy_of(own, sizeof *own);
    copy->worker = worker;
    return access(worker->path, X_OK) == 0 ? copy : NULL;
}

static bool is_in_every_build(const cell *own, run_list builds) {
    LIST_FOR_EACH (build, builds)
        if (own->status != STATUS_OK || !from_build(own, build->build_folder))
            return false;
    return true;
}

/* Gives each build its own copy of the case, with the same strategies. */
static void time_everywhere(const run *r, const bench_case *c, run_list builds) {
    effort wanted = effort_for(&r->options);
    cell_list shared = {0}, all = {0};
    LIST_FOR_EACH (own, c->cells)
        if (is_in_every_build(own, builds))
            calibrate_cell(&r->options, LIST_ADD(shared, own), wanted.sample_ns);
    LIST_FOR_EACH (build, builds) {
        bench_case *copy = LIST_ADD(build->cases, copy_of(c, sizeof *c));
        copy->cells = (cell_list){0};
        LIST_FOR_EACH (own, shared)
            LIST_ADD(all, LIST_ADD(copy->cells, from_build(own, build->build_folder)));
    }
    run_rounds(&r->options, all, usual_rounds(&r->options, c));
}

static void count_pair(padding_counts *counts, estimate a, estimate b) {
    counts->pairs++;
    counts->disagreeing += a.low > b.high || b.low > a.high;
}

static void compare_intervals(padding_counts *counts, const run *a, const run *b) {
    LIST_FOR_EACH (here, a->cases) {
        const bench_case *there = find_case(b, here->name);
        const cell *unit = timed_cell(here, a->against), *its_unit = timed_cell(there, a->against);
        LIST_FOR_EACH (one, here->cells) {
            const cell *other = timed_cell(there, one->strategy);
            if (one->status != STATUS_OK || !other)
                continue;
            count_pair(counts, one->ns, other->ns);
            if (unit && its_unit && one != unit)
                count_pair(counts, cell_ratio(one, unit), cell_ratio(other, its_unit));
        }
    }
}

static run *build_in(const run *r, const char *folder) {
    return NEW(run, .options = r->options, .build_folder = folder, .against = r->against);
}

padding_counts compare_paddings(const run *r, case_list cases) {
    run_list builds = {0};
    LIST_ADD(builds, build_in(r, r->build_folder));
    LIST_FOR_EACH (folder, r->options.operands)
        LIST_ADD(builds, build_in(r, folder));
    progress_begin("across paddings");
    for (size_t i = 0; i < cases.count; i++) {
        progress_show(cases.items[i]->name, (double)i, (double)cases.count);
        time_everywhere(r, cases.items[i], builds);
    }
    progress_end();

    padding_counts counts = {0};
    for (size_t i = 0; i < builds.count; i++)
        for (size_t j = 0; j < builds.count; j++) {
            if (i == j)
                continue;
            if (i < j)
                compare_intervals(&counts, builds.items[i], builds.items[j]);
            builds.items[i]->base = builds.items[j];
            counts.gates++;
            counts.passes += !judge_against_base(builds.items[i]);
        }
    return counts;
}
