/* Medians with distribution-free intervals. */
#ifndef STATS_H
#define STATS_H

#include <stdbool.h>
#include <stddef.h>

enum { FEWEST_ROUNDS = 6, MOST_ROUNDS = 255 };

typedef struct {
    double median, low, high;
} estimate;

/* The 95% interval of n values' median runs from this rank, counted from 1, to the same rank from
   the top. 0 when n is too small to have one. */
size_t interval_rank(size_t n);

/* n is from FEWEST_ROUNDS to MOST_ROUNDS. */
estimate estimate_median(const double *values, size_t n);
estimate estimate_ratio(const double *above, const double *below, size_t n);

/* For rounds that come back to the same layout every `period`; 0 if they never do. Those are not
   independent, so the interval is from one median for each layout. */
estimate estimate_cyclic_median(const double *values, size_t n, size_t period);
estimate estimate_cyclic_ratio(const double *above, const double *below, size_t n, size_t period);

/* What the interval of a ratio says of its two sides. */
typedef enum {
    RATIO_DIFFERS,
    RATIO_TIE,     /* all of it is within CLOSE_PERCENT of 1 */
    RATIO_UNCLEAR, /* it is wider than that, and either side may be ahead */
} comparison;
enum { CLOSE_PERCENT = 5 };

bool includes_one(estimate ratio);
comparison judge_ratio(estimate ratio);

/* About how many rounds would tell a difference of `share` from none 19 times in 20, if `rounds`
   gave that ratio. At most MOST_ROUNDS. */
size_t rounds_to_resolve(estimate ratio, size_t rounds, double share);

/* The x at which a falling curve passes `level`, interpolated on log axes; NAN if it does not. */
double falls_through(const double *x, const double *y, size_t n, double level);

#endif
