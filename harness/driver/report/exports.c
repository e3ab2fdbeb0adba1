/* The cells in forms that other tools already read. */
#include "model/model.h"
#include "outputs.h"
#include "util/json.h"

#include <stdlib.h>
#include <string.h>

/* A leading apostrophe keeps a spreadsheet from taking text for a formula. */
static void write_field(const char *text, FILE *to) {
    text = as_utf8(text ? text : "");
    bool like_a_formula = *text && strchr("=+-@\t\r", *text);
    bool quoted = like_a_formula || strpbrk(text, ",\"\r\n");
    fputs(like_a_formula ? "\"'" : quoted ? "\"" : "", to);
    for (; *text; text++)
        fprintf(to, *text == '"' ? "%c\"" : "%c", *text);
    fputs(quoted ? "\"" : "", to);
}

static void write_figures(const run *r, const bench_case *c, const cell *one, FILE *to) {
    const cell *unit = timed_cell(c, r->against);
    fprintf(to, ",%.6g,%.6g,%.6g,", one->ns.median, one->ns.low, one->ns.high);
    if (unit) {
        estimate ratio = cell_ratio(one, unit);
        write_field(r->against->name, to);
        fprintf(to, ",%.6g,%.6g,%.6g", ratio.median, ratio.low, ratio.high);
    } else {
        fputs(",,,", to);
    }
    fprintf(to, ",%.6g,%.6g,%s,%zu,", one->cpu_ns, one->context_switches,
            one->bytes >= 0 ? format("%.1f", one->bytes) : "", one->summed_rounds);
}

static void write_waits(const cell *one, FILE *to) {
    const waits *w = one->status == STATUS_OK ? one->waits : NULL;
    for (int p = 0; p < PERCENTILES; p++)
        fprintf(to, ",%s", w ? format("%.6g", w->ns[p].median) : "");
    fprintf(to, ",%s", !w ? "" : w->keeps_up ? "yes" : "no");
}

void write_csv(const run *r, FILE *to) {
    fputs("workload,backend,status,unit,ns,ns_low,ns_high,against,ratio,ratio_low,ratio_high,"
          "cpu_ns,context_switches,bytes,rounds,reason,input",
          to);
    fputs(r->model ? ",p50_ns,p99_ns,p999_ns,keeps_up\n" : "\n", to);
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells) {
            const char *names[] = {c->name, one->strategy->name, status_name(one->status), c->unit};
            for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
                fputs(i ? "," : "", to);
                write_field(names[i], to);
            }
            if (one->status == STATUS_OK)
                write_figures(r, c, one, to);
            else
                fputs(",,,,,,,,,,,,", to);
            write_field(one->reason, to);
            fputc(',', to);
            write_field(c->note, to);
            if (r->model)
                write_waits(one, to);
            fputc('\n', to);
        }
}

/* One entry a cell, with its median, since dashboards key their series by name. */
static void write_benchmark(json *j, const bench_case *c, const cell *one) {
    const char *name = format("%s/%s", c->name, one->strategy->name);
    json_open(j, NULL, '{');
    json_text(j, "name", name);
    json_text(j, "run_name", name);
    json_text(j, "run_type", "iteration");
    json_number(j, "repetitions", 1);
    json_number(j, "repetition_index", 0);
    json_number(j, "threads", 1);
    json_number(j, "iterations", (double)one->count);
    json_number(j, "real_time", one->ns.median);
    json_number(j, "cpu_time", one->cpu_ns);
    json_text(j, "time_unit", "ns");
    json_text(j, "label", format("per %s", c->unit));
    if (one->bytes >= 0)
        json_number(j, "bytes", one->bytes);
    for (int p = 0; one->waits && p < PERCENTILES; p++)
        json_number(j, format("%s_ns", percentile_names[p]), one->waits->ns[p].median);
    json_close(j, '}');
}

void write_google_benchmark(const run *r, FILE *to) {
    json *j = &(json){.to = to};
    json_open(j, NULL, '{');
    json_open(j, "context", '{');
    json_text(j, "date", r->started);
    json_text(j, "executable", "corobench");
    json_number(j, "num_cpus", strtod(field(&r->machine, "cpus"), NULL));
    json_text(j, "library_build_type", "release");
    json_close(j, '}');
    json_open(j, "benchmarks", '[');
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (one->status == STATUS_OK)
                write_benchmark(j, c, one);
    json_close(j, ']');
    json_close(j, '}');
}
