/// Reading a shared library's file, in the ELF format of this machine.
#ifndef REFL_MODULE_ELF_H
#define REFL_MODULE_ELF_H

#include "core/arena.h"
#include "core/table.h"

/// A library's functions, static ones too unless it is stripped. Starts as `{0}`.
typedef struct refl_functions_by_name {
    refl_arena arena;
    refl_keyed *by_name, *by_offset;
} refl_functions_by_name;

REFL_INLINE refl_status refl_fail_incomplete(void)
{
    return refl_fail(REFL_ERROR_SYNTAX, "the file is incomplete; it may still be being written");
}

/// Fails unless the file is whole. The rest take only a file that passes.
refl_status refl_elf_check(const refl_buffer *bytes);

/// How much address space the library takes.
size_t refl_elf_extent(const refl_buffer *bytes);

refl_status refl_elf_functions(const refl_buffer *bytes, refl_functions_by_name *functions);
void refl_functions_free(refl_functions_by_name *functions);

/// The offset in `next` of the function that has `offset` in `old`, or 0.
uintptr_t refl_function_counterpart(const refl_functions_by_name *old,
                                    const refl_functions_by_name *next, uintptr_t offset);

#endif
