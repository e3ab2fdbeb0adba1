/* A lender is used again only if it is, byte for byte, as it was when its thread was new. Any other
   is retired, so destructors run and the next coroutine starts afresh, with no help from us.

   The exceptions are errno, which is cleared; our own thread-locals; and those of glibc's malloc,
   whose cache does no harm to the next coroutine. */
#include "lender.h"

#include <resolv.h>
#include <string.h>

typedef uint64_t chunk __attribute__((vector_size(32), aligned(1), may_alias));

enum { THREAD_LOCALS, DESCRIPTOR, KEYS_USED, RESOLVER, DTV, PARTS };
enum { DTV_ENTRY = 2 * sizeof(void *), MOST_WORDS = 64 };

typedef struct {
    const chunk *live;
    size_t count;
} part;

typedef struct coro_snapshot {
    part spare; /* room for the thread-locals of libraries yet to be loaded: all zeros */
    part parts[PARTS];
    const size_t *late_slot;
    const char *dtv, *const *dtv_now; /* the vector of the thread-locals that dlopen brings */
    _Alignas(sizeof(chunk)) chunk saved[];
} snapshot;

static uint64_t mallocs_words; /* a bit for each word of glibc's thread-locals */
static ptrdiff_t resolver_at;

/* The words are those that a thread's first malloc changes. */
void coro_snapshot_prepare(void) {
    __atomic_store_n(&resolver_at, (char *)&_res - coro_thread_pointer(), __ATOMIC_RELAXED);
    if (__atomic_load_n(&mallocs_words, __ATOMIC_RELAXED))
        return;
    const coro_glibc *glibc = coro_know_glibc();
    const uintptr_t *words = (uintptr_t *)(coro_thread_pointer() + glibc->own_tls.at);
    uintptr_t before[MOST_WORDS];
    size_t count = glibc->own_tls.size / sizeof *words;
    count = count < MOST_WORDS ? count : MOST_WORDS;
    memcpy(before, words, count * sizeof *words);
    glibc->free(glibc->malloc(1));
    uint64_t changed = 0;
    for (size_t i = 0; i < count; i++)
        changed |= (uint64_t)(before[i] != words[i]) << i;
    __atomic_fetch_or(&mallocs_words, changed, __ATOMIC_RELAXED);
}

/* Sanitizers keep much in thread-locals, and change it all the time. */
#ifdef CORO_SANITIZED
enum { REUSES = false };
#else
enum { REUSES = true };
#endif

static int *errno_of(const coro_lender *lender) {
    return (int *)(lender->thread_pointer + coro_know_glibc()->errno_at);
}

static part part_from(const char *start, size_t least_size) {
    return (part){(const chunk *)start, (least_size + sizeof(chunk) - 1) / sizeof(chunk)};
}

static part part_until(const char *end, size_t most_size) {
    size_t count = most_size / sizeof(chunk);
    return (part){(const chunk *)end - count, count};
}

static const char *lower(const void *a, const void *b) {
    return (uintptr_t)a < (uintptr_t)b ? a : b;
}

