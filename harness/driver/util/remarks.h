/* Names, such as backends', collected under what there is to say of them. */
#ifndef REMARKS_H
#define REMARKS_H

#include "text.h"

typedef struct {
    const char *text;
    words names;
} remark;

typedef LIST(remark) remarks;

void add_remark(remarks *all, const char *text, const char *name);

/* Adds "On a and b: text." for each. */
void list_remarks(words *sentences, remarks all);

#endif
