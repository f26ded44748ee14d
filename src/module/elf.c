#include "module/binary.h"

#ifdef __ELF__
#include <link.h>
#include <string.h>

/// The linker names the header of the program or library that this code is in.
extern const ElfW(Ehdr) refl_own_header __asm__("__ehdr_start")
    __attribute__((visibility("hidden")));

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

// The dynamic loader would map a file that is cut short, and then crash on it.
refl_status refl_binary_check(const refl_buffer *bytes)
{
    if (bytes->size < sizeof(ElfW(Ehdr)) || bytes->data[0] == '\0')
        return refl_fail_incomplete();
    const ElfW(Ehdr) header = header_of(bytes);
    // musl would load the code of another processor.
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_machine != refl_own_header.e_machine || header.e_phentsize != sizeof(ElfW(Phdr)))
        return refl_fail_foreign();
    if (!refl_binary_holds(bytes, header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr))) ||
        !refl_binary_holds(bytes, header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr))))
        return refl_fail_incomplete();
    for (size_t i = 0; i < header.e_phnum; i++)
        if (!refl_binary_holds(bytes, segment_at(bytes, i).p_offset, segment_at(bytes, i).p_filesz))
            return refl_fail_incomplete();
    // A linker may set the size first. The table of sections is at the end, and is written late.
    if (header.e_shnum > 1 && section_at(bytes, header.e_shnum - 1U).sh_type == SHT_NULL)
        return refl_fail_incomplete();
    return REFL_OK;
}

size_t refl_binary_extent(const refl_buffer *bytes)
{
    size_t extent = 0;
    for (size_t i = 0; i < header_of(bytes).e_phnum; i++) {
        const ElfW(Phdr) segment = segment_at(bytes, i);
        if (segment.p_type == PT_LOAD && segment.p_vaddr + segment.p_memsz > extent)
            extent = segment.p_vaddr + segment.p_memsz;
    }
    return extent;
}

static refl_status add_table(const refl_buffer *bytes, ElfW(Shdr) table,
                             refl_functions_by_name *functions)
{
    const ElfW(Shdr) names = section_at(bytes, table.sh_link);
    if (!refl_binary_holds(bytes, table.sh_offset, table.sh_size) ||
        !refl_binary_holds(bytes, names.sh_offset, names.sh_size))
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
            REFL_TRY(refl_functions_add(functions,
                                        ELF32_ST_BIND(symbol.st_info) == STB_LOCAL ? file : "",
                                        name, symbol.st_value));
    }
    return REFL_OK;
}

refl_status refl_binary_functions(const refl_buffer *bytes, refl_functions_by_name *functions)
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
#endif
