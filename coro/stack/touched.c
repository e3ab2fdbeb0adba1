/* A page that has been discarded comes back only when it is touched, so the page tables tell. A
   locked stack must keep its pages, so those are painted instead. */
#include "touched.h"
#include "../tools/sanitizers.h"
#include "../tools/valgrind.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define PAINT ((uintptr_t)UINT64_C(0xc07057acc07057ac))

enum { PAGES_AT_ONCE = 32 }; /* few, since the stack in question may be the caller's */

static char *page_below(const char *top) {
    return (char *)(((uintptr_t)top - 1) & -coro_page_size());
}

/* POSIX has it refuse locked pages. To anonymous ones it does nothing. */
static bool is_locked(char *page) {
    return syscall(SYS_msync, page, 1, MS_INVALIDATE) != 0 && errno == EBUSY;
}

CORO_UNSANITIZED void coro_pages_clean(char *low, const char *top) {
    int callers_errno = errno;
    size_t size = (size_t)(page_below(top) - low);
    if (madvise(low, size, MADV_DONTNEED) != 0) {
        if (coro_pages_resident(low, size) == size) {
            coro_valgrind_reuse(low, size);
            for (size_t i = 0; i < size / sizeof PAINT; i++)
                ((volatile uintptr_t *)low)[i] = PAINT;
        } else {                             /* locked on fault, so painting would lock it all */
            syscall(SYS_munlock, low, size); /* sanitizers replace the function with nothing */
            madvise(low, size, MADV_DONTNEED);
            coro_pages_lock(low, size, CORO_LOCKED_ON_FAULT);
        }
    }
    errno = callers_errno;
}

/* Each of these gives the first page that is in use, `end` if none is, or NULL. */

static char *first_in_page_tables(char *low, char *end) {
    enum { SWAPPED_BIT = 62 }; /* and the one above it means present */
    int pagemap = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (pagemap < 0)
        return NULL;
    size_t page = coro_page_size();
    uint64_t entries[PAGES_AT_ONCE];
    for (size_t i = 0; low < end; low += page, i = (i + 1) % PAGES_AT_ONCE) {
        off_t offset = (off_t)((uintptr_t)low / page * sizeof *entries);
        if (!i && pread(pagemap, entries, sizeof entries, offset) != sizeof entries) {
            low = NULL;
            break;
        }
        if (entries[i] >> SWAPPED_BIT)
            break;
    }
    close(pagemap);
    return low;
}

/* A process that has changed its user may not open its own pagemap. mincore misses what is in swap.
 */
static char *first_resident(char *low, const char *end) {
    while (low < end && !coro_pages_resident(low, 1))
        low += coro_page_size();
    struct sysinfo system;
    return sysinfo(&system) == 0 && system.freeswap == system.totalswap ? low : NULL;
}

CORO_UNSANITIZED static bool is_filled(const char *page, uintptr_t word) {
    const volatile uintptr_t *words = (const volatile uintptr_t *)page;
    for (size_t i = coro_page_size() / sizeof word; i--;)
        if (words[i] != word)
            return false;
    return true;
}

/* mlockall after the cleaning brings in every page, filled with zeros. */
static char *first_written(char *low, const char *end) {
    coro_valgrind_look_away(); /* these frames are dead */
    bool is_painted = is_filled(low, PAINT);
    if (is_painted || is_locked(low))
        while (low < end && is_filled(low, is_painted ? PAINT : 0))
            low += coro_page_size();
    coro_valgrind_look_again();
    return low;
}

char *coro_lowest_touched_page(char *low, const char *top) {
    int callers_errno = errno, cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    char *end = page_below(top), *first = first_in_page_tables(low, end);
    if (!first)
        first = first_resident(low, end);
    if (first && first == low)
        first = first_written(low, end);
    pthread_setcancelstate(cancellation, NULL);
    errno = callers_errno;
    return first;
}
