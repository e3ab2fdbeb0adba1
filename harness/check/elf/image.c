#include "image.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const section *section_at(const image *in, uint64_t address) {
    const section *s = VECTOR_FLOOR(in->sections, address);
    return s && address - s->start < s->size ? s : NULL;
}

bool is_code(const image *in, uint64_t address) {
    const section *s = section_at(in, address);
    return s && s->kind == CODE;
}

static const uint8_t *bytes_at(const image *in, uint64_t address, size_t size) {
    const section *s = section_at(in, address);
    return s && size <= s->size - (address - s->start) ? s->bytes + (address - s->start) : NULL;
}

bool read_bytes(const image *in, uint64_t address, void *to, size_t size) {
    const uint8_t *bytes = bytes_at(in, address, size);
    if (bytes)
        memcpy(to, bytes, size);
    return bytes;
}

bool has_text_at(const image *in, uint64_t address, const char *text) {
    const uint8_t *bytes = bytes_at(in, address, strlen(text));
    return bytes && memcmp(bytes, text, strlen(text)) == 0;
}

const relocation *relocation_at(const image *in, uint64_t slot) {
    const relocation *r = VECTOR_FLOOR(in->relocations, slot);
    return r && r->slot == slot ? r : NULL;
}

uint64_t pointer_at(const image *in, uint64_t slot) {
    const relocation *r = relocation_at(in, slot);
    uint64_t word = 0;
    if (!r)
        read_bytes(in, slot, &word, sizeof word);
    return r ? r->target : word;
}

static const char *damaged(const char *what) {
    int error = elf_errno();
    return format("it is damaged: %s%s%s", what, error ? ": " : "", error ? elf_errmsg(error) : "");
}

static section_kind kind_of(const GElf_Shdr *header, const char *name) {
    if (header->sh_flags & SHF_EXECINSTR)
        return starts_with(name, ".plt") || same(name, ".iplt") ? STUBS : CODE;
    if (same(name, ".eh_frame"))
        return UNWIND_TABLE;
    if (same(name, ".got") || same(name, ".got.plt"))
        return OFFSET_TABLE;
    if (header->sh_type == SHT_NOTE)
        return NOTES;
    return header->sh_type == SHT_PROGBITS ? DATA : CONSTRUCTORS;
}

static bool is_loaded(const GElf_Shdr *header) {
    GElf_Word type = header->sh_type;
    return header->sh_flags & SHF_ALLOC && header->sh_size &&
           (type == SHT_PROGBITS || type == SHT_X86_64_UNWIND || type == SHT_NOTE ||
            type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY);
}

static const char *read_symbols(image *to, const GElf_Shdr *header, Elf_Data *data) {
    bool is_dynamic = header->sh_type == SHT_DYNSYM;
    to->has_symbol_table |= !is_dynamic;
    GElf_Sym s;
    for (int i = 0; gelf_getsym(data, i, &s); i++) {
        const char *name = elf_strptr(to->elf, header->sh_link, s.st_name);
        if (!name)
            return damaged("a symbol has no name");
        int type = GELF_ST_TYPE(s.st_info);
        bool is_global = GELF_ST_BIND(s.st_info) != STB_LOCAL;
        if (is_dynamic)
            VECTOR_ADD(to->imports, s.st_shndx == SHN_UNDEF ? name : NULL);
        if (s.st_shndx != SHN_UNDEF && *name && is_code(to, s.st_value) &&
            (type == STT_FUNC || (type == STT_NOTYPE && is_global)))
            VECTOR_ADD(to->symbols, s.st_value, s.st_size, name, is_dynamic && is_global);
    }
    return NULL;
}

static const char *read_relocations(image *to, const GElf_Shdr *header, Elf_Data *data) {
    Elf_Data *symbols = elf_getdata(elf_getscn(to->elf, header->sh_link), NULL);
    GElf_Rela r;
    for (int i = 0; gelf_getrela(data, i, &r); i++) {
        uint32_t type = GELF_R_TYPE(r.r_info), index = GELF_R_SYM(r.r_info);
        relocation *added = VECTOR_ADD(to->relocations, .slot = r.r_offset,
                                       .is_descriptor = type == R_X86_64_TLSDESC);
        GElf_Sym s;
        if (type == R_X86_64_RELATIVE)
            added->target = (uint64_t)r.r_addend;
        else if (type != R_X86_64_64 && type != R_X86_64_GLOB_DAT && type != R_X86_64_JUMP_SLOT)
            continue;
        else if (index >= to->imports.count || !gelf_getsym(symbols, (int)index, &s))
            return damaged("a relocation names no symbol");
        else if (to->imports.items[index])
            added->import = index;
        else
            added->target = s.st_value + (uint64_t)r.r_addend;
    }
    return NULL;
}

