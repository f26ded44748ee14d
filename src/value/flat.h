/// Overwriting an instance of a type with spans. That needs no transaction: once the new strings
/// exist, nothing can fail.
#ifndef REFL_VALUE_FLAT_H
#define REFL_VALUE_FLAT_H

#include "value/plan.h"

#include <string.h>

REFL_INLINE void refl_copy_spans(const refl_plan *plan, char *to, const char *from)
{
    for (const refl_span *span = plan->spans; span->size > 0; span++)
        refl_copy_bytes(to + span->offset, from + span->offset, span->size);
}

REFL_INLINE char *refl_copy_text(const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = refl_allocate_inline(size, 1);
    return REFL_LIKELY(copy) ? memcpy(copy, text, size) : NULL;
}

REFL_INLINE refl_status refl_replace_with_string(const refl_plan *plan, char *to, const char *from)
{
    const char *text = refl_load_pointer(from + plan->string_offset);
    char *copy = REFL_LIKELY(text) ? refl_copy_text(text) : NULL;
    if (REFL_UNLIKELY(!copy) && text)
        return REFL_ERROR_MEMORY;
    void *old = refl_load_pointer(to + plan->string_offset);
    refl_copy_spans(plan, to, from);
    refl_store_pointer(to + plan->string_offset, copy);
    refl_system_free(old);
    return REFL_OK;
}

refl_status refl_replace_with_strings(const refl_plan *plan, char *to, const char *from);

/// The instances must be distinct. It fails only for lack of memory, and then changes nothing.
REFL_INLINE refl_status refl_replace_flat(const refl_plan *plan, void *to, const void *from)
{
    if (plan->usual == REFL_ONE_STRING)
        return refl_replace_with_string(plan, to, from);
    if (plan->strings != plan->end)
        return refl_replace_with_strings(plan, to, from);
    refl_copy_spans(plan, to, from);
    return REFL_OK;
}

#endif
