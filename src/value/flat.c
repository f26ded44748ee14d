#include "value/flat.h"

#include "value/release.h"

refl_status refl_replace_with_strings(const refl_plan *plan, char *to, const char *from)
{
    char *texts[REFL_FLAT_STRINGS];
    const size_t count = (size_t)(plan->end - plan->strings);
    for (size_t i = 0; i < count; i++) {
        const char *text = refl_load_pointer(from + plan->strings[i].offset);
        texts[i] = text ? refl_copy_text(text) : NULL;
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
