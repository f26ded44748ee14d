/// Reading a shared library's file, in the format of this machine: see elf.c and pe.c.
#ifndef REFL_MODULE_BINARY_H
#define REFL_MODULE_BINARY_H

#include "module/functions.h"

REFL_INLINE refl_status refl_fail_incomplete(void)
{
    return refl_fail(REFL_ERROR_SYNTAX, "the file is incomplete; it may still be being written");
}

REFL_INLINE refl_status refl_fail_foreign(void)
{
    return refl_fail(REFL_ERROR_SYNTAX, "it is not a shared library for this machine");
}

REFL_INLINE bool refl_binary_holds(const refl_buffer *bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes->size && size <= bytes->size - offset;
}

/// Fails unless the file is whole. The rest take only a file that passes.
refl_status refl_binary_check(const refl_buffer *bytes);

/// How much address space the library takes.
size_t refl_binary_extent(const refl_buffer *bytes);

refl_status refl_binary_functions(const refl_buffer *bytes, refl_functions_by_name *functions);

#ifdef _WIN32
/// Visits what the library imports by name, with the file that it expects each in, until one fails.
typedef refl_status refl_import_visitor(void *user, const char *file, const char *name);
refl_status refl_binary_imports(const refl_buffer *bytes, refl_import_visitor *visit, void *user);
#endif

#endif
