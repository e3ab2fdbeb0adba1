#include "compose.h"
#include "contract.h"
#include "outputs.h"
#include "util/json.h"

#include <math.h>

enum { FORMAT = 1 };

/* An array of objects, one for each item, whose members the statement that follows writes. */
#define EACH_OBJECT(j, item, list)                                                                 \
    LIST_FOR_EACH (item, list)                                                                     \
        for (bool open = (json_open(j, NULL, '{'), true); open; json_close(j, '}'), open = false)

static void write_interval(json *j, estimate e) {
    json_numbers(j, "ci95", (double[]){e.low, e.high}, 2);
}

static void write_backend(json *j, const backend *b) {
    words capabilities = {0};
#define ADD_IF_DECLARED(bit, name, lack)                                                           \
    if (b->capabilities & (bit))                                                                   \
        LIST_ADD(capabilities, name);
    CORO_EACH_CAPABILITY(ADD_IF_DECLARED)
    json_text(j, "name", b->name);
    json_text(j, "about", b->about);
    json_bool(j, "baseline", b->baseline);
    json_text(j, "status", status_name(b->status));
    json_text(j, "reason", b->reason);
    json_texts(j, "capabilities", capabilities);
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
    json_number(j, "x", c->series ? c->x : NAN);
}

static void write_cell(json *j, const bench_case *c, const cell *one) {
    json_text(j, "workload", c->name);
    json_text(j, "backend", one->backend->name);
    json_text(j, "status", status_name(one->status));
    json_text(j, "unit", c->unit);
    if (one->status != STATUS_OK) {
        json_text(j, "reason", one->reason);
        return;
    }
    json_number(j, "ns", one->ns.median);
    write_interval(j, one->ns);
    json_numbers(j, "samples", one->samples, one->rounds);
    json_number(j, "count", (double)one->count);
    json_number(j, "cpu_ns", one->cpu_ns);
    json_number(j, "context_switches", one->context_switches);
    if (one->bytes >= 0)
        json_number(j, "bytes", one->bytes);
    if (one->note)
        json_text(j, "note", one->note);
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
        json_text(j, "backend", one->backend->name);
        json_text(j, "against", unit->backend->name);
        json_number(j, "ratio", ratio.median);
        write_interval(j, ratio);
        json_bool(j, "tie", is_tie(ratio));
    }
}

static void write_point(json *j, const sweep_point *point) {
    json_text(j, "workload", point->workload);
    json_number(j, "work_ns", point->work_ns);
    json_number(j, "ratio", point->ratio.median);
    write_interval(j, point->ratio);
}

static void write_advice(json *j, const advice *a) {
    json_text(j, "need", a->need);
    json_text(j, "backend", a->backend);
    json_text(j, "why", a->why);
    json_text(j, "risks", a->risks);
}

static void write_probe(json *j, const probe *p) {
    json_text(j, "probe", p->name);
    json_text(j, "group", p->group);
    json_text(j, "property", p->property);
    json_text(j, "advice", p->advice);
    json_text(j, "capability", p->capability);
}

static void write_finding(json *j, const finding *f) {
    json_text(j, "probe", f->probe->name);
    json_text(j, "backend", f->backend->name);
    json_text(j, "verdict", f->verdict);
    json_text(j, "detail", f->detail ? f->detail : "");
}

static void write_table(json *j, const table *t) {
    json_text(j, "id", t->id);
    json_text(j, "section", t->section);
    json_text(j, "title", t->title);
    json_texts(j, "columns", t->columns);
    json_open(j, "rows", '[');
    LIST_FOR_EACH (row, t->rows) {
        json_open(j, NULL, '[');
        for (size_t i = 0; i < t->columns.count; i++)
            json_text(j, NULL, i < row->count && row->items[i] ? row->items[i] : "");
        json_close(j, ']');
    }
    json_close(j, ']');
    json_texts(j, "notes", t->notes);
}

#define WRITE_ALL(j, key, list, write)                                                             \
    do {                                                                                           \
        json_open(j, key, '[');                                                                    \
        EACH_OBJECT(j, item, list) write(j, item);                                                 \
        json_close(j, ']');                                                                        \
    } while (0)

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
    LIST_FOR_EACH (f, r->machine)
        json_text(j, f->key, f->value);
    json_close(j, '}');
    json_text(j, "against", r->against ? r->against->name : NULL);
    json_text(j, "threads", r->threads ? r->threads->name : NULL);
    json_text(j, "ladder", ladder_case(r) ? ladder_case(r)->name : NULL);
    json_number(j, "paper_ratio", PAPER_RATIO);
    json_texts(j, "headline", r->headline);
    WRITE_ALL(j, "advice", r->advice, write_advice);
    json_texts(j, "warnings", r->warnings);
    json_texts(j, "left_out", r->left_out);
    WRITE_ALL(j, "backends", r->backends, write_backend);
    WRITE_ALL(j, "workloads", r->cases, write_case);
    write_measurements(j, r);
    WRITE_ALL(j, "probes", r->probes, write_probe);
    WRITE_ALL(j, "safety", r->findings, write_finding);
    WRITE_ALL(j, "tables", r->tables, write_table);
    json_close(j, '}');
}
