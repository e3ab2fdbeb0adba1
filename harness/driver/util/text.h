/* Strings, files as strings, and giving up. */
#ifndef TEXT_H
#define TEXT_H

#include "list.h"

#include <stdbool.h>

/* The exit statuses of `corobench`. */
enum { EXIT_REGRESSION = 1, EXIT_ERROR = 2 };

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *pattern, ...);
__attribute__((returns_nonnull)) void *allocated(void *memory);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *pattern, ...);

bool same(const char *a, const char *b); /* false if either is NULL */
bool starts_with(const char *text, const char *prefix);

/* Keeps empty pieces between separators, but not one after the last. */
words split(const char *text, char separator);
const char *join(words pieces, const char *separator);
/* "a", "a and b", "a, b and c". */
const char *join_in_prose(words pieces);
bool contains(words list, const char *wanted);

/* A file's name need not be UTF-8, and what we write must be: other bytes become `?`. */
const char *as_utf8(const char *bytes);

/* NULL, with errno set, if it cannot be read. */
char *read_file(const char *path);
/* What follows `key` on the first line that starts with it, trimmed; NULL if none or empty. */
const char *value_after(const char *text, const char *key);

/* Three significant digits, with thousands separated: 1.42, 61.3, 37,200. */
const char *figure(double value);
const char *figure_in_bytes(double bytes);

#endif
