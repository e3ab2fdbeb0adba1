/* How a probe ended. docs/safety.md says what each verdict means. */
#ifndef VERDICT_H
#define VERDICT_H

#include <stdbool.h>

typedef enum {
    VERDICT_PASS,
    VERDICT_REFUSED,
    VERDICT_FAIL,
    VERDICT_SHARED,
    VERDICT_PRIVATE,
    VERDICT_NA,
    VERDICT_SKIPPED,
    VERDICT_ERROR,
} verdict;

/* Higher is worse. */
typedef enum { SEVERITY_NONE, SEVERITY_SAFE, SEVERITY_UNSAFE, SEVERITY_BROKEN } severity;

const char *verdict_name(verdict v);
/* False if that is no verdict's name. */
bool verdict_named(const char *name, verdict *found);
severity verdict_severity(verdict v);

#endif
