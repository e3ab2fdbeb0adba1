/* duff, with every step passed through a fault that is chosen when the program starts. */
#define coro_context_enter sound_context_enter
#include "../../../../impls/duff/backend.h"
#undef coro_context_enter

#ifdef __cplusplus
extern "C" {
#endif
void *faulty_step(void *value);
#ifdef __cplusplus
}
#endif

static inline void *coro_context_enter(coro_context *context, void *value) {
    return faulty_step(sound_context_enter(context, value));
}
