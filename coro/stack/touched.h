/* Which pages of a stack have been touched. `low` is the start of a page. The page that holds the
   byte below `top` is left alone, and always counts as touched. Both leave errno alone. */
#ifndef CORO_TOUCHED_H
#define CORO_TOUCHED_H

#include "pages.h"

/* Makes them all untouched. What they held is lost. */
void coro_pages_clean(char *low, const char *top);

/* The lowest that has been touched since, or NULL if the system will not say. */
char *coro_lowest_touched_page(char *low, const char *top);

#endif
