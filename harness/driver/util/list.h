/* Growing lists of pointers. The driver is short-lived, so what it allocates lasts until exit. */
#ifndef LIST_H
#define LIST_H

#include <stddef.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type **items;                                                                              \
        size_t count;                                                                              \
    }

/* Adds the item and returns it. */
#define LIST_ADD(list, item)                                                                       \
    __extension__({                                                                                \
        __typeof__(*(list).items) list_item = (item);                                              \
        __typeof__(list) *list_grown = &(list);                                                    \
        list_grown->items = list_make_room(list_grown->items, list_grown->count);                  \
        list_grown->items[list_grown->count++] = list_item;                                        \
    })

#define LIST_ADD_ALL(list, others)                                                                 \
    do {                                                                                           \
        __typeof__(others) list_others = (others);                                                 \
        LIST_FOR_EACH (list_other, list_others)                                                    \
            LIST_ADD(list, list_other);                                                            \
    } while (0)

/* Declares `item`, a pointer, for the statement that follows. */
#define LIST_FOR_EACH(item, list)                                                                  \
    for (__typeof__(**(list).items) *item, **item##_at = (list).items;                             \
         item##_at && item##_at < (list).items + (list).count && (item = *item##_at, 1);           \
         item##_at++)

/* A copy on the heap of a compound literal: NEW(cell, .name = "x"). */
#define NEW(type, ...) ((type *)copy_of(&(type){__VA_ARGS__}, sizeof(type)))

typedef LIST(const char) words;

#define WORDS(...)                                                                                 \
    words_of((const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))
words words_of(const char *const *items, size_t count);

void *list_make_room(void *items, size_t count);
void *copy_of(const void *original, size_t size);

#endif
