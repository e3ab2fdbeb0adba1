/* Coroutine frames, from a free list for each size and thread. New ones are cut from slabs, so they
   lie side by side with no header. A frame may be freed on any thread. No slab is given back. */
#ifndef CXX20_FRAMES_HPP
#define CXX20_FRAMES_HPP

#include "workload.h"

#include <errno.h>
#include <stdlib.h>

namespace cxx20 {

/* A base for promises. The compiler knows each frame's size, so finding its list costs nothing. */
class pooled_frame {
  public:
    static void *operator new(size_t size) {
        if (size > LARGEST)
            return from_malloc(size);
        link *frame = unused[steps(size)];
        if (CORO_UNLIKELY(!frame))
            return cut_from_slab(steps(size) * STEP);
        unused[steps(size)] = frame->next;
        return frame;
    }

    static void operator delete(void *frame, size_t size) {
        if (size > LARGEST)
            return free(frame);
        static_cast<link *>(frame)->next = unused[steps(size)];
        unused[steps(size)] = static_cast<link *>(frame);
    }

  private:
    static constexpr size_t STEP = alignof(max_align_t), LARGEST = 1024, SLAB = 64 << 10, LINE = 64;

    struct link {
        link *next;
    };

    static constexpr size_t steps(size_t size) {
        return (size + STEP - 1) / STEP;
    }

    static void *from_malloc(size_t size) {
        void *memory = malloc(size);
        if (!memory)
            job_cannot_make(ENOMEM);
        return memory;
    }

    /* A slab's frames start on a cache line. */
    [[gnu::noinline]] static void *cut_from_slab(size_t size) {
        if (uncut_size < size) {
            link *slab = static_cast<link *>(from_malloc(SLAB));
            slab->next = __atomic_exchange_n(&slabs, slab, __ATOMIC_RELAXED);
            size_t skipped = LINE - reinterpret_cast<uintptr_t>(slab) % LINE;
            uncut = reinterpret_cast<char *>(slab) + skipped;
            uncut_size = SLAB - skipped;
        }
        uncut_size -= size;
        uncut += size;
        return uncut - size;
    }

    static inline constinit thread_local link *unused[LARGEST / STEP + 1] = {};
    static inline constinit thread_local char *uncut = nullptr;
    static inline constinit thread_local size_t uncut_size = 0;
    static inline constinit link *slabs = nullptr; /* so that a leak checker can reach them */
};

} // namespace cxx20

#endif
