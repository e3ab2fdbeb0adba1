/* boost-raw's stacks, laid out with the same care as those of our own pool. */
#include "boost_raw.h"

#ifdef HAVE_BOOST
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACKS_PER_CHUNK = 64, CACHE_LINE = 64, STAGGER_LINES = 48 };

raw_stack *free_raw_stacks;

/* A huge page would make the whole of every stack resident. */
static char *map_small_pages(size_t size) {
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        job_cannot_make(errno);
    madvise(start, size, MADV_NOHUGEPAGE);
    return start;
}

/* Stacks lie an odd number of pages apart, and their tops at different places in a page, so that
   they do not compete for a few sets of the TLB or the caches. */
raw_stack *new_raw_stack(size_t size) {
    static char *unused;
    static size_t left, made;
    size_t page = (size_t)getpagesize(), stride = (((size + page - 1) / page + 1) | 1) * page;
    if (left < stride) {
        left = size > RAW_STACK_SIZE ? stride : STACKS_PER_CHUNK * stride;
        unused = map_small_pages(left);
    }
    unused += stride;
    left -= stride;
    return (raw_stack *)(void *)(unused - made++ % STAGGER_LINES * CACHE_LINE) - 1;
}
#endif
