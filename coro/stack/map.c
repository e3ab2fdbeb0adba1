#include "../core/process.h"
#include "../coro.h"
#include "../tools/valgrind.h"
#include "chunk.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif

enum {
    CHUNK_BYTES = 8 << 20,
    /* Tops at one page offset would fight over a few cache sets. The rest of the top page is left
       for the first frames, so a shallow coroutine touches one page. */
    STAGGER_LINES = 40,
    /* gdb's gcore gives up on a mapping at its first guard region. So this many guards are mappings
       of their own, which takes a third of the default vm.max_map_count. */
    MOST_MAPPED_GUARDS = 10240,
    /* coro_free runs the unwinder, and perhaps the dynamic linker, below the deepest yield. */
    UNWINDERS_ROOM = 16 << 10,
};

typedef coro_chunk chunk;

#define chunks coro_process.chunks

static char *base_of(const chunk *c) {
    return (char *)-__atomic_load_n(&c->hidden_base, __ATOMIC_ACQUIRE);
}

static void set_base(chunk *c, const char *base) {
    __atomic_store_n(&c->hidden_base, -(uintptr_t)base, __ATOMIC_RELEASE);
}

static uint32_t all_slots(const chunk *c) {
    return UINT32_MAX >> (CORO_MOST_SLOTS - c->slots);
}

static void list_vacancy(chunk *c) {
    c->link = &chunks.with_vacancy[c->size_class];
    c->next = *c->link;
    if (c->next)
        c->next->link = &c->next;
    *c->link = c;
}

static void unlist_vacancy(chunk *c) {
    *c->link = c->next;
    if (c->next)
        c->next->link = c->link;
}

static chunk *unused_record(void) {
    if (!chunks.unused_records && (chunks.unused_records = calloc(1, sizeof(chunk)))) {
        chunks.unused_records->earlier = chunks.every_record;
        __atomic_store_n(&chunks.every_record, chunks.unused_records, __ATOMIC_RELEASE);
    }
    return chunks.unused_records;
}

/* Chunks double, so that a later mlockall finds little that is unused. */
static unsigned slots_wanted(unsigned size_class, size_t stride) {
    size_t slots = chunks.slots[size_class], fit = CHUNK_BYTES / stride;
    slots = slots > fit ? fit : slots;
    return slots > CORO_MOST_SLOTS ? CORO_MOST_SLOTS : slots ? (unsigned)slots : 1;
}

static chunk *map_chunk(unsigned size_class, bool on_heap) {
    size_t page = coro_page_size();
    size_t headroom = (size_t)(STAGGER_LINES + 1) * CORO_CACHE_LINE + sizeof(coro) +
                      (coro_process.runtime.forced_unwind ? UNWINDERS_ROOM : 0);
    chunk *c = unused_record();
    if (!c)
        return NULL;
    c->size_class = size_class;
    c->stride = CORO_GUARD_SIZE + (coro_class_size(size_class) + headroom + page - 1) / page * page;
    c->on_heap = on_heap;
    c->mapped_guards = chunks.slots_with_mapped_guards < MOST_MAPPED_GUARDS;
    /* Asking takes three system calls, which a large crowd that has had no lock so far is spared.
     */
    bool asks = !on_heap && (c->mapped_guards || chunks.have_been_locked);
    c->locking = asks ? coro_pages_locking() : CORO_UNLOCKED;
    chunks.have_been_locked |= c->locking != CORO_UNLOCKED;
    c->slots = on_heap || c->locking ? 1 : slots_wanted(size_class, c->stride);
    /* A last page keeps the top stack from sharing a mapping with another chunk's guard region. */
    bool has_lid = c->mapped_guards && !on_heap;
    c->size = c->slots * c->stride + (has_lid ? page : 0);
    char *base = on_heap ? aligned_alloc(page, c->size) : coro_pages_map(c->size, c->locking);
    if (!base)
        return NULL;
    if (has_lid)
        mprotect(base + c->size - page, page, PROT_NONE);

    chunks.unused_records = c->next;
    chunks.slots[size_class] += c->slots;
    chunks.slots_with_mapped_guards += c->mapped_guards ? c->slots : 0;
    c->vacant = all_slots(c);
    c->guarded = 0;
    set_base(c, base);
    list_vacancy(c);
    return c;
}

static bool unmap_chunk(chunk *c) {
    char *base = base_of(c);
    set_base(c, NULL);
    if (c->on_heap) {
        if (mprotect(base, CORO_GUARD_SIZE, PROT_READ | PROT_WRITE) == 0)
            free(base);
    } else if (munmap(base, c->size) != 0) { /* a split would pass vm.max_map_count */
        set_base(c, base);
        return false;
    }
    unlist_vacancy(c);
    chunks.slots[c->size_class] -= c->slots;
    chunks.slots_with_mapped_guards -= c->mapped_guards ? c->slots : 0;
    c->next = chunks.unused_records;
    chunks.unused_records = c;
    return true;
}

/* The kernel reads the signal set before it rejects the request, and a bad address raises no
   signal. Unlike a path, no preloaded wrapper would look at it. */
bool coro_is_unreadable(uintptr_t address) {
    enum { NO_SUCH_REQUEST = -1, KERNEL_SET_SIZE = 8 };
    return syscall(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address & -(uintptr_t)KERNEL_SET_SIZE, NULL,
                   KERNEL_SET_SIZE) != 0 &&
           errno == EFAULT;
}

