#include "pages.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

size_t coro_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static char *map(size_t size) {
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* No call tells, so one page is tried: the kernel refuses to discard a locked one. */
coro_locking coro_pages_locking(void) {
    size_t page = coro_page_size();
    char *trial = map(page);
    if (!trial)
        return CORO_UNLOCKED;
    coro_locking locking = CORO_UNLOCKED;
    if (madvise(trial, page, MADV_DONTNEED) != 0 && errno == EINVAL)
        locking = coro_pages_resident(trial, page) ? CORO_LOCKED : CORO_LOCKED_ON_FAULT;
    munmap(trial, page);
    return locking;
}

/* A mapping that grows keeps its flags, so a large one need never count against RLIMIT_MEMLOCK. */
static char *map_unlocked(size_t size) {
    size_t page = coro_page_size();
    char *seed = map(page);
    if (!seed)
        return NULL;
    munlock(seed, page);
    madvise(seed, page, MADV_DONTNEED);
    char *start = mremap(seed, page, size, MREMAP_MAYMOVE);
    if (start != MAP_FAILED)
        return start;
    munmap(seed, page);
    return NULL;
}

/* A huge page would make ten untouched stacks resident. Failure means there are none. */
void coro_pages_keep_small(char *start, const char *end) {
    int callers_errno = errno;
    madvise(start, (size_t)(end - start), MADV_NOHUGEPAGE);
    errno = callers_errno;
}

char *coro_pages_map(size_t size, coro_locking locking) {
    char *start = locking ? map_unlocked(size) : map(size);
    if (start)
        coro_pages_keep_small(start, start + size);
    return start;
}

bool coro_pages_lock(const char *start, size_t size, coro_locking locking) {
    enum { ON_FAULT = 1 }; /* older C libraries lack mlock2 */
    return !locking ||
           syscall(SYS_mlock2, start, size, locking == CORO_LOCKED_ON_FAULT ? ON_FAULT : 0) == 0;
}

size_t coro_pages_resident(char *start, size_t size) {
    unsigned char in_core[256];
    size_t page = coro_page_size(), left = (size + page - 1) / page, resident = 0;
    int callers_errno = errno;
    for (size_t pages; left; left -= pages, start += pages * page) {
        pages = left < sizeof in_core ? left : sizeof in_core;
        bool known = mincore(start, pages * page, in_core) == 0;
        for (size_t i = 0; i < pages; i++)
            resident += !known || in_core[i] & 1;
    }
    errno = callers_errno;
    return resident * page;
}

size_t coro_pages_faulted(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)(usage.ru_minflt + usage.ru_majflt) * coro_page_size();
}
