#include "module/functions.h"

#include <stdio.h>
#include <string.h>

/// Its name is `file:name` for a static function.
typedef struct function {
    refl_keyed named, placed;
    uintptr_t offset;
    bool is_ambiguous;
} function;

refl_status refl_functions_add(refl_functions_by_name *functions, const char *file,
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

void refl_functions_free(refl_functions_by_name *functions)
{
    HASH_CLEAR(hh, functions->by_name);
    HASH_CLEAR(hh, functions->by_offset);
    refl_arena_close(&functions->arena, false);
}
