#include "value/flat.h"

#include "value/release.h"

#include <string.h>

REFL_INLINE char *copy_text(const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = refl_allocate_inline(size, 1);
    return REFL_LIKELY(copy) ? memcpy(copy, text, size) : NULL;
}

refl_status refl_replace_with_strings(const refl_plan *plan, char *to, const char *from)
{
    char *texts[REFL_FLAT_STRINGS];
    const size_t count = (size_t)(plan->end - plan->strings);
    for (size_t i = 0; i < count; i++) {
        const char *text = refl_load_pointer(from + plan->strings[i].offset);
        texts[i] = text ? copy_text(text) : NULL;
        if (REFL_UNLIKELY(text && !texts[i])) {
            while (i-- > 0)
                refl_free(texts[i]);
            return REFL_ERROR_MEMORY;
        }
    }
    refl_release_flat(plan, to);
    refl_copy_spans(plan, to, from);
    for (size_t i = 0; i < count; i++)
        refl_store_pointer(to + plan->strings[i].offset, texts[i]);
    return REFL_OK;
}

refl_status refl_replace_with_string(const refl_plan *plan, char *to, const char *from)
{
    const char *text = refl_load_pointer(from + plan->string_offset);
    char *copy = REFL_LIKELY(text) ? copy_text(text) : NULL;
    if (REFL_UNLIKELY(!copy) && text)
        return REFL_ERROR_MEMORY;
    void *old = refl_load_pointer(to + plan->string_offset);
    refl_copy_spans(plan, to, from);
    refl_store_pointer(to + plan->string_offset, copy);
    refl_system_free(old);
    return REFL_OK;
}
