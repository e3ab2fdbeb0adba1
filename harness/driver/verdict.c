#include "verdict.h"
#include "util/text.h"

static const struct {
    const char *name;
    severity severity;
} verdicts[] = {
    [VERDICT_PASS] = {"pass", SEVERITY_SAFE},       [VERDICT_REFUSED] = {"refused", SEVERITY_SAFE},
    [VERDICT_FAIL] = {"fail", SEVERITY_UNSAFE},     [VERDICT_SHARED] = {"shared", SEVERITY_NONE},
    [VERDICT_PRIVATE] = {"private", SEVERITY_NONE}, [VERDICT_NA] = {"n/a", SEVERITY_NONE},
    [VERDICT_SKIPPED] = {"skipped", SEVERITY_NONE}, [VERDICT_ERROR] = {"error", SEVERITY_BROKEN},
};

const char *verdict_name(verdict v) {
    return verdicts[v].name;
}

bool verdict_named(const char *name, verdict *found) {
    for (*found = 0; *found < sizeof verdicts / sizeof *verdicts; ++*found)
        if (same(name, verdicts[*found].name))
            return true;
    return false;
}

severity verdict_severity(verdict v) {
    return verdicts[v].severity;
}
