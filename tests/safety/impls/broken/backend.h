/* Claims everything, so that each fault breaks a claim. */
#include <ucontext.h>

#define CORO_CAPABILITIES CORO_EVERYTHING
#define CORO_BACKEND_SAVES_FP_MODE

struct coro_context {
    ucontext_t own, resumer;
    char *mapping;
};

/* The one fault that is always there: an accessor that the compiler can see through. */
#undef CORO_TLS_ACCESSOR
#define CORO_TLS_ACCESSOR(accessor, variable)                                                      \
    static inline __typeof__(variable) *accessor(void) {                                           \
        return &(variable);                                                                        \
    }
