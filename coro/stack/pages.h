/* Pages from the kernel: mapping them, locking them, and counting those that are resident. */
#ifndef CORO_PAGES_H
#define CORO_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* What mlockall has asked of new mappings. */
typedef enum { CORO_UNLOCKED, CORO_LOCKED, CORO_LOCKED_ON_FAULT } coro_locking;

size_t coro_page_size(void);
coro_locking coro_pages_locking(void);

/* Memory for stacks, or NULL. It starts unlocked, whatever the program has asked. */
char *coro_pages_map(size_t size, coro_locking locking);
void coro_pages_keep_small(char *start, const char *end);
bool coro_pages_lock(const char *start, size_t size, coro_locking locking);

/* In bytes. `start` is the start of a page. */
size_t coro_pages_resident(char *start, size_t size);

/* The bytes that the process has ever faulted in, which bounds what any stack has gained. */
size_t coro_pages_faulted(void);
/* Counting them is a system call. It can wait while too little time has passed for many faults. */
enum { CORO_LEAST_TICKS_PER_KIB = 64 };

#endif
