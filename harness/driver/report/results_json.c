#include "compose.h"
#include "model/model.h"
#include "outputs.h"
#include "util/json.h"

#include <math.h>

enum { FORMAT = 1 };

/* An array of objects, one for each item, whose members the statement that follows writes. */
#define EACH_OBJECT(j, item, list)                                                                 \
    LIST_FOR_EACH (item, list)                                                                     \
        for (bool open = (json_open(j, NULL, '{'), true); open; json_close(j, '}'), open = false)

#define WRITE_ALL(j, key, list, write)                                                             \
    do {                                                                                           \
        json_open(j, key, '[');                                                                    \
        EACH_OBJECT(j, item, list) write(j, item);                                                 \
        json_close(j, ']');                                                                        \
    } while (0)

static void write_interval(json *j, estimate e) {
    json_numbers(j, "ci95", (double[]){e.low, e.high}, 2);
}

static void write_backend(json *j, const strategy *b) {
    json_text(j, "name", b->name);
    json_text(j, "about", b->about);
    json_bool(j, "baseline", b->baseline);
    json_bool(j, "variant", b->variant);
    json_text(j, "role", b->role);
    json_text(j, "colour", b->style.count > 0 ? format("#%s", b->style.items[0]) : NULL);
    json_text(j, "marker", b->style.count > 1 ? b->style.items[1] : NULL);
    json_text(j, "status", status_name(b->status));
    json_text(j, "reason", b->reason);
    json_texts(j, "capabilities", capability_names(b->capabilities));
    json_text(j, "safety", b->safety);
}

static void write_case(json *j, const bench_case *c) {
    json_text(j, "workload", c->name);
    json_text(j, "family", c->family);
    json_text(j, "about", c->about);
    json_text(j, "unit", c->unit);
    json_text(j, "note", c->note);
    json_text(j, "memory_unit", c->memory_unit);
    json_text(j, "series", c->series);
    json_number(j, "x", c->series ? c->size : NAN);
    json_text(j, "x_counts", counts_live_units(c) ? c->memory_unit : NULL);
}

static void write_waits(json *j, const cell *one) {
    const waits *w = one->waits;
    for (int p = 0; p < PERCENTILES; p++) {
        const char *name = percentile_names[p];
        json_number(j, format("%s_ns", name), w->ns[p].median);
        json_numbers(j, format("%s_ci95", name), (double[]){w->ns[p].low, w->ns[p].high}, 2);
        json_numbers(j, format("%s_samples", name), w->samples[p], one->rounds);
    }
    json_bool(j, "keeps_up", w->keeps_up);
    json_number(j, "stolen", w->stolen);
}

static void write_model(json *j, const model *m) {
    words picks = {0};
    LIST_FOR_EACH (one, m->picks)
        LIST_ADD(picks, one->strategy->name);
    json_open(j, "model", '{');
    json_number(j, "tasks", m->load.tasks);
    json_numbers(j, "stack", (double[]){m->load.least_live, m->load.most_live}, 2);
    json_number(j, "work_ns", m->load.work_ns);
    json_number(j, "threads", m->load.threads);
    json_bool(j, "migrate", m->load.migrates);
    json_number(j, "load", m->load.percent);
    json_number(j, "rate", m->rate);
    json_number(j, "arrivals", m->arrivals);
    json_text(j, "verdict", picks.count ? "move" : "stay");
    json_texts(j, "picks", picks);
    json_close(j, '}');
}

static void write_cell(json *j, const bench_case *c, const cell *one) {
    json_text(j, "workload", c->name);
    json_text(j, "backend", one->strategy->name);
    json_text(j, "status", status_name(one->status));
    json_text(j, "unit", c->unit);
    if (one->status != STATUS_OK) {
        json_text(j, "reason", one->reason);
        return;
    }
    json_text(j, "program", one->worker->name);
    json_number(j, "ns", one->ns.median);
    write_interval(j, one->ns);
    json_numbers(j, "samples", one->samples, one->summed_rounds);
    if (one->rounds > one->summed_rounds)
        json_numbers(j, "extra_samples", one->samples + one->summed_rounds,
                     one->rounds - one->summed_rounds);
    json_number(j, "count", (double)one->count);
    json_number(j, "cpu_ns", one->cpu_ns);
    json_number(j, "context_switches", one->context_switches);
    if (one->bytes >= 0)
        json_number(j, "bytes", one->bytes);
    if (one->waits)
        write_waits(j, one);
}

static void write_ratios(json *j, const run *r, const bench_case *c) {
    const cell *unit = timed_cell(c, r->against);
    if (!unit)
        return;
    cell_list others = {0};
    LIST_FOR_EACH (one, c->cells)
        if (one != unit && one->status == STATUS_OK)
            LIST_ADD(others, one);
    EACH_OBJECT(j, one, others) {
        estimate ratio = cell_ratio(one, unit);
        json_text(j, "workload", c->name);
        json_text(j, "backend", one->strategy->name);
        json_text(j, "against", unit->strategy->name);
        json_number(j, "ratio", ratio.median);
        write_interval(j, ratio);
        json_bool(j, "tie", judge_ratio(ratio) == RATIO_TIE);
        json_bool(j, "unclear", judge_ratio(ratio) == RATIO_UNCLEAR);
    }
}

static void write_point(json *j, const sweep_point *point) {
    json_text(j, "workload", point->of->name);
    json_number(j, "work_ns", point->work_ns);
    json_number(j, "ratio", point->ratio.median);
    write_interval(j, point->ratio);
}

