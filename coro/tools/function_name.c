/* dladdr takes a lock, and knows only exported names. So this reads the file's own symbols, in
   small pieces. */
#include "function_name.h"

#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    uintptr_t offset;
    char path[384];
} place_in_file;

static uintptr_t parse_hex(const char **text) {
    uintptr_t number = 0;
    for (char digit; (digit = *(*text)++) >= '0';)
        number = number * 16 + (uintptr_t)(digit > '9' ? digit - 'a' + 10 : digit - '0');
    return number;
}

/* The place's `path` holds a line of /proc/self/maps: start-end rwxp offset device inode path */
static bool parse_mapping(place_in_file *place, uintptr_t address) {
    const char *rest = place->path;
    uintptr_t start = parse_hex(&rest), end = parse_hex(&rest);
    rest += sizeof "rwxp";
    place->offset = parse_hex(&rest) + address - start;
    if (address < start || address >= end || !(rest = strchr(rest, '/')))
        return false;
    memmove(place->path, rest, strlen(rest) + 1);
    return true;
}

static bool find_place(place_in_file *place, uintptr_t address) {
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (maps < 0)
        return false;
    char piece[256];
    size_t length = 0;
    bool found = false;
    for (ssize_t size; !found && (size = read(maps, piece, sizeof piece)) > 0;) {
        for (ssize_t i = 0; !found && i < size; i++) {
            if (length < sizeof place->path)
                place->path[length++] = (char)(piece[i] == '\n' ? '\0' : piece[i]);
            if (piece[i] == '\n') {
                found = !place->path[length - 1] && parse_mapping(place, address);
                length = 0;
            }
        }
    }
    close(maps);
    return found;
}

static bool read_at(int file, void *into, size_t size, uintptr_t offset) {
    return pread(file, into, size, (off_t)offset) == (ssize_t)size;
}

/* The address that the linker gave to that byte of the file, or 0. */
static uintptr_t linked_address(int file, const ElfW(Ehdr) * elf, uintptr_t offset) {
    ElfW(Phdr) segment;
    for (size_t i = 0; i < elf->e_phnum; i++)
        if (read_at(file, &segment, sizeof segment, elf->e_phoff + i * sizeof segment) &&
            segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return segment.p_vaddr + offset - segment.p_offset;
    return 0;
}

/* Where its name starts among the table's strings, or 0. */
static size_t find_symbol(int file, const ElfW(Shdr) * table, uintptr_t address) {
    ElfW(Sym) symbols[16];
    for (size_t done = 0, size; done < table->sh_size; done += size) {
        size = table->sh_size - done < sizeof symbols ? table->sh_size - done : sizeof symbols;
        if (!read_at(file, symbols, size, table->sh_offset + done))
            break;
        for (size_t i = 0; i < size / sizeof *symbols; i++)
            if (symbols[i].st_value == address && ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC)
                return symbols[i].st_name;
    }
    return 0;
}

static bool add_name(coro_line *line, int file, const ElfW(Ehdr) * elf, uintptr_t address) {
    ElfW(Shdr) table, strings;
    for (size_t i = 0, start; i < elf->e_shnum; i++) {
        char name[160] = "";
        if (read_at(file, &table, sizeof table, elf->e_shoff + i * sizeof table) &&
            (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM) &&
            (start = find_symbol(file, &table, address)) &&
            read_at(file, &strings, sizeof strings, elf->e_shoff + table.sh_link * sizeof table) &&
            pread(file, name, sizeof name - 1, (off_t)(strings.sh_offset + start)) > 0) {
            coro_line_add(line, name);
            return true;
        }
    }
    return false;
}

__attribute__((noinline)) static void add_function(coro_line *line, uintptr_t address) {
    place_in_file place = {0};
    ElfW(Ehdr) elf;
    int file = find_place(&place, address) ? open(place.path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_elf = file >= 0 && read_at(file, &elf, sizeof elf, 0) &&
                  memcmp(elf.e_ident, ELFMAG, SELFMAG) == 0;
    uintptr_t linked = is_elf ? linked_address(file, &elf, place.offset) : 0;
    if (!linked) {
        coro_line_add_number(line, address, 16);
    } else if (!add_name(line, file, &elf, linked)) {
        coro_line_add(line, strrchr(place.path, '/') + 1);
        coro_line_add(line, "+");
        coro_line_add_number(line, linked, 16);
    }
    if (file >= 0)
        close(file);
}

/* The program's own signal stack may be small, and a first call into the C library takes 3 KiB. */
void coro_line_add_function(coro_line *line, uintptr_t address) {
    enum { ROOM_NEEDED = 6 << 10 };
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) &&
        (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.ss_sp < ROOM_NEEDED)
        coro_line_add_number(line, address, 16);
    else
        add_function(line, address);
}
