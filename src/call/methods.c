#include "call/methods.h"

#include "call/version.h"
#include "core/lock.h"
#include "core/suggest.h"

#include <stdio.h>
#include <string.h>

_Static_assert((int)REFL_METHODS_SLOT == (int)REFL_CACHE_METHODS, "call sites read this slot");

typedef refl_method_table table;

const refl_methods *refl_plain_functions;
static table *tables; // those in use

static void publish(const refl_type *type, table *it)
{
    if (type)
        REFL_STORE_RELEASE(refl_cache_slot(type, REFL_CACHE_METHODS), (void *)it);
    else
        REFL_STORE_RELEASE(&refl_plain_functions, (const refl_methods *)it);
}

static bool belongs_to(const refl_function *function, const refl_type *type)
{
    return function->owner == type ||
           (refl_is_a(type, function->owner) && !(function->flags & REFL_FUNCTION_CONSTRUCTOR));
}

static uint32_t depth_of(const refl_function *function)
{
    return function->owner ? function->owner->detail.depth : 0;
}

/// The live function that `type` has under the name of `handle`; NULL if there is none, or several.
static const refl_function *winner(const refl_type *type, const refl_handle *handle)
{
    const refl_name *name = &handle->function.detail.key;
    const refl_function *best = NULL;
    bool is_tied = false;
    for (const refl_handle *it = refl_handles_named(name->text, name->length); it; it = it->rival) {
        if (!refl_handle_is_live(it) || !belongs_to(&it->function, type) ||
            (best && depth_of(&it->function) < depth_of(best)))
            continue;
        is_tied = best && depth_of(&it->function) == depth_of(best);
        best = &it->function;
    }
    return is_tied ? NULL : best;
}

static const refl_function *ambiguous(refl_arena *arena, const refl_function *function)
{
    refl_handle *handle = REFL_ARENA_NEW(arena, refl_handle);
    if (!handle)
        return NULL;
    handle->function =
        (refl_function){.detail = {.key = function->detail.key, .code = &refl_no_version.code},
                        .name = function->name,
                        .owner = function->owner};
    handle->is_ambiguous = true;
    return &handle->function;
}

static void put(table *it, const refl_function *function)
{
    const refl_name **slot = refl_index_slot(&it->methods.index, &function->detail.key);
    it->count += *slot == REFL_NO_NAME;
    REFL_STORE_RELEASE(slot, &function->detail.key);
}

void refl_methods_changed(const refl_handle *handle)
{
    for (table **link = &tables; *link;) {
        table *it = *link;
        const bool is_affected = belongs_to(&handle->function, it->type);
        const refl_function *best = is_affected ? winner(it->type, handle) : NULL;
        const bool fits_in = best && !(handle->function.flags & REFL_FUNCTION_CONSTRUCTOR);
        if (is_affected && (!fits_in || 2 * it->count >= UINT64_MAX >> it->methods.index.shift)) {
            publish(it->type, NULL);
            *link = it->next;
            continue;
        }
        if (best)
            put(it, best);
        link = &it->next;
    }
}

void refl_methods_drop_all(void)
{
    for (; tables; tables = tables->next)
        publish(tables->type, NULL);
}

static refl_status fill(table *it, refl_arena *arena)
{
    size_t count = 1;
    for (const refl_handle *handle = refl_first_handle(); handle; handle = handle->later)
        count += refl_handle_is_live(handle) && belongs_to(&handle->function, it->type);
    REFL_TRY(refl_index_init(&it->methods.index, arena, 66 - refl_leading_zeros64(count)));
    const refl_function **constructor = it->constructors =
        refl_arena_array(arena, it->type ? count : 1, sizeof *constructor);
    if (!constructor)
        return REFL_ERROR_MEMORY;
    for (const refl_handle *handle = refl_first_handle(); handle; handle = handle->later) {
        if (!refl_handle_is_live(handle) || !belongs_to(&handle->function, it->type))
            continue;
        if (handle->function.flags & REFL_FUNCTION_CONSTRUCTOR)
            *constructor++ = &handle->function;
        const refl_function *best = winner(it->type, handle);
        if (!best && !(best = ambiguous(arena, &handle->function)))
            return REFL_ERROR_MEMORY;
        put(it, best);
    }
    return REFL_OK;
}

