/// The files of Windows. GNU linkers leave a COFF symbol table in them unless they are stripped.
#include "module/binary.h"

#ifdef _WIN32
#include <stdio.h>
#include <string.h>
#include <windows.h>

enum {
    FILE_NAME_ROOM = 256
};

/// What lies outside the file reads as zeros.
static void copy_out(void *to, size_t size, const refl_buffer *bytes, uint64_t offset)
{
    if (refl_binary_holds(bytes, offset, size))
        memcpy(to, bytes->data + offset, size);
    else
        memset(to, 0, size);
}

/// The buffer ends in a NUL, so a text cannot run past it.
static const char *text_at(const refl_buffer *bytes, uint64_t offset)
{
    return offset < bytes->size ? bytes->data + offset : "";
}

typedef struct binary {
    const refl_buffer *bytes;
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS header;
    uint64_t sections, strings; // where those tables start
} binary;

static binary binary_of(const refl_buffer *bytes)
{
    binary it = {.bytes = bytes};
    copy_out(&it.stub, sizeof it.stub, bytes, 0);
    const uint64_t start = (DWORD)it.stub.e_lfanew;
    copy_out(&it.header, sizeof it.header, bytes, start);
    const IMAGE_FILE_HEADER *file = &it.header.FileHeader;
    it.sections = start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + file->SizeOfOptionalHeader;
    it.strings = file->PointerToSymbolTable + (uint64_t)file->NumberOfSymbols * IMAGE_SIZEOF_SYMBOL;
    return it;
}

static IMAGE_SECTION_HEADER section_at(const binary *it, size_t index)
{
    IMAGE_SECTION_HEADER section;
    copy_out(&section, sizeof section, it->bytes, it->sections + index * sizeof section);
    return section;
}

/// Where in the file an offset in the loaded library lies; past its end if nowhere.
static uint64_t in_file(const binary *it, uint64_t address)
{
    for (size_t i = 0; i < it->header.FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER section = section_at(it, i);
        if (address - section.VirtualAddress < section.SizeOfRawData)
            return address - section.VirtualAddress + section.PointerToRawData;
    }
    return it->bytes->size;
}

static DWORD word_at(const binary *it, uint64_t offset)
{
    DWORD word = 0;
    copy_out(&word, sizeof word, it->bytes, offset);
    return word;
}

/// A linker may set the size first. The symbols' names are at the end, and are written late.
static bool has_its_end(const binary *it)
{
    const DWORD size = word_at(it, it->strings);
    return size >= sizeof size && refl_binary_holds(it->bytes, it->strings, size) &&
           (size == sizeof size || it->bytes->data[it->strings + size - 2] != '\0');
}

refl_status refl_binary_check(const refl_buffer *bytes)
{
    const binary it = binary_of(bytes);
    if (it.stub.e_magic != 0 && it.stub.e_magic != IMAGE_DOS_SIGNATURE)
        return refl_fail_foreign();
    if (it.stub.e_magic == 0 || it.header.Signature == 0)
        return refl_fail_incomplete();
    if (it.header.Signature != IMAGE_NT_SIGNATURE ||
        it.header.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR_MAGIC ||
        !(it.header.FileHeader.Characteristics & IMAGE_FILE_DLL))
        return refl_fail_foreign();
    for (size_t i = 0; i < it.header.FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER section = section_at(&it, i);
        if (section.VirtualAddress == 0 ||
            !refl_binary_holds(bytes, section.PointerToRawData, section.SizeOfRawData))
            return refl_fail_incomplete();
    }
    const bool is_stripped = it.header.FileHeader.PointerToSymbolTable == 0;
    return is_stripped || has_its_end(&it) ? REFL_OK : refl_fail_incomplete();
}

size_t refl_binary_extent(const refl_buffer *bytes)
{
    return binary_of(bytes).header.OptionalHeader.SizeOfImage;
}

/// A name fills the `size` bytes at `offset`, or else they point into the table of strings.
static const char *name_at(const binary *it, uint64_t offset, size_t size, char *room)
{
    if (word_at(it, offset) == 0)
        return text_at(it->bytes, it->strings + word_at(it, offset + sizeof(DWORD)));
    (void)snprintf(room, FILE_NAME_ROOM, "%.*s", (int)size, text_at(it->bytes, offset));
    return room;
}

