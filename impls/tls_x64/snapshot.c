/* A lender is used again only if it is, byte for byte, as it was when its thread was new. Any other
   is retired, so destructors run and the next coroutine starts afresh, with no help from us.

   The exceptions are errno, which is cleared; our own thread-locals; and those of glibc's malloc,
   whose cache does no harm to the next coroutine. */
#include "lender.h"

#include <resolv.h>
#include <string.h>

enum { STATIC_TLS, DESCRIPTOR, DTV_POINTER, RESOLVER, DTV, PARTS };
enum { DTV_ENTRY = 2 * sizeof(void *), MOST_WORDS = 64 };

typedef struct coro_snapshot {
    struct {
        const char *live;
        size_t size;
    } parts[PARTS];
    int *error;
    _Alignas(CORO_CACHE_LINE) char saved[];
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

static size_t in_whole_lines(size_t size) {
    return (size + CORO_CACHE_LINE - 1) & -(size_t)CORO_CACHE_LINE;
}

bool coro_snapshot_take(coro_lender *lender) {
    if (!REUSES)
        return true;
    const coro_glibc *glibc = coro_know_glibc();
    char *base = lender->thread_pointer;
    /* The vector of thread-locals that dlopen brought has its length in the entry before it. */
    const char *dtv = *(char **)(base + glibc->dtv_at) - DTV_ENTRY;
    snapshot head = {.parts = {[STATIC_TLS] = {base + glibc->static_tls.at, glibc->static_tls.size},
                               [DESCRIPTOR] = {base + glibc->descriptor.at, glibc->descriptor.size},
                               [DTV_POINTER] = {base + glibc->dtv_at, sizeof(void *)},
                               [RESOLVER] = {base + __atomic_load_n(&resolver_at, __ATOMIC_RELAXED),
                                             offsetof(struct __res_state, nsaddr_list)},
                               [DTV] = {dtv, (*(const size_t *)dtv + 2) * DTV_ENTRY}},
                     .error = (int *)(base + glibc->errno_at)};
    size_t size = sizeof head;
    for (int i = 0; i < PARTS; i++)
        size += in_whole_lines(head.parts[i].size);
    if (!(lender->snapshot = aligned_alloc(CORO_CACHE_LINE, size)))
        return false;
    *lender->snapshot = head;
    *head.error = 0;
    char *saved = lender->snapshot->saved;
    for (int i = 0; i < PARTS; saved += in_whole_lines(head.parts[i++].size))
        memcpy(saved, head.parts[i].live, head.parts[i].size);
    return true;
}

/* In order, since the vector may have been freed if the pointer to it has changed. */
static inline bool differs(const snapshot *s) {
    const char *saved = s->saved;
    for (int i = 0; i < PARTS; saved += in_whole_lines(s->parts[i++].size))
        if (memcmp(saved, s->parts[i].live, s->parts[i].size) != 0)
            return true;
    return false;
}

static void excuse(snapshot *s, const char *live, size_t size) {
    memcpy(s->saved + (live - s->parts[STATIC_TLS].live), live, size);
}

__attribute__((noinline)) static bool differs_without_excuse(coro_lender *lender) {
    snapshot *s = lender->snapshot;
    char *base = lender->thread_pointer, *words = base + coro_know_glibc()->own_tls.at;
    *s->error = 0;
    excuse(s, coro_counterpart(base, coro_here()), sizeof(coro_thread));
    excuse(s, coro_counterpart(base, &coro_identity_here), sizeof(coro_identity));
    for (uint64_t left = __atomic_load_n(&mallocs_words, __ATOMIC_RELAXED); left; left &= left - 1)
        excuse(s, words + sizeof(void *) * (size_t)__builtin_ctzll(left), sizeof(void *));
    return differs(s);
}

bool coro_snapshot_differs(coro_lender *lender) {
    return !REUSES || lender->spoiled ||
           (CORO_UNLIKELY(differs(lender->snapshot)) && differs_without_excuse(lender));
}
