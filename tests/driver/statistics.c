/* The driver's statistics and figures, against values worked out independently. */
#include "measure/stats.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>

#define EXPECT(description, holds) printf("%s - %s\n", (holds) ? "ok" : "not ok", description)
#define VALUES(...) ((const double[]){__VA_ARGS__})

static bool near(double a, double b) {
    return fabs(a - b) <= 1e-9 * fabs(b);
}

static bool is(estimate e, double median, double low, double high) {
    return near(e.median, median) && near(e.low, low) && near(e.high, high);
}

/* By Pascal's triangle, in integers: the largest rank that misses at most 1 time in 20. */
static bool ranks_match_exact_counts(void) {
    unsigned long long ways[60] = {1};
    for (size_t n = 1; n < 58; n++) {
        for (size_t k = n; k > 0; k--)
            ways[k] += ways[k - 1];
        size_t rank = 0;
        for (unsigned long long tail = ways[0]; 40 * tail <= 1ULL << n; tail += ways[rank])
            rank++;
        if (interval_rank(n) != rank)
            return false;
    }
    return true;
}

/* 1 to n, out of order. 11 shares no factor with any n used. */
static estimate median_of_first(size_t n) {
    double values[MOST_ROUNDS];
    for (size_t i = 0; i < n; i++)
        values[i] = (double)(i * 11 % n + 1);
    return estimate_median(values, n);
}

static void check_medians(void) {
    EXPECT("5 rounds have no interval, and 6 do", interval_rank(5) == 0 && interval_rank(6) == 1);
    EXPECT("15, 21 and 100 rounds give ranks 4, 6 and 40",
           interval_rank(15) == 4 && interval_rank(21) == 6 && interval_rank(100) == 40);
    EXPECT("ranks match exact binomial counts", ranks_match_exact_counts());
    EXPECT("an even count's median is between the middle two", is(median_of_first(6), 3.5, 1, 6));
    EXPECT("15 rounds use ranks 4 and 12", is(median_of_first(15), 8, 4, 12));
    EXPECT("the most rounds fit", is(median_of_first(MOST_ROUNDS), 128, 112, 144));
    EXPECT("an outlier moves no median, and fractions are sorted",
           is(estimate_median(VALUES(.3, 1e9, .1, .5, .2, .4, .6), 7), .4, .1, 1e9));
}

/* Six layouts of 1 to 6 ns. Going round them again adds no layout, and must not narrow anything. */
static void check_layouts(void) {
    double values[MOST_ROUNDS];
    for (size_t i = 0; i < 240; i++)
        values[i] = (double)(i % 6 + 1);
    EXPECT("repeated layouts count once", is(estimate_cyclic_median(values, 240, 6), 3.5, 1, 6));
    EXPECT("rounds without layouts all count",
           is(estimate_cyclic_median(values, 240, 0), 3.5, 3, 4));
    values[0] = 0.1, values[5] = 99;
    EXPECT("but repeats remove noise", is(estimate_cyclic_median(values, 240, 6), 3.5, 1, 6));
}

static void check_ratios(void) {
    /* The ratio of these medians would be 40. */
    estimate ratio =
        estimate_ratio(VALUES(2, 2, 40, 40, 40, 200, 200), VALUES(1, 1, 1, 1, 20, 100, 1), 7);
    EXPECT("a ratio is the median of the rounds' ratios", is(ratio, 2, 2, 200));
    EXPECT("an interval within 5% of 1 is a tie, even if it misses 1",
           judge_ratio((estimate){1, .96, 1.05}) == RATIO_TIE &&
               judge_ratio((estimate){1.02, 1.01, 1.03}) == RATIO_TIE);
    EXPECT("a wider one that holds or touches 1 is unclear",
           judge_ratio((estimate){1, .99, 1.06}) == RATIO_UNCLEAR &&
               judge_ratio((estimate){1.1, 1, 1.2}) == RATIO_UNCLEAR &&
               judge_ratio((estimate){.9, .8, 1}) == RATIO_UNCLEAR &&
               judge_ratio((estimate){1, .95, 1.01}) == RATIO_UNCLEAR);
    EXPECT("a wider one that misses 1 is a difference",
           judge_ratio((estimate){1.1, 1.001, 1.2}) == RATIO_DIFFERS &&
               judge_ratio((estimate){.9, .8, .999}) == RATIO_DIFFERS);
}

static void check_crossings(void) {
    const double x[] = {1, 100, 10000}, falling[] = {1200, 48, 3}, rising[] = {3, 48, 1200};
    EXPECT("a crossing is interpolated on log axes", near(falls_through(x, falling, 3, 12), 1000));
    EXPECT("a crossing at a point is that point", near(falls_through(x, falling, 3, 48), 100));
    EXPECT("a curve that stays above or below, rises, or is too short has none",
           isnan(falls_through(x, falling, 3, 2)) && isnan(falls_through(x, falling, 3, 2000)) &&
               isnan(falls_through(x, rising, 3, 12)) && isnan(falls_through(x, falling, 1, 12)) &&
               isnan(falls_through(x, falling, 0, 12)));
}

static void check_figures(void) {
    static const struct {
        double value;
        const char *text;
    } figures[] = {{0, "0.00"},     {0.0123, "0.012"}, {0.5, "0.50"},        {1.424, "1.42"},
                   {9.996, "10.0"}, {61.34, "61.3"},   {99.96, "100"},       {999.6, "1,000"},
                   {1004, "1,000"}, {37249, "37,200"}, {1.05e6, "1,050,000"}};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        EXPECT(format("%g reads %s", figures[i].value, figures[i].text),
               same(figure(figures[i].value), figures[i].text));
    EXPECT("bytes are exact while they are few", same(figure_in_bytes(4096), "4,096 B") &&
                                                     same(figure_in_bytes(16384), "16,400 B") &&
                                                     same(figure_in_bytes(3 << 20), "3,150,000 B"));
}

int main(void) {
    check_medians();
    check_layouts();
    check_ratios();
    check_crossings();
    check_figures();
    return 0;
}
