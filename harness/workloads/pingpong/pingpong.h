#include "workload.h"

enum { BARE, OWN_FP, MIGRATES, TRANSFER };