static void write_pick(json *j, const pick *p) {
    json_text(j, "backend", p->cell->strategy->name);
    json_text(j, "cost", p->cost);
    json_bool(j, "tie", p->with_leader == RATIO_TIE);
    json_bool(j, "unclear", p->with_leader == RATIO_UNCLEAR);
    json_text(j, "limits", p->limits);
    json_text(j, "risks", p->risks);
}

static void write_advice(json *j, const advice *a) {
    const pick *first = a->picks.items[0];
    json_text(j, "need", a->need);
    json_text(j, "backend", first->cell->strategy->name);
    json_text(j, "why", format("%s per %s on %s", first->cost, a->unit, a->on->name));
    json_text(j, "risks", first->risks);
    WRITE_ALL(j, "picks", a->picks, write_pick);
}

static void write_probe(json *j, const probe *p) {
    json_text(j, "probe", p->name);
    json_text(j, "group", p->group);
    json_text(j, "property", p->property);
    json_text(j, "advice", p->advice);
    json_text(j, "capability", p->capability);
    json_text(j, "situation", p->situation->name);
    json_text(j, "symptom", p->symptom);
}

static void write_finding(json *j, const finding *f) {
    json_text(j, "probe", f->probe->name);
    json_text(j, "backend", f->backend->name);
    json_text(j, "verdict", verdict_name(f->verdict));
    json_bool(j, "breaks_claim", f->breaks_claim);
    json_text(j, "detail", f->detail);
    json_text(j, "owed_to_layer", f->owed_to_layer);
}

static void write_programs(json *j, const char *key, const run *r) {
    program_list ran = {0};
    LIST_FOR_EACH (p, r->programs)
        if (p->has_run)
            LIST_ADD(ran, p);
    words aspects = WORDS("compiler", "cflags", "ldflags", "commit");
    json_open(j, key, '[');
    EACH_OBJECT(j, p, ran) {
        json_text(j, "program", p->name);
        json_text(j, "backend", p->backend);
        LIST_FOR_EACH (aspect, aspects)
            json_text(j, aspect, p->built ? field_or(p->built, aspect, "") : NULL);
    }
    json_close(j, ']');
}

static void write_verdict_cell(json *j, const verdict_cell *place) {
    json_number(j, "row", (double)place->row);
    json_number(j, "column", (double)place->column);
    json_text(j, "verdict", verdict_name(place->verdict));
}

static void write_table(json *j, const table *t) {
    static const char *const kind_names[] = {[COLUMN_TEXT] = "text",
                                             [COLUMN_STRATEGY] = "strategy",
                                             [COLUMN_NUMBER] = "number",
                                             [COLUMN_PROSE] = "prose"};
    words kinds = {0};
    for (size_t i = 0; i < t->columns.count; i++)
        LIST_ADD(kinds, kind_names[table_column_kind(t, i)]);
    json_text(j, "id", t->id);
    json_text(j, "section", t->section);
    json_text(j, "title", t->title);
    json_text(j, "family", t->family);
    json_bool(j, "leading", t->leading);
    json_texts(j, "columns", t->columns);
    json_texts(j, "kinds", kinds);
    json_open(j, "rows", '[');
    LIST_FOR_EACH (row, t->rows) {
        json_open(j, NULL, '[');
        for (size_t i = 0; i < t->columns.count; i++)
            json_text(j, NULL, table_cell(row, i));
        json_close(j, ']');
    }
    json_close(j, ']');
    WRITE_ALL(j, "verdicts", t->verdicts, write_verdict_cell);
    json_texts(j, "notes", t->notes);
}

static void write_measurements(json *j, const run *r) {
    json_open(j, "cells", '[');
    LIST_FOR_EACH (c, r->cases)
        EACH_OBJECT(j, one, c->cells) write_cell(j, c, one);
    json_close(j, ']');
    json_open(j, "ratios", '[');
    LIST_FOR_EACH (c, r->cases)
        write_ratios(j, r, c);
    json_close(j, ']');
    json_open(j, "sweep", '{');
    WRITE_ALL(j, "points", r->sweep, write_point);
    WRITE_ALL(j, "marks", r->marks, write_point);
    json_number(j, "crossing_ns", r->crossing_ns);
    json_close(j, '}');
}

void write_results_json(const run *r, FILE *to) {
    json *j = &(json){.to = to};
    json_open(j, NULL, '{');
    json_number(j, "format", FORMAT);
    json_text(j, "started", r->started);
    json_text(j, "mode", r->mode);
    json_open(j, "machine", '{');
    for (size_t i = 0; i < r->machine.keys.count; i++)
        json_text(j, r->machine.keys.items[i], r->machine.values.items[i]);
    json_close(j, '}');
    json_text(j, "against", r->against ? r->against->name : NULL);
    json_text(j, "threads", r->threads ? r->threads->name : NULL);
    json_text(j, "ladder", !r->model && ladder_case(r) ? ladder_case(r)->name : NULL);
    if (r->model)
        write_model(j, r->model);
    json_number(j, "paper_ratio", PAPER_RATIO);
    json_texts(j, "decision", r->decision);
    json_texts(j, "picked", r->picked);
    json_texts(j, "headline", r->headline);
    WRITE_ALL(j, "advice", r->advice, write_advice);
    json_texts(j, "warnings", r->warnings);
    json_texts(j, "left_out", r->left_out);
    WRITE_ALL(j, "backends", r->strategies, write_backend);
    write_programs(j, "programs", r);
    if (r->base)
        write_programs(j, "base_programs", r->base);
    WRITE_ALL(j, "workloads", r->cases, write_case);
    write_measurements(j, r);
    WRITE_ALL(j, "probes", r->probes, write_probe);
    WRITE_ALL(j, "safety", r->findings, write_finding);
    WRITE_ALL(j, "tables", r->tables, write_table);
    json_close(j, '}');
}
