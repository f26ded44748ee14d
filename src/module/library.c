/// What is the same on every system.
#include "module/library.h"

#include "core/mutex.h"
#include "core/registry.h"

#include <string.h>

static refl_mutex turn = REFL_MUTEX_INIT;

void refl_library_lock(void)
{
    refl_mutex_lock(&turn);
}

void refl_library_unlock(void)
{
    refl_mutex_unlock(&turn);
}

refl_status refl_fail_irregular(void)
{
    return refl_fail(REFL_ERROR_IO, "it is not a regular file");
}

refl_status refl_fail_unresolved(const char *reason, bool is_ours)
{
    return refl_fail(REFL_ERROR_IO, "%s%s", reason,
                     is_ours ? "; the host needs refl_enable_plugins" : "");
}

static refl_status fail_second_copy(void)
{
    return refl_fail(REFL_ERROR_DECLARATION,
                     "it brings a second copy of refl; a plugin must not link "
                     "librefl, but use its host's (see refl_enable_plugins)");
}

refl_status refl_check_mark(const void *mark)
{
    return mark && mark != refl_registry_mark ? fail_second_copy() : REFL_OK;
}

static bool has_text(const refl_buffer *bytes, const char *text)
{
    const char *end = bytes->data + bytes->size; // a NUL is there
    for (const char *at = bytes->data; (at = memchr(at, *text, (size_t)(end - at))); at++)
        if (strncmp(at, text, strlen(text)) == 0)
            return true;
    return false;
}

refl_status refl_library_examine(refl_library *library, const refl_buffer *bytes)
{
    REFL_TRY(refl_binary_check(bytes));
    // A linked archive shows in the file, even with its symbols hidden.
    if (has_text(bytes, refl_registry_mark))
        return fail_second_copy();
    return refl_binary_functions(bytes, &library->functions);
}

void refl_library_forget(refl_library *library)
{
    refl_functions_free(&library->functions);
    *library = (refl_library){0};
}

uintptr_t refl_library_counterpart(const refl_library *old, const refl_library *next,
                                   uintptr_t address)
{
    const uintptr_t offset =
        refl_function_counterpart(&old->functions, &next->functions, address - old->base);
    return offset ? next->base + offset : 0;
}
