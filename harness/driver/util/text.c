#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fputs("corobench: ", stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_ERROR);
}

void finish(int status) {
    if (fflush(stdout) != 0)
        die("cannot write to standard output: %s", strerror(errno));
    if (ferror(stdout))
        die("cannot write to standard output");
    exit(status);
}

void *allocated(void *memory) {
    if (!memory)
        die("out of memory");
    return memory;
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text;
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && same(text + strlen(text) - strlen(suffix), suffix);
}

words split(const char *text, char separator) {
    words pieces = {0};
    while (text && *text) {
        const char *end = strchrnul(text, separator);
        LIST_ADD(pieces, allocated(strndup(text, (size_t)(end - text))));
        text = *end ? end + 1 : end;
    }
    return pieces;
}

const char *join(words pieces, const char *separator) {
    char *text = NULL;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    for (size_t i = 0; i < pieces.count; i++)
        fprintf(stream, "%s%s", i ? separator : "", pieces.items[i]);
    fclose(stream);
    return allocated(text);
}

const char *join_in_prose(words pieces) {
    if (pieces.count < 2)
        return join(pieces, "");
    const char *last = pieces.items[--pieces.count];
    return format("%s and %s", join(pieces, ", "), last);
}

bool contains(words list, const char *wanted) {
    LIST_FOR_EACH (word, list)
        if (same(word, wanted))
            return true;
    return false;
}

void add_once(words *list, const char *word) {
    if (!contains(*list, word))
        LIST_ADD(*list, word);
}

const char *as_utf8(const char *bytes) {
    static iconv_t checker;
    if (!checker)
        checker = iconv_open("WCHAR_T", "UTF-8");
    char *text = format("%s", bytes), *unread = text;
    for (size_t left = strlen(text); left;) {
        char decoded[256], *to = decoded;
        size_t room = sizeof decoded;
        if (iconv(checker, &unread, &left, &to, &room) == (size_t)-1 && errno != E2BIG)
            *unread = '?';
    }
    return text;
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *folder_of(const char *path) {
    int length = (int)(file_name(path) - path);
    return length ? format("%.*s", length > 1 ? length - 1 : 1, path) : ".";
}

const char *explicit_path(const char *path) {
    return strchr(path, '/') ? path : format("./%s", path);
}

words files_in(const char *folder) {
    struct dirent **entries;
    words names = {0};
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++)
        if (entries[i]->d_name[0] != '.')
            LIST_ADD(names, entries[i]->d_name);
    return names;
}

char *read_file(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    bool empty = getdelim(&text, &capacity, '\0', file) < 0;
    fclose(file);
    if (!empty)
        return text;
    free(text);
    return format("%s", "");
}

const char *value_after(const char *text, const char *key) {
    while (text && *text) {
        const char *end = strchrnul(text, '\n');
        if (starts_with(text, key)) {
            const char *start = text + strlen(key);
            start += strspn(start, " \t");
            while (end > start && end[-1] == ' ')
                end--;
            return start < end ? format("%.*s", (int)(end - start), start) : NULL;
        }
        text = *end ? end + 1 : end;
    }
    return NULL;
}

const char *with_commas(long long whole) {
    if (whole < 1000)
        return format("%lld", whole);
    return format("%s,%03lld", with_commas(whole / 1000), whole % 1000);
}

const char *figure(double value) {
    if (value > 0 && value < 0.095)
        return format("%.*f", 1 - (int)floor(log10(value)), value);
    if (value < 99.95)
        return format("%.*f", value < 9.995 ? 2 : 1, value);
    double step = pow(10, floor(log10(fmax(value, 100))) - 2);
    return with_commas(llround(round(value / step) * step));
}

const char *figure_in_bytes(double bytes) {
    return format("%s B", bytes < 10000 ? with_commas(llround(bytes)) : figure(bytes));
}