/// Stubs that jump to imports count, though they have no type: they stand for those functions.
static refl_status add_symbols(const binary *it, refl_functions_by_name *functions)
{
    char file_room[FILE_NAME_ROOM], name_room[FILE_NAME_ROOM];
    const char *file = "";
    IMAGE_SYMBOL symbol;
    for (uint64_t at = it->header.FileHeader.PointerToSymbolTable; at < it->strings;
         at += IMAGE_SIZEOF_SYMBOL * (1ULL + symbol.NumberOfAuxSymbols)) {
        copy_out(&symbol, sizeof symbol, it->bytes, at);
        if (symbol.StorageClass == IMAGE_SYM_CLASS_FILE)
            file = name_at(it, at + IMAGE_SIZEOF_SYMBOL,
                           (size_t)IMAGE_SIZEOF_SYMBOL * symbol.NumberOfAuxSymbols, file_room);
        const bool is_global = symbol.StorageClass == IMAGE_SYM_CLASS_EXTERNAL;
        if (symbol.SectionNumber <= 0 || !(is_global || ISFCN(symbol.Type)))
            continue;
        const IMAGE_SECTION_HEADER section = section_at(it, (size_t)symbol.SectionNumber - 1);
        if (section.Characteristics & IMAGE_SCN_MEM_EXECUTE)
            REFL_TRY(refl_functions_add(functions, is_global ? "" : file,
                                        name_at(it, at, IMAGE_SIZEOF_SHORT_NAME, name_room),
                                        (uintptr_t)section.VirtualAddress + symbol.Value));
    }
    return REFL_OK;
}

static uint64_t directory_at(const binary *it, size_t which)
{
    return in_file(it, it->header.OptionalHeader.DataDirectory[which].VirtualAddress);
}

static refl_status add_exports(const binary *it, refl_functions_by_name *functions)
{
    IMAGE_EXPORT_DIRECTORY exports;
    copy_out(&exports, sizeof exports, it->bytes, directory_at(it, IMAGE_DIRECTORY_ENTRY_EXPORT));
    const uint64_t names = in_file(it, exports.AddressOfNames);
    const uint64_t numbers = in_file(it, exports.AddressOfNameOrdinals);
    const uint64_t addresses = in_file(it, exports.AddressOfFunctions);
    if (!refl_binary_holds(it->bytes, names, exports.NumberOfNames * (uint64_t)sizeof(DWORD)))
        return refl_fail_incomplete();
    for (uint64_t i = 0; i < exports.NumberOfNames; i++) {
        WORD number = 0;
        copy_out(&number, sizeof number, it->bytes, numbers + i * sizeof number);
        const char *name = text_at(it->bytes, in_file(it, word_at(it, names + i * sizeof(DWORD))));
        REFL_TRY(refl_functions_add(functions, "", name,
                                    word_at(it, addresses + number * sizeof(DWORD))));
    }
    return REFL_OK;
}

refl_status refl_binary_functions(const refl_buffer *bytes, refl_functions_by_name *functions)
{
    const binary it = binary_of(bytes);
    REFL_TRY(add_exports(&it, functions));
    return it.header.FileHeader.PointerToSymbolTable ? add_symbols(&it, functions) : REFL_OK;
}

static refl_status visit_imports_from(const binary *it, const IMAGE_IMPORT_DESCRIPTOR *source,
                                      refl_import_visitor *visit, void *user)
{
    const char *file = text_at(it->bytes, in_file(it, source->Name));
    for (uint64_t at = in_file(it, source->OriginalFirstThunk);; at += sizeof(uintptr_t)) {
        uintptr_t entry = 0;
        copy_out(&entry, sizeof entry, it->bytes, at);
        if (entry == 0)
            return REFL_OK;
        const uint64_t name = in_file(it, entry) + offsetof(IMAGE_IMPORT_BY_NAME, Name);
        if (!IMAGE_SNAP_BY_ORDINAL(entry))
            REFL_TRY(visit(user, file, text_at(it->bytes, name)));
    }
}

refl_status refl_binary_imports(const refl_buffer *bytes, refl_import_visitor *visit, void *user)
{
    const binary it = binary_of(bytes);
    IMAGE_IMPORT_DESCRIPTOR source;
    for (uint64_t at = directory_at(&it, IMAGE_DIRECTORY_ENTRY_IMPORT);; at += sizeof source) {
        copy_out(&source, sizeof source, bytes, at);
        if (source.Name == 0)
            return REFL_OK;
        REFL_TRY(visit_imports_from(&it, &source, visit, user));
    }
}
#endif
