#include "cxx20/rival.h"

#ifdef __cplusplus
struct counted_cleanup {
    uintptr_t &cleanups;
    ~counted_cleanup() {
        cleanups++;
    }
};

[[gnu::noinline]] static cxx20::generator numbers_with_cleanup(uintptr_t &cleanups) {
    [[maybe_unused]] counted_cleanup on_leaving{cleanups};
    for (uintptr_t number = 0;; number++)
        co_yield number;
}

static uintptr_t run(const job *j) {
    uintptr_t answer = 0, cleanups = 0, last = j->params->size;
    clock_start();
    for (size_t left = j->count; left; left--) {
        {
            cxx20::generator numbers = numbers_with_cleanup(cleanups);
            for (uintptr_t item = numbers.value(); item != last; item = numbers.next())
                answer = fold(answer, item);
        }
        answer = fold(answer, cleanups);
    }
    clock_stop();
    return answer;
}
#endif

CXX20_BASELINE(.workload = "escape", CXX20_RUN(run));