static const refl_methods *build_locked(const refl_type *type)
{
    if (refl_functions_update() != REFL_OK)
        return NULL;
    const refl_methods *ready =
        type ? *refl_cache_slot(type, REFL_CACHE_METHODS) : refl_plain_functions;
    if (ready)
        return ready;
    refl_arena arena = {0};
    table *it = REFL_ARENA_NEW(&arena, table);
    if (it)
        *it = (table){.methods.is_final = !type || !refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE),
                      .type = type,
                      .next = tables};
    const bool built = it && fill(it, &arena) == REFL_OK;
    refl_arena_close(&arena, built);
    if (!built)
        return NULL;
    publish(type, tables = it);
    return &it->methods;
}

REFL_COLD const refl_methods *refl_methods_build(const refl_type *type)
{
    refl_lock();
    const refl_methods *methods = build_locked(type);
    refl_unlock();
    return methods;
}

static const refl_function *find(const refl_type *type, const char *name)
{
    const refl_methods *methods = name ? refl_methods_of(type) : NULL;
    const refl_function *found =
        methods ? refl_index_find_inline(&methods->index, name, strlen(name)) : NULL;
    return found && !refl_handle_of(found)->is_ambiguous && refl_version_of(found) ? found : NULL;
}

const refl_function *refl_find_function(const char *name)
{
    return find(NULL, name);
}

const refl_function *refl_find_method(const refl_type *type, const char *name)
{
    return type ? find(type, name) : NULL;
}

REFL_COLD static void record_miss(const refl_type *type, const char *name)
{
    refl_suggestion suggestion = {.wanted = name, .length = strlen(name)};
    refl_lock();
    for (const refl_handle *handle = refl_first_handle(); handle; handle = handle->later)
        if (refl_handle_is_live(handle) && belongs_to(&handle->function, type))
            refl_suggest(&suggestion, handle->function.name);
    refl_unlock();
    refl_fail_suggesting(&suggestion, type ? "no such method" : "no such function");
    refl_error_in_name(name);
    if (type)
        refl_error_of(type->name);
}

const refl_function *refl_require_function(const refl_type *type, const char *name)
{
    if (!name) {
        refl_record_null("the name");
        return NULL;
    }
    const refl_methods *methods = refl_methods_of(type);
    const refl_function *found =
        methods ? refl_index_find_inline(&methods->index, name, strlen(name)) : NULL;
    if (methods && !found)
        record_miss(type, name);
    return found && refl_version_of(found) ? found : NULL;
}

static size_t list(const refl_type *type, const refl_function **functions, size_t capacity)
{
    size_t count = 0;
    refl_lock();
    refl_handle *first = refl_functions_update() == REFL_OK ? refl_first_handle() : NULL;
    for (uint32_t depth = 0; depth <= (type ? type->detail.depth : 0); depth++) {
        for (refl_handle *handle = first; handle; handle = handle->later) {
            const refl_function *function = &handle->function;
            if (depth_of(function) != depth || !belongs_to(function, type) ||
                winner(type, handle) != function || !refl_version_locked(handle))
                continue;
            if (functions && count < capacity)
                functions[count] = function;
            count++;
        }
    }
    refl_unlock();
    return count;
}

size_t refl_list_functions(const refl_function **functions, size_t capacity)
{
    return list(NULL, functions, capacity);
}

size_t refl_list_methods(const refl_type *type, const refl_function **methods, size_t capacity)
{
    return type ? list(type, methods, capacity) : 0;
}