static const char *read_libraries(image *to, const GElf_Shdr *header, Elf_Data *data) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_SONAME)
            to->soname = elf_strptr(to->elf, header->sh_link, entry.d_un.d_val);
        else if (entry.d_tag == DT_NEEDED &&
                 !LIST_ADD(to->libraries, elf_strptr(to->elf, header->sh_link, entry.d_un.d_val)))
            return damaged("a library that it needs has no name");
    return NULL;
}

static const char *read_notes(image *to, const GElf_Shdr *header, Elf_Data *data) {
    static const char owner[] = "corobench";
    const char *bytes = data->d_buf;
    GElf_Nhdr note;
    (void)header;
    for (size_t at = 0, name, text; (at = gelf_getnote(data, at, &note, &name, &text));)
        if (note.n_namesz == sizeof owner && memcmp(bytes + name, owner, sizeof owner) == 0 &&
            note.n_type == 1)
            LIST_ADD(to->backend_notes, allocated(strndup(bytes + text, note.n_descsz)));
    return NULL;
}

typedef const char *table_reader(image *to, const GElf_Shdr *header, Elf_Data *data);

static const char *read_tables(image *to, GElf_Word type, table_reader *read) {
    GElf_Shdr header;
    for (Elf_Scn *s = NULL; (s = elf_nextscn(to->elf, s)) && gelf_getshdr(s, &header);) {
        if (header.sh_type != type || !header.sh_size ||
            (type != SHT_SYMTAB && !(header.sh_flags & SHF_ALLOC)))
            continue;
        Elf_Data *data = elf_getdata(s, NULL);
        const char *problem = data ? read(to, &header, data) : damaged("a table cannot be read");
        if (problem)
            return problem;
    }
    (void)elf_errno(); /* each table is read until libelf refuses an index */
    return NULL;
}

static const char *read_sections(image *to, uint64_t file_size) {
    size_t names;
    if (elf_getshdrstrndx(to->elf, &names) != 0 || !elf_nextscn(to->elf, NULL))
        return damaged("its section headers are missing");
    uint64_t unclaimed = file_size;
    bool has_code = false;
    for (Elf_Scn *s = NULL; (s = elf_nextscn(to->elf, s));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(s, &header) ? elf_strptr(to->elf, names, header.sh_name) : NULL;
        if (!name)
            return damaged("a section has no name");
        if (header.sh_type != SHT_NOBITS &&
            (header.sh_offset > file_size || header.sh_size > file_size - header.sh_offset ||
             __builtin_sub_overflow(unclaimed, header.sh_size, &unclaimed)))
            return damaged("its sections do not fit in it");
        if (!is_loaded(&header))
            continue;
        Elf_Data *data = elf_rawdata(s, NULL);
        if (!data || !data->d_buf || data->d_size != header.sh_size || header.sh_addr >> 47)
            return damaged("a section cannot be read");
        section_kind kind = kind_of(&header, name);
        has_code |= kind == CODE;
        VECTOR_ADD(to->sections, header.sh_addr, header.sh_size, data->d_buf, data, kind);
    }
    VECTOR_SORT(to->sections);
    for (size_t i = 1; i < to->sections.count; i++)
        if (to->sections.items[i].start - to->sections.items[i - 1].start <
            to->sections.items[i - 1].size)
            return damaged("two sections overlap");
    return has_code ? NULL : "it holds no code";
}

static const char *read_header(image *to) {
    GElf_Ehdr header;
    if (elf_kind(to->elf) == ELF_K_AR)
        return "it is an archive; check the program that it is linked into";
    if (elf_kind(to->elf) != ELF_K_ELF || !gelf_getehdr(to->elf, &header))
        return "it is not an ELF file";
    if (header.e_machine != EM_X86_64 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB)
        return format("it is for %s, and only x86-64 can be read",
                      header.e_machine == EM_AARCH64 ? "arm64"
                      : header.e_machine == EM_386   ? "32-bit x86"
                                                     : "another architecture");
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return "it is neither an executable nor a shared object; link it first";
    to->entry = header.e_entry;
    to->is_fixed = header.e_type == ET_EXEC;
    return NULL;
}

const char *open_image(image *to, const char *path) {
    to->path = path;
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO would block */
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return format("cannot open it: %s", strerror(errno));
    elf_version(EV_CURRENT);
    if (S_ISREG(status.st_mode) && (to->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL)))
        elf_cntl(to->elf, ELF_C_FDREAD);
    close(descriptor);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (!to->elf)
        return damaged("its header cannot be read");

    const char *problem;
    if ((problem = read_header(to)) || (problem = read_sections(to, (uint64_t)status.st_size)) ||
        (problem = read_tables(to, SHT_DYNSYM, read_symbols)) ||
        (problem = read_tables(to, SHT_SYMTAB, read_symbols)) ||
        (problem = read_tables(to, SHT_RELA, read_relocations)) ||
        (problem = read_tables(to, SHT_DYNAMIC, read_libraries)) ||
        (problem = read_tables(to, SHT_NOTE, read_notes)))
        return problem;
    VECTOR_SORT(to->symbols);
    VECTOR_SORT(to->relocations);
    return NULL;
}
