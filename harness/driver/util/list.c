#include "list.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* The capacity is the next power of two, so it need not be stored. */
void *list_make_room(void *items, size_t count) {
    if (count & (count - 1))
        return items;
    return allocated(realloc(items, (count ? 2 * count : 1) * sizeof(void *)));
}

words words_of(const char *const *items, size_t count) {
    words list = {0};
    for (size_t i = 0; i < count; i++)
        LIST_ADD(list, items[i]);
    return list;
}

void *copy_of(const void *original, size_t size) {
    return memcpy(allocated(malloc(size)), original, size);
}