/* A guard region costs no mapping, so a million fit under vm.max_map_count. qemu-user reports
   success and installs nothing, so the first one is tried out. */
static bool install_guard_region(char *guard) {
    if (chunks.regions == CORO_REGIONS_ARE_IGNORED || coro_under_valgrind() ||
        madvise(guard, CORO_GUARD_SIZE, MADV_GUARD_INSTALL) != 0)
        return false;
    if (chunks.regions == CORO_REGIONS_UNTRIED)
        chunks.regions =
            coro_is_unreadable((uintptr_t)guard) ? CORO_REGIONS_WORK : CORO_REGIONS_ARE_IGNORED;
    return chunks.regions == CORO_REGIONS_WORK;
}

static bool install_guard(const chunk *c, char *guard) {
    if (c->on_heap) /* a leak checker reads the whole block; an overflow writes */
        return mprotect(guard, CORO_GUARD_SIZE, PROT_READ) == 0;
    if (!c->mapped_guards && install_guard_region(guard))
        return true;
    return mprotect(guard, CORO_GUARD_SIZE, PROT_NONE) == 0 ||
           (c->mapped_guards && install_guard_region(guard));
}

static coro_stack *take_slot(chunk *c) {
    unsigned slot = (unsigned)__builtin_ctz(c->vacant);
    uint32_t bit = UINT32_C(1) << slot;
    char *start = base_of(c) + slot * c->stride;
    if (!(c->guarded & bit) && !install_guard(c, start)) {
        if (c->vacant == all_slots(c))
            unmap_chunk(c);
        return NULL;
    }
    c->guarded |= bit;
    c->vacant &= ~bit;
    if (!c->vacant)
        unlist_vacancy(c);

    char *low = start + CORO_GUARD_SIZE;
    size_t lines_down = chunks.stacks_made++ % STAGGER_LINES;
    coro_valgrind_reuse(low, c->stride - CORO_GUARD_SIZE);
    coro_stack *stack = (coro_stack *)(start + c->stride - lines_down * CORO_CACHE_LINE) - 1;
    *stack = (coro_stack){.low = low, .chunk = c, .size_class = (uint8_t)c->size_class};
    c->record_to_end[slot] = (uint16_t)(start + c->stride - (char *)stack);
    c->valgrind_ids[slot] = coro_valgrind_register(low, (char *)stack);
    return stack;
}

static coro_stack *map_stack(unsigned size_class, bool on_heap) {
    int callers_errno = errno;
    chunk *c = on_heap ? NULL : chunks.with_vacancy[size_class];
    if (!c)
        c = map_chunk(size_class, on_heap);
    coro_stack *stack = c ? take_slot(c) : NULL;
    errno = callers_errno;
    return stack;
}

coro_stack *coro_stack_map(unsigned size_class) {
    return map_stack(size_class, false);
}

coro_stack *coro_stack_map_on_heap(unsigned size_class) {
    return chunks.slots_with_mapped_guards < MOST_MAPPED_GUARDS ? map_stack(size_class, true)
                                                                : NULL;
}

bool coro_stack_is_on_heap(const coro_stack *stack) {
    return stack->chunk->on_heap;
}

bool coro_stack_lock(const coro_stack *stack, size_t size) {
    size_t whole = (size_t)((char *)stack - stack->low);
    size = size < coro_class_size(stack->size_class) ? size : whole;
    return coro_pages_lock((char *)stack - size, size + sizeof *stack, stack->chunk->locking);
}

/* One call for each run of neighbours. The guards between them stay. */
static void discard_pages(const chunk *c, uint32_t slots) {
    for (unsigned first = 0, end; first < c->slots; first = end + 1) {
        for (end = first; end < c->slots && slots >> end & 1;)
            end++;
        if (end > first)
            madvise(base_of(c) + first * c->stride + CORO_GUARD_SIZE,
                    (end - first) * c->stride - CORO_GUARD_SIZE, MADV_DONTNEED);
    }
}

void coro_stacks_unmap(coro_stack *const *stacks, size_t count) {
    int callers_errno = errno;
    for (size_t i = 0; i < count;) {
        chunk *c = stacks[i]->chunk;
        uint32_t leaving = 0;
        for (; i < count && stacks[i]->chunk == c; i++) {
            size_t slot = (size_t)(stacks[i]->low - base_of(c)) / c->stride;
            coro_valgrind_deregister(c->valgrind_ids[slot]);
            leaving |= UINT32_C(1) << slot;
        }
        if (!c->vacant)
            list_vacancy(c);
        c->vacant |= leaving;
        if (c->vacant != all_slots(c) || !unmap_chunk(c))
            discard_pages(c, leaving);
    }
    errno = callers_errno;
}

const coro_stack *coro_stack_guarded_at(uintptr_t address) {
    for (chunk *c = __atomic_load_n(&chunks.every_record, __ATOMIC_ACQUIRE); c; c = c->earlier) {
        uintptr_t base = (uintptr_t)base_of(c);
        if (base && address - base < c->slots * c->stride) {
            size_t slot = (address - base) / c->stride;
            if ((address - base) % c->stride >= CORO_GUARD_SIZE || c->vacant >> slot & 1)
                return NULL;
            return (coro_stack *)(base + (slot + 1) * c->stride - c->record_to_end[slot]);
        }
    }
    return NULL;
}

#undef chunks
