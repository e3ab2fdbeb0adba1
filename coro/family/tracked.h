/* Backends that bring their own stacks, or cannot nest, and can destroy a suspended context. */
#define CORO_MUST_FINISH 0
#define CORO_FAMILY_FIELDS                                                                         \
    coro_body *body;                                                                               \
    void *arg;                                                                                     \
    uintptr_t resumer_serial;

#include "launch.h"
#include "tracking.h"
