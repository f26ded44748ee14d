#include "module/elf.h"

#ifdef __ELF__
#include <link.h>
#include <stdio.h>
#include <string.h>

/// Its name is `file:name` for a static function.
typedef struct function {
    refl_keyed named, placed;
    uintptr_t offset;
    bool is_ambiguous;
} function;

static ElfW(Ehdr) header_of(const refl_buffer *bytes)
{
    ElfW(Ehdr) header;
    memcpy(&header, bytes->data, sizeof header);
    return header;
}

static ElfW(Phdr) segment_at(const refl_buffer *bytes, size_t index)
{
    ElfW(Phdr) segment;
    memcpy(&segment, bytes->data + header_of(bytes).e_phoff + index * sizeof segment,
           sizeof segment);
    return segment;
}

static ElfW(Shdr) section_at(const refl_buffer *bytes, size_t index)
{
    ElfW(Shdr) section;
    memcpy(&section, bytes->data + header_of(bytes).e_shoff + index * sizeof section,
           sizeof section);
    return section;
}

static bool holds(const refl_buffer *bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes->size && size <= bytes->size - offset;
}

// The dynamic loader would map a file that is cut short, and then crash on it.
refl_status refl_elf_check(const refl_buffer *bytes)
{
    if (bytes->size < sizeof(ElfW(Ehdr)) || bytes->data[0] == '\0')
        return refl_fail_incomplete();
    const ElfW(Ehdr) header = header_of(bytes);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr)))
        return refl_fail(REFL_ERROR_SYNTAX, "it is not a shared library for this machine");
    if (!holds(bytes, header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr))) ||
        !holds(bytes, header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr))))
        return refl_fail_incomplete();
    for (size_t i = 0; i < header.e_phnum; i++)
        if (!holds(bytes, segment_at(bytes, i).p_offset, segment_at(bytes, i).p_filesz))
            return refl_fail_incomplete();
    // A linker may set the size first. The table of sections is at the end, and is written late.
    if (header.e_shnum > 1 && section_at(bytes, header.e_shnum - 1U).sh_type == SHT_NULL)
        return refl_fail_incomplete();
    return REFL_OK;
}

size_t refl_elf_extent(const refl_buffer *bytes)
{
    size_t extent = 0;
    for (size_t i = 0; i < header_of(bytes).e_phnum; i++) {
        const ElfW(Phdr) segment = segment_at(bytes, i);
        if (segment.p_type == PT_LOAD && segment.p_vaddr + segment.p_memsz > extent)
            extent = segment.p_vaddr + segment.p_memsz;
    }
    return extent;
}

static refl_status add_function(refl_functions_by_name *functions, const char *file,
                                const char *name, uintptr_t offset)
{
    const size_t length = strlen(file) + 1 + strlen(name);
    function *added = refl_arena_array(&functions->arena, sizeof *added + length + 1, 1);
    if (!added)
        return REFL_ERROR_MEMORY;
    char *key = (char *)(added + 1);
    (void)snprintf(key, length + 1, "%s:%s", file, name);
    function *namesake = (function *)refl_table_find(functions->by_name, key, length);
    if (namesake) {
        namesake->is_ambiguous |= namesake->offset != offset;
        return REFL_OK;
    }
    added->offset = offset;
    REFL_TRY(refl_table_add(&functions->by_name, &added->named, key, length));
    if (refl_table_find(functions->by_offset, &offset, sizeof offset))
        return REFL_OK;
    return refl_table_add(&functions->by_offset, &added->placed, &added->offset, sizeof offset);
}

static refl_status add_table(const refl_buffer *bytes, ElfW(Shdr) table,
                             refl_functions_by_name *functions)
{
    const ElfW(Shdr) names = section_at(bytes, table.sh_link);
    if (!holds(bytes, table.sh_offset, table.sh_size) ||
        !holds(bytes, names.sh_offset, names.sh_size))
        return refl_fail_incomplete();
    const char *file = "";
    for (size_t at = 0; at + sizeof(ElfW(Sym)) <= table.sh_size; at += sizeof(ElfW(Sym))) {
        ElfW(Sym) symbol;
        memcpy(&symbol, bytes->data + table.sh_offset + at, sizeof symbol);
        // The buffer ends in a NUL, so a name cannot run past it.
        const char *name =
            symbol.st_name < names.sh_size ? bytes->data + names.sh_offset + symbol.st_name : "";
        if (ELF32_ST_TYPE(symbol.st_info) == STT_FILE)
            file = name;
        else if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
            REFL_TRY(add_function(functions, ELF32_ST_BIND(symbol.st_info) == STB_LOCAL ? file : "",
                                  name, symbol.st_value));
    }
    return REFL_OK;
}

refl_status refl_elf_functions(const refl_buffer *bytes, refl_functions_by_name *functions)
{
    const size_t count = header_of(bytes).e_shnum;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Shdr) section = section_at(bytes, i);
        if ((section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) &&
            section.sh_link < count)
            REFL_TRY(add_table(bytes, section, functions));
    }
    return REFL_OK;
}

uintptr_t refl_function_counterpart(const refl_functions_by_name *old,
                                    const refl_functions_by_name *next, uintptr_t offset)
{
    const refl_keyed *placed = refl_table_find(old->by_offset, &offset, sizeof offset);
    const function *before = placed ? (const function *)(placed - 1) : NULL;
    const function *after =
        before ? (const function *)refl_table_find(next->by_name, before->named.hh.key,
                                                   before->named.hh.keylen)
               : NULL;
    return after && !before->is_ambiguous && !after->is_ambiguous ? after->offset : 0;
}
#endif

void refl_functions_free(refl_functions_by_name *functions)
{
    HASH_CLEAR(hh, functions->by_name);
    HASH_CLEAR(hh, functions->by_offset);
    refl_arena_close(&functions->arena, false);
}
