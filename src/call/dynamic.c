/// Listing dynamic properties. Getting and setting them is part of every walk.
#include "core/descriptor.h"

#include <refl/container.h>
#include <refl/dynamic.h>
#include <refl/lifetime.h>
#include <string.h>

refl_status refl_add_name(refl_value *names, const char *name)
{
    if (!names || !name)
        return refl_fail_null(names ? "the name" : "the list");
    if (names->kind != REFL_VALUE_LIST)
        return refl_fail(REFL_ERROR_TYPE, "the names are %s, not a list",
                         refl_value_kind_name(names->kind));
    refl_value copy = {0};
    REFL_TRY(refl_value_set(&copy, name));
    refl_value *added = refl_append(names->ref, "").ptr;
    if (!added) {
        refl_value_fini(&copy);
        return refl_failure();
    }
    *added = copy;
    return REFL_OK;
}

/// Drops the names that are repeated, and those that a declared property hides.
static refl_status drop_hidden(const refl_type *type, refl_list *names)
{
    refl_value seen = {0};
    REFL_TRY(refl_value_new_map(&seen));
    refl_status status = REFL_OK;
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++) {
        refl_value name = names->items[i];
        const size_t before = refl_length(seen.ref, "");
        if (status == REFL_OK && name.kind == REFL_VALUE_STRING &&
            !refl_find_property(type, name.string.text))
            status = refl_set(seen.ref, refl_steps(&name, 1), 0);
        if (status == REFL_OK && refl_length(seen.ref, "") > before)
            names->items[kept++] = name;
        else
            refl_value_fini(&name);
    }
    names->count = kept;
    refl_value_fini(&seen);
    return status;
}

refl_status refl_list_dynamic(refl_ref ref, refl_value *names)
{
    if (!names)
        return refl_fail_null("the list");
    REFL_TRY(refl_check_ref(ref));
    const char *subject = ref.type->name;
    ref = refl_real(ref);
    refl_value found = {0};
    refl_status status = refl_value_new_list(&found);
    for (const refl_type *type = ref.type; type && status == REFL_OK; type = type->base) {
        const refl_hook *hook = refl_note_hook(type->notes, REFL_HOOK_DYNAMIC_LIST);
        status = hook ? refl_hook_call(hook, ref.ptr, &found) : REFL_OK;
    }
    if (status == REFL_OK && found.kind == REFL_VALUE_LIST)
        status = drop_hidden(ref.type, found.ref.ptr);
    refl_value_fini(status == REFL_OK ? names : &found);
    if (status != REFL_OK)
        return refl_error_of(subject);
    *names = found;
    return REFL_OK;
}
