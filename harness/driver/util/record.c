#include "record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void add_field(record *to, const char *key, const char *value) {
    LIST_ADD(to->keys, key);
    LIST_ADD(to->values, value);
}

static const char *unescaped(const char *value) {
    char *text = format("%s", value), *to = text;
    for (; *value; value++) {
        bool escaped = *value == '\\' && (value[1] == 'n' || value[1] == '\\');
        value += escaped;
        *to++ = (char)(escaped && *value == 'n' ? '\n' : *value);
    }
    *to = '\0';
    return text;
}

static void read_line(record *to, const char *line) {
    size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    if (length && line[length] == '=')
        add_field(to, format("%.*s", (int)length, line), unescaped(line + length + 1));
}

records read_records(const char *text) {
    records all = {0};
    record next = {0};
    words lines = split(text, '\n');
    LIST_ADD(lines, "");
    LIST_FOR_EACH (line, lines) {
        read_line(&next, line);
        if (!*line && next.keys.count) {
            LIST_ADD(all, NEW(record, next.keys, next.values));
            next = (record){0};
        }
    }
    return all;
}

record *read_record(const char *text) {
    record *whole = NEW(record, .keys = {0});
    words lines = split(text, '\n');
    LIST_FOR_EACH (line, lines)
        read_line(whole, line);
    return whole;
}

record *find_record(records all, const char *key, const char *value) {
    LIST_FOR_EACH (one, all)
        if (value ? same(field(one, key), value) : field(one, key) != NULL)
            return one;
    return NULL;
}

const char *field_or(const record *from, const char *key, const char *otherwise) {
    for (size_t i = from ? from->keys.count : 0; i-- > 0;)
        if (same(from->keys.items[i], key))
            return from->values.items[i] && *from->values.items[i] ? from->values.items[i]
                                                                   : otherwise;
    return otherwise;
}

const char *field(const record *from, const char *key) {
    return field_or(from, key, NULL);
}

bool field_is_set(const record *from, const char *key) {
    return same(field(from, key), "yes");
}

words field_words(const record *from, const char *key) {
    return split(field(from, key), ' ');
}

double field_number(const record *from, const char *key, double otherwise) {
    const char *text = field_or(from, key, "");
    char *end;
    double number = strtod(text, &end);
    return *text && !*end && isfinite(number) && number >= 0 ? number : otherwise;
}
