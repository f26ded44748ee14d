/// A library's functions by name, so that a reload can find what takes each one's place.
#ifndef REFL_MODULE_FUNCTIONS_H
#define REFL_MODULE_FUNCTIONS_H

#include "core/arena.h"
#include "core/table.h"

/// It has static functions too unless the library is stripped. Starts as `{0}`.
typedef struct refl_functions_by_name {
    refl_arena arena;
    refl_keyed *by_name, *by_offset;
} refl_functions_by_name;

/// `file` is the source file of a static function, and empty for others.
refl_status refl_functions_add(refl_functions_by_name *functions, const char *file,
                               const char *name, uintptr_t offset);
void refl_functions_free(refl_functions_by_name *functions);

/// The offset in `next` of the function that has `offset` in `old`, or 0.
uintptr_t refl_function_counterpart(const refl_functions_by_name *old,
                                    const refl_functions_by_name *next, uintptr_t offset);

#endif
