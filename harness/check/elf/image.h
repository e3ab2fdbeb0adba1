/* An x86-64 executable or shared object, as libelf reads it. Addresses are the file's own. */
#ifndef IMAGE_H
#define IMAGE_H

#include "vector.h"

#include <libelf.h>

typedef enum { CODE, STUBS, DATA, CONSTRUCTORS, OFFSET_TABLE, UNWIND_TABLE, NOTES } section_kind;

typedef struct {
    uint64_t start, size;
    const uint8_t *bytes;
    Elf_Data *data;
    section_kind kind;
} section;

typedef struct {
    uint64_t address, size;
    const char *name;
    bool is_exported;
} symbol;

/* A word that the loader fills in. */
typedef struct {
    uint64_t slot;
    uint64_t target;    /* 0 unless it is in this file */
    uint32_t import;    /* otherwise its index in `imports`, which is never 0 */
    bool is_descriptor; /* of a thread-local, under -mtls-dialect=gnu2 */
} relocation;

typedef struct {
    const char *path;
    Elf *elf;
    uint64_t entry;
    bool is_fixed; /* not position-independent */
    bool has_symbol_table;
    VECTOR(section) sections; /* those that are loaded; these three are sorted */
    VECTOR(symbol) symbols;   /* of code */
    VECTOR(relocation) relocations;
    VECTOR(const char *) imports;
    const char *soname; /* may be NULL */
    words libraries;
    words backend_notes; /* see coro/tools/backend_note.h */
} image;

/* Returns NULL, or why the file cannot be read. */
const char *open_image(image *to, const char *path);

const section *section_at(const image *in, uint64_t address);
bool is_code(const image *in, uint64_t address);
/* False unless the file holds all of those bytes. */
bool read_bytes(const image *in, uint64_t address, void *to, size_t size);
const relocation *relocation_at(const image *in, uint64_t slot);
/* What that word points to once loaded; 0 if that is in another file. */
uint64_t pointer_at(const image *in, uint64_t slot);
bool has_text_at(const image *in, uint64_t address, const char *text);

#endif
