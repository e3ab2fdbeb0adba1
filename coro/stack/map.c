#include "map.h"
#include "../coro.h"
#include "../tools/valgrind.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif

enum {
    MOST_SLOTS = 32,
    CHUNK_BYTES = 8 << 20,
    /* Tops at one page offset would fight over a few cache sets. The rest of the top page is left
       for the first frames, so a shallow coroutine touches one page. */
    STAGGER_LINES = 40,
};

typedef struct coro_chunk {
    char *base; /* NULL while the record is unused */
    size_t stride;
    unsigned slots, size_class;
    uint32_t vacant, guarded;   /* a bit per slot */
    struct coro_chunk *next;    /* among those with a vacant slot, or among the unused records */
    struct coro_chunk **link;   /* what points here, among those with a vacant slot */
    struct coro_chunk *earlier; /* in every_record */
} chunk;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static chunk *with_vacancy[CORO_SIZE_CLASSES];
static chunk *unused_records;
static chunk *every_record; /* only grows, so that a signal handler can walk it */
static unsigned stacks_made;

/* The program's own fork handlers may run between these two, and may make and free coroutines. */
static void before_fork(void) {
    pthread_mutex_lock(&lock);
    coro_here()->forking = true;
}

static void after_fork(void) {
    coro_here()->forking = false;
    pthread_mutex_unlock(&lock);
}

static void hold_lock_across_fork(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

void coro_stacks_lock(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_lock_across_fork);
    if (!coro_here()->forking)
        pthread_mutex_lock(&lock);
}

void coro_stacks_unlock(void) {
    if (!coro_here()->forking)
        pthread_mutex_unlock(&lock);
}

static uint32_t all_slots(const chunk *c) {
    return UINT32_MAX >> (MOST_SLOTS - c->slots);
}

static void list_vacancy(chunk *c) {
    c->link = &with_vacancy[c->size_class];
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

static bool have_unused_record(void) {
    if (unused_records)
        return true;
    chunk *c = calloc(1, sizeof *c);
    if (!c)
        return false;
    c->earlier = every_record;
    __atomic_store_n(&every_record, c, __ATOMIC_RELEASE);
    unused_records = c;
    return true;
}

static chunk *map_chunk(unsigned size_class) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = coro_class_size(size_class);
    size_t headroom = (size_t)(STAGGER_LINES + 1) * CORO_CACHE_LINE + sizeof(coro);
    size_t stride = CORO_GUARD_SIZE + (size + headroom + page - 1) / page * page;
    size_t slots = CHUNK_BYTES / stride;
    slots = slots > MOST_SLOTS ? MOST_SLOTS : slots ? slots : 1;
    if (!have_unused_record())
        return NULL;
    char *base = mmap(NULL, slots * stride, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    /* A huge page would make ten untouched stacks resident. Failure means there are none. */
    madvise(base, slots * stride, MADV_NOHUGEPAGE);

    chunk *c = unused_records;
    unused_records = c->next;
    c->stride = stride;
    c->slots = (unsigned)slots;
    c->size_class = size_class;
    c->vacant = all_slots(c);
    c->guarded = 0;
    __atomic_store_n(&c->base, base, __ATOMIC_RELEASE);
    list_vacancy(c);
    return c;
}

static bool unmap_chunk(chunk *c) {
    char *base = c->base;
    __atomic_store_n(&c->base, NULL, __ATOMIC_RELEASE);
    if (munmap(base, c->slots * c->stride) != 0) { /* a split would pass vm.max_map_count */
        __atomic_store_n(&c->base, base, __ATOMIC_RELEASE);
        return false;
    }
    unlist_vacancy(c);
    c->next = unused_records;
    unused_records = c;
    return true;
}

/* Asks the kernel to read the address as a path, which faults without a signal. */
static bool faults(const char *address) {
    return access(address, F_OK) != 0 && errno == EFAULT;
}

/* A guard region costs no mapping, so a million fit under vm.max_map_count. qemu-user reports
   success and installs nothing, so the first one is tried out. */
static bool install_guard(char *guard) {
    static enum { UNTRIED, WORK, ARE_IGNORED } regions;
    if (regions != ARE_IGNORED && !coro_under_valgrind() &&
        madvise(guard, CORO_GUARD_SIZE, MADV_GUARD_INSTALL) == 0) {
        if (regions == UNTRIED)
            regions = faults(guard) ? WORK : ARE_IGNORED;
        if (regions == WORK)
            return true;
    }
    return mprotect(guard, CORO_GUARD_SIZE, PROT_NONE) == 0;
}

static char *take_slot(chunk *c) {
    unsigned slot = (unsigned)__builtin_ctz(c->vacant);
    uint32_t bit = UINT32_C(1) << slot;
    char *start = c->base + slot * c->stride;
    if (!(c->guarded & bit) && !install_guard(start))
        return NULL;
    c->guarded |= bit;
    c->vacant &= ~bit;
    if (!c->vacant)
        unlist_vacancy(c);
    return start;
}

__attribute__((noinline)) coro_stack *coro_stack_map(unsigned size_class) {
    int callers_errno = errno;
    coro_stacks_lock();
    chunk *c = with_vacancy[size_class] ? with_vacancy[size_class] : map_chunk(size_class);
    char *start = c ? take_slot(c) : NULL;
    size_t lines_down = stacks_made++ % STAGGER_LINES;
    coro_stacks_unlock();
    errno = callers_errno;
    if (!start)
        return NULL;

    coro_valgrind_reuse(start + CORO_GUARD_SIZE, c->stride - CORO_GUARD_SIZE);
    coro_stack *stack = (coro_stack *)(start + c->stride - lines_down * CORO_CACHE_LINE) - 1;
    *stack = (coro_stack){.low = start + CORO_GUARD_SIZE, .chunk = c, .size_class = size_class};
    stack->valgrind_id = coro_valgrind_register(stack->low, (char *)stack);
    return stack;
}

/* One call for each run of neighbours. The guards between them stay. */
static void discard_pages(const chunk *c, uint32_t slots) {
    for (unsigned first = 0, end; first < c->slots; first = end + 1) {
        for (end = first; end < c->slots && slots >> end & 1;)
            end++;
        if (end > first)
            madvise(c->base + first * c->stride + CORO_GUARD_SIZE,
                    (end - first) * c->stride - CORO_GUARD_SIZE, MADV_DONTNEED);
    }
}

__attribute__((noinline)) void coro_stacks_unmap(coro_stack *const *stacks, size_t count) {
    int callers_errno = errno;
    coro_stacks_lock();
    for (size_t i = 0; i < count;) {
        chunk *c = stacks[i]->chunk;
        uint32_t leaving = 0;
        for (; i < count && stacks[i]->chunk == c; i++) {
            coro_valgrind_deregister(stacks[i]->valgrind_id);
            leaving |= UINT32_C(1) << (size_t)(stacks[i]->low - c->base) / c->stride;
        }
        if (!c->vacant)
            list_vacancy(c);
        c->vacant |= leaving;
        if (c->vacant != all_slots(c) || !unmap_chunk(c))
            discard_pages(c, leaving);
    }
    coro_stacks_unlock();
    errno = callers_errno;
}

bool coro_stack_guard_contains(uintptr_t address) {
    for (chunk *c = __atomic_load_n(&every_record, __ATOMIC_ACQUIRE); c; c = c->earlier) {
        uintptr_t base = (uintptr_t)__atomic_load_n(&c->base, __ATOMIC_ACQUIRE);
        if (base && address - base < c->slots * c->stride)
            return (address - base) % c->stride < CORO_GUARD_SIZE;
    }
    return false;
}
