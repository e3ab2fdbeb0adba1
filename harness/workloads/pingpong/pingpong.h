#include "workload.h"

/* The bits of a case's `kind`. */
enum { OWN_FP = 1, MIGRATES = 2, TRANSFER = 4 };
