/* The user's numbers, read and checked. */
#include "model.h"
#include "util/process.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KIB 1024.0
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

enum { MOST_TASKS = 10000000, MOST_LIVE_MIB = 64, USUAL_THREADS = 4, LONGEST_SCHEDULE_S = 10 };

typedef struct {
    const char *suffix;
    double factor;
} unit;

static const unit counts[] = {{"", 1}, {"k", 1e3}, {"m", 1e6}, {0}};
static const unit sizes[] = {{"", 1},      {"b", 1},    {"k", KIB},   {"kb", KIB},
                             {"kib", KIB}, {"m", MIB},  {"mb", MIB},  {"mib", MIB},
                             {"g", GIB},   {"gb", GIB}, {"gib", GIB}, {0}};
/* Keyboards give either the micro sign or the Greek letter. */
static const unit times[] = {
    {"ns", 1}, {"us", 1e3}, {"\u00b5s", 1e3}, {"\u03bcs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {0}};
static const unit percents[] = {{"", 1}, {"%", 1}, {0}};

/* NAN unless it is a decimal number with one of those suffixes. Zero needs none. */
static double quantity(const char *text, const unit *units) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || !(isdigit((unsigned char)*text) || *text == '.') || strpbrk(text, "xX"))
        return NAN;
    for (const char *suffix = end + (*end == ' '); units->suffix; units++)
        if (strcasecmp(suffix, units->suffix) == 0)
            return number * units->factor;
    return !*end && number == 0 ? 0 : NAN;
}

static const char *given(const run *r, const char *flag, const char *usual) {
    return contains(r->options.load.keys, flag) ? field_or(&r->options.load, flag, "") : usual;
}

__attribute__((noreturn)) static void refuse(const char *flag, const char *wanted,
                                             const char *text) {
    char *shown = format("%.60s", text);
    for (char *at = shown; *at; at++)
        *at = iscntrl((unsigned char)*at) ? '?' : *at;
    die("--%s needs %s, not \"%s\"", flag, wanted, shown);
}

static double count_in(const char *text, const char *flag, double most, const char *why) {
    double count = quantity(text, counts);
    if (!(count >= 1 && count <= most) || fabs(count - round(count)) > 1e-6)
        refuse(flag, format("a whole number from 1 to %.0f%s", most, why), text);
    return round(count);
}

static void read_stack(load *l, const char *text) {
    const char *dash = strchr(text, '-');
    l->least_live = round(quantity(dash ? format("%.*s", (int)(dash - text), text) : text, sizes));
    l->most_live = dash ? round(quantity(dash + 1, sizes)) : l->least_live;
    if (isnan(l->least_live) || isnan(l->most_live))
        refuse("stack", "a size or a range of sizes, such as 8k or 2k-20k", text);
    if (dash && l->least_live && isdigit((unsigned char)dash[-1]) &&
        !isdigit((unsigned char)text[strlen(text) - 1]))
        refuse("stack", "a unit on both sizes or on neither, such as 2k-20k", text);
    if (l->least_live > l->most_live)
        refuse("stack", "the smaller size first", text);
    if (l->most_live > MOST_LIVE_MIB * MIB)
        refuse("stack", format("sizes of at most %dm", MOST_LIVE_MIB), text);
}

static void read_threads(load *l, const char *text) {
    cpu_set_t used;
    double cpus = sched_getaffinity(0, sizeof used, &used) == 0 ? CPU_COUNT(&used) : 1;
    l->threads = text ? count_in(text, "threads", cpus, ", as each gets a core of this machine")
                      : fmin(fmin(cpus, USUAL_THREADS), l->tasks);
    if (l->threads > l->tasks)
        refuse("threads", format("no more threads than there are tasks, %.0f", l->tasks), text);
}

double nominal_turn_ns(const load *l) {
    const double to_switch = 300, for_each_byte = 0.05;
    return l->work_ns + to_switch + for_each_byte * (l->least_live + l->most_live) / 2;
}

void read_load(run *r) {
    load l = {.migrates = given(r, "migrate", NULL)};
    l.tasks = count_in(given(r, "tasks", "10000"), "tasks", MOST_TASKS, "");
    read_stack(&l, given(r, "stack", "4k-16k"));
    read_threads(&l, given(r, "threads", NULL));
    const char *work = given(r, "work", "5us"), *percent = given(r, "load", "70");
    l.work_ns = quantity(work, times);
    if (!(l.work_ns <= 1e9))
        refuse("work", "a time of at most 1s with its unit, such as 500ns, 2us or 1ms", work);
    l.percent = quantity(percent, percents);
    if (!(l.percent >= 1 && l.percent < 100))
        refuse("load", "a percentage of at least 1 and below 100, where the queue never drains",
               percent);
    double seconds = FEWEST_ARRIVALS * nominal_turn_ns(&l) / (l.threads * l.percent / 100) / 1e9;
    if (seconds > LONGEST_SCHEDULE_S)
        die("the %d turns that a p99.9 needs would take %.0f s a sample, and the limit is %d: "
            "lower "
            "--work or --stack, or raise --load",
            FEWEST_ARRIVALS, ceil(seconds), LONGEST_SCHEDULE_S);
    r->model = NEW(model, .load = l, .began = seconds_now());
}

const char *size_text(double bytes) {
    double unit = bytes >= GIB ? GIB : bytes >= MIB ? MIB : bytes >= KIB ? KIB : 1;
    return format(bytes / unit < 100 ? "%.3g %s" : "%.0f %s", bytes / unit,
                  unit == GIB   ? "GiB"
                  : unit == MIB ? "MiB"
                  : unit == KIB ? "KiB"
                                : "B");
}

const char *load_text(const load *l) {
    const char *live = l->least_live == l->most_live
                           ? size_text(l->most_live)
                           : format("%s to %s", size_text(l->least_live), size_text(l->most_live));
    return format("%s task%s with %s of live stack and %s ns of work a turn, on %.0f thread%s, %s",
                  with_commas(llround(l->tasks)), l->tasks > 1 ? "s" : "", live,
                  with_commas(llround(l->work_ns)), l->threads, l->threads > 1 ? "s" : "",
                  l->migrates ? "migrating" : "not migrating");
}
