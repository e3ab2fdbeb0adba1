#include "stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The number of values below the true median is binomial(n, 1/2). */
size_t interval_rank(size_t n) {
    double exactly = pow(0.5, (double)n), at_most = exactly;
    size_t rank = 0;
    while (at_most <= 0.025) {
        rank++;
        exactly *= (double)(n - rank + 1) / (double)rank;
        at_most += exactly;
    }
    return rank;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double sort_for_median(double *values, size_t n) {
    qsort(values, n, sizeof *values, ascending);
    return (values[(n - 1) / 2] + values[n / 2]) / 2;
}

estimate estimate_median(const double *values, size_t n) {
    double sorted[MOST_ROUNDS];
    double median = sort_for_median(memcpy(sorted, values, n * sizeof *values), n);
    size_t rank = interval_rank(n);
    return (estimate){median, sorted[rank - 1], sorted[n - rank]};
}

estimate estimate_cyclic_median(const double *values, size_t n, size_t period) {
    estimate all = estimate_median(values, n);
    if (period < FEWEST_ROUNDS || n <= period)
        return all;
    double medians[MOST_ROUNDS], own[MOST_ROUNDS];
    for (size_t layout = 0; layout < period; layout++) {
        size_t count = 0;
        for (size_t round = layout; round < n; round += period)
            own[count++] = values[round];
        medians[layout] = sort_for_median(own, count);
    }
    estimate each = estimate_median(medians, period);
    return (estimate){all.median, fmin(each.low, all.median), fmax(each.high, all.median)};
}

estimate estimate_cyclic_ratio(const double *above, const double *below, size_t n, size_t period) {
    double ratios[MOST_ROUNDS];
    for (size_t i = 0; i < n; i++)
        ratios[i] = above[i] / below[i];
    return estimate_cyclic_median(ratios, n, period);
}

estimate estimate_ratio(const double *above, const double *below, size_t n) {
    return estimate_cyclic_ratio(above, below, n, 0);
}

bool includes_one(estimate ratio) {
    return ratio.low <= 1 && ratio.high >= 1;
}

comparison judge_ratio(estimate ratio) {
    const double close = 1 + CLOSE_PERCENT / 100.0;
    if (ratio.low >= 1 / close && ratio.high <= close)
        return RATIO_TIE;
    return includes_one(ratio) ? RATIO_UNCLEAR : RATIO_DIFFERS;
}

/* An interval is 3.9 standard errors wide, the difference must be 3.6 of them, and the error falls
   with the root of the rounds. Few rounds may understate the width, hence the margin. */
size_t rounds_to_resolve(estimate ratio, size_t rounds, double share) {
    const double margin = 2;
    double too_wide = log(ratio.high / ratio.low) / log1p(share);
    return (size_t)fmin(margin * (double)rounds * too_wide * too_wide, MOST_ROUNDS);
}

double falls_through(const double *x, const double *y, size_t n, double level) {
    for (size_t i = 1; i < n; i++)
        if (y[i - 1] >= level && y[i] < level)
            return x[i - 1] * pow(x[i] / x[i - 1], log(y[i - 1] / level) / log(y[i - 1] / y[i]));
    return NAN;
}
