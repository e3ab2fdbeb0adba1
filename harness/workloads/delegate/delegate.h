#include "workload.h"

/* Level 0 is the numbers below the job's count. Each level above is the one below it followed by
   its own number, so the timed items all come from the deepest. A case's `size` is the depth. */
enum { DELEGATING, RE_YIELDING };