bool coro_snapshot_take(coro_lender *lender) {
    if (!REUSES)
        return true;
    const coro_glibc *glibc = coro_know_glibc();
    char *base = lender->thread_pointer;
    *errno_of(lender) = 0;
    const char *first = base + glibc->static_tls.at, *in_use = first;
    const char *first_known =
        lower(lower(coro_counterpart(base, coro_here()), base + glibc->first_tls_at),
              coro_counterpart(base, &coro_identity_here));
    while (in_use < first_known && !*in_use)
        in_use++;
    in_use -= (size_t)(in_use - first) % sizeof(chunk);
    /* The vector's length is in the entry before it, and does not count its first entry. */
    const char *const *dtv_now = (void *)(base + glibc->dtv_at), *dtv = *dtv_now;
    size_t dtv_size = (*(const size_t *)(dtv - DTV_ENTRY) + 1) * DTV_ENTRY;
    snapshot head = {
        .spare = part_from(first, (size_t)(in_use - first)),
        .parts = {[THREAD_LOCALS] = part_from(in_use, (size_t)(base - in_use)),
                  [DESCRIPTOR] = part_from(base + glibc->descriptor.at, glibc->descriptor.size),
                  [KEYS_USED] = part_until(base + glibc->after_keys_at, sizeof(chunk)),
                  [RESOLVER] = part_from(base + __atomic_load_n(&resolver_at, __ATOMIC_RELAXED),
                                         offsetof(struct __res_state, nsaddr_list)),
                  [DTV] = part_until(dtv + dtv_size, dtv_size + DTV_ENTRY)},
        .late_slot = glibc->late_slot,
        .dtv = dtv,
        .dtv_now = dtv_now};
    size_t size = sizeof head;
    for (int i = 0; i < PARTS; i++)
        size += head.parts[i].count * sizeof(chunk);
    if (!(lender->snapshot = aligned_alloc(_Alignof(snapshot), size)))
        return false;
    *lender->snapshot = head;
    chunk *saved = lender->snapshot->saved;
    for (int i = 0; i < PARTS; saved += head.parts[i++].count)
        memcpy(saved, head.parts[i].live, head.parts[i].count * sizeof(chunk));
    return true;
}

/* This is a large part of what a short coroutine costs, and memcmp would make it much larger. */
CORO_INLINE bool compare(const snapshot *s) {
    chunk changes = {0};
    const chunk *saved = s->saved;
    bool has_late_tls = __atomic_load_n(&s->late_slot[0], __ATOMIC_ACQUIRE) ||
                        __atomic_load_n(&s->late_slot[1], __ATOMIC_RELAXED);
    size_t spare = has_late_tls ? s->spare.count : 0;
#pragma GCC unroll 8
    for (int i = 0; i < PARTS; i++)
        for (size_t at = 0; at < s->parts[i].count && (i != DTV || has_late_tls); at++)
            changes |= s->parts[i].live[at] ^ *saved++;
    const chunk *live = s->spare.live;
    for (; spare >= 4; spare -= 4, live += 4)
        changes |= (live[0] | live[1]) | (live[2] | live[3]);
    while (spare)
        changes |= live[--spare];
    return changes[0] | changes[1] | changes[2] | changes[3];
}

__attribute__((target("avx2"))) static bool compare_with_avx2(const snapshot *s) {
    return compare(s);
}

static inline bool differs(const snapshot *s) {
    return __builtin_cpu_supports("avx2") ? compare_with_avx2(s) : compare(s);
}

static void excuse(snapshot *s, const char *live, size_t size) {
    memcpy((char *)s->saved + (live - (const char *)s->parts[THREAD_LOCALS].live), live, size);
}

__attribute__((noinline)) static bool differs_without_excuse(coro_lender *lender) {
    snapshot *s = lender->snapshot;
    char *base = lender->thread_pointer, *words = base + coro_know_glibc()->own_tls.at;
    *errno_of(lender) = 0;
    excuse(s, coro_counterpart(base, coro_here()), sizeof(coro_thread));
    excuse(s, coro_counterpart(base, &coro_identity_here), sizeof(coro_identity));
    for (uint64_t left = __atomic_load_n(&mallocs_words, __ATOMIC_RELAXED); left; left &= left - 1)
        excuse(s, words + sizeof(void *) * (size_t)__builtin_ctzll(left), sizeof(void *));
    return differs(s);
}

bool coro_snapshot_differs(coro_lender *lender) {
    /* A vector that has been replaced has been freed, and must not be read. */
    if (!REUSES || lender->spoiled || *lender->snapshot->dtv_now != lender->snapshot->dtv)
        return true;
    return CORO_UNLIKELY(differs(lender->snapshot)) && differs_without_excuse(lender);
}
