#include "cxx20/rival.h"

/* A callback is an ordinary function, so it cannot suspend the coroutine that called expat. */
CXX20_BASELINE(.workload = "xml", .impossible = "cannot yield through expat's frames");
