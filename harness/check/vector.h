/* Growing arrays of values, for what is too numerous to be a LIST of pointers. */
#ifndef VECTOR_H
#define VECTOR_H

#include "util/text.h"

#include <stdint.h>
#include <stdlib.h>

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ITEM_SIZE(v) sizeof(__typeof__(*(v).items))

#define VECTOR_RESERVE(v, wanted)                                                                  \
    ((wanted) <= (v).capacity                                                                      \
         ? (void)0                                                                                 \
         : (void)((v).capacity = (wanted) + (wanted) / 2 + 8,                                      \
                  (v).items = allocated(reallocarray((v).items, (v).capacity, ITEM_SIZE(v)))))

/* Adds an item with that initialiser, and returns its address until the next is added. */
#define VECTOR_ADD(v, ...)                                                                         \
    __extension__({                                                                                \
        __typeof__(*(v).items) vector_item = {__VA_ARGS__};                                        \
        VECTOR_RESERVE(v, (v).count + 1);                                                          \
        (v).items[(v).count] = vector_item;                                                        \
        &(v).items[(v).count++];                                                                   \
    })

#define VECTOR_FOR_EACH(item, v)                                                                   \
    for (__typeof__(*(v).items) *item = (v).items; item && item < (v).items + (v).count; item++)

/* The rest is for items whose first member is a uint64_t address. */

static inline int compare_addresses(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static inline size_t count_up_to(const void *items, size_t count, size_t size, uint64_t address) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const uint64_t *)(const void *)((const char *)items + middle * size) <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define VECTOR_SORT(v)                                                                             \
    ((v).count ? qsort((v).items, (v).count, ITEM_SIZE(v), compare_addresses) : (void)0)

/* How many of the sorted items lie at or below the address. */
#define VECTOR_RANK(v, address) count_up_to((v).items, (v).count, ITEM_SIZE(v), address)

/* The last of those, or NULL. */
#define VECTOR_FLOOR(v, address)                                                                   \
    __extension__({                                                                                \
        size_t vector_rank = VECTOR_RANK(v, address);                                              \
        vector_rank ? &(v).items[vector_rank - 1] : NULL;                                          \
    })

#endif
