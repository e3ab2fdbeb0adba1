/* Strings, files as strings, and giving up. */
#ifndef TEXT_H
#define TEXT_H

#include "list.h"

#include <stdbool.h>

/* The exit statuses of `corobench`. */
enum { EXIT_REGRESSION = 1, EXIT_ERROR = 2 };

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *pattern, ...);
/* Exits with that status, unless stdout could not be written. */
__attribute__((noreturn)) void finish(int status);
__attribute__((returns_nonnull)) void *allocated(void *memory);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *pattern, ...);

bool same(const char *a, const char *b); /* false if either is NULL */
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* Keeps empty pieces between separators, but not one after the last. */
words split(const char *text, char separator);
const char *join(words pieces, const char *separator);
/* "a", "a and b", "a, b and c". */
const char *join_in_prose(words pieces);
bool contains(words list, const char *wanted);
void add_once(words *list, const char *word);

/* Replaces each byte that is not valid UTF-8, as in some files' names, with `?`. */
const char *as_utf8(const char *bytes);

/* What follows the last slash. */
const char *file_name(const char *path);
/* What comes before it: "." if there is none. */
const char *folder_of(const char *path);
/* With a slash in it, so that neither exec nor the loader searches for it. */
const char *explicit_path(const char *path);
/* The names in a folder that do not start with a dot, sorted. None if it cannot be read. */
words files_in(const char *folder);
/* NULL, with errno set, if it cannot be read. */
char *read_file(const char *path);
/* What follows `key` on the first line that starts with it, trimmed; NULL if none or empty. */
const char *value_after(const char *text, const char *key);

/* 1,234,567 */
const char *with_commas(long long whole);
/* Three significant digits, with thousands separated: 1.42, 61.3, 37,200. */
const char *figure(double value);
/* Exact below 10,000: "4,490 B", "12,300 B". */
const char *figure_in_bytes(double bytes);

#endif
