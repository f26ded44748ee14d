/// The public functions that make, copy and free instances.
#include "value/flat.h"
#include "value/init.h"
#include "value/reach.h"
#include "value/storage.h"
#include "value/transaction.h"

#include <refl/lifetime.h>
#include <string.h>

static refl_status named(refl_status status, const refl_type *type)
{
    return status == REFL_OK ? REFL_OK : refl_error_of(type->name);
}

refl_ref refl_real(refl_ref ref)
{
    if (ref.type && ref.ptr)
        ref.type = refl_real_type(ref.type, ref.ptr);
    return ref;
}

refl_status refl_init(refl_ref ref)
{
    REFL_TRY(refl_check_ref(ref));
    REFL_TRY(refl_check_creatable(ref.type));
    return named(refl_init_all(ref.type, ref.ptr, 1), ref.type);
}

static refl_status check_not_object(const refl_type *type)
{
    return type->flags & REFL_FLAG_IDENTITY
               ? refl_fail(REFL_ERROR_TYPE, "%s is an object, which only refl_destroy ends",
                           type->name)
               : REFL_OK;
}

refl_status refl_fini(refl_ref ref)
{
    REFL_TRY(refl_check_ref(ref));
    REFL_TRY(check_not_object(ref.type));
    return named(refl_release_instance(refl_real_type(ref.type, ref.ptr), ref.ptr), ref.type);
}

REFL_NOINLINE static refl_ref new_in_general(const refl_type *type)
{
    if (!type) {
        refl_record_bad_ref((refl_ref){0});
        return (refl_ref){0};
    }
    void *instance = refl_allocate_instance(type);
    if (instance && named(refl_init_all(type, instance, 1), type) != REFL_OK) {
        refl_free(instance);
        instance = NULL;
    }
    return (refl_ref){type, instance};
}

/// The copy is most of refl_new's own work, so it has one more class of sizes than refl_copy_bytes.
REFL_INLINE void copy_image(char *to, const char *image, size_t size)
{
    if (size - 64 > 32) {
        refl_copy_bytes(to, image, size);
        return;
    }
    memcpy(to, image, 64);
    memcpy(to + size - 32, image + size - 32, 32);
}

refl_ref refl_new(const refl_type *type)
{
    const refl_plan *plan = REFL_LIKELY(type) ? refl_plan_ready(type) : NULL;
    void *instance = REFL_LIKELY(plan && plan->is_simple) ? malloc(type->size) : NULL;
    if (REFL_UNLIKELY(!instance))
        return new_in_general(type);
    // Reading these again costs less than keeping them across the call.
    copy_image(instance, refl_plan_ready(type)->image, type->size);
    return (refl_ref){type, instance};
}

refl_ref refl_clone(refl_ref source)
{
    if (refl_check_ref(source) != REFL_OK)
        return (refl_ref){source.type, NULL};
    const refl_type *type = refl_real_type(source.type, source.ptr);
    void *instance = refl_allocate_instance(type);
    if (instance && named(refl_construct_copy(type, instance, source.ptr), type) != REFL_OK) {
        refl_free(instance);
        instance = NULL;
    }
    return (refl_ref){type, instance};
}

REFL_NOINLINE static refl_status delete_in_general(refl_ref ref)
{
    const refl_plan *plan = ref.type && ref.ptr ? refl_plan_ready(ref.type) : NULL;
    if (plan && plan->is_simple && plan->flat)
        refl_release_flat(plan, ref.ptr);
    else if (ref.ptr)
        REFL_TRY(refl_fini(ref));
    refl_free_inline(ref.ptr);
    return REFL_OK;
}

refl_status refl_delete(refl_ref ref)
{
    const refl_plan *plan =
        REFL_LIKELY(ref.type) && REFL_LIKELY(ref.ptr) ? refl_plan_ready(ref.type) : NULL;
    if (REFL_UNLIKELY(!plan))
        return delete_in_general(ref);
    if (plan->usual == REFL_ONE_STRING
            ? refl_load_pointer((char *)ref.ptr + plan->string_offset) != NULL
            : plan->usual == REFL_UNUSUAL)
        return delete_in_general(ref);
    refl_system_free(ref.ptr);
    return REFL_OK;
}

/// Replaces the two types with the real ones, which must be the same.
static refl_status check_pair(refl_ref *a, refl_ref *b)
{
    REFL_TRY(refl_check_ref(*a));
    REFL_TRY(refl_check_ref(*b));
    *a = refl_real(*a);
    *b = refl_real(*b);
    if (a->type != b->type)
        return refl_fail(REFL_ERROR_TYPE, "the types differ: %s and %s", a->type->name,
                         b->type->name);
    return refl_is_counted(a->type) ? refl_check_resizable(a->type) : REFL_OK;
}

/// What the new contents of `to` refer to in the old must not dangle.
static refl_status doom_owned(refl_pile *doomed, refl_ref to)
{
    return refl_may_refer(to.type, to.type) ? refl_doom(doomed, to.type, to.ptr, 1) : REFL_OK;
}

static refl_status copy_over(refl_ref to, refl_ref from)
{
    refl_pile doomed = {0};
    refl_status status = doom_owned(&doomed, to);
    if (status == REFL_OK && (status = refl_replace(to, from.ptr)) == REFL_OK)
        refl_retarget(to, &doomed);
    refl_pile_free(&doomed);
    return status;
}

REFL_NOINLINE static refl_status copy_in_general(refl_ref to, refl_ref from)
{
    REFL_TRY(check_pair(&to, &from));
    if (to.ptr == from.ptr)
        return REFL_OK;
    REFL_TRY(named(copy_over(to, from), to.type));
    refl_notify_changed(to, NULL);
    return REFL_OK;
}

refl_status refl_copy(refl_ref to, refl_ref from)
{
    if (REFL_UNLIKELY(!to.type) || REFL_UNLIKELY(to.type != from.type) || REFL_UNLIKELY(!to.ptr) ||
        REFL_UNLIKELY(!from.ptr) || REFL_UNLIKELY(to.ptr == from.ptr))
        return copy_in_general(to, from);
    const refl_plan *plan = refl_plan_ready(to.type);
    if (REFL_UNLIKELY(!plan || !plan->spans))
        return copy_in_general(to, from);
    return REFL_LIKELY(refl_replace_flat(plan, to.ptr, from.ptr) == REFL_OK)
               ? REFL_OK
               : refl_error_of(to.type->name);
}

static refl_status refuse_inside(void *address, void *start, size_t size)
{
    return (uintptr_t)address - (uintptr_t)start < size
               ? refl_fail(REFL_ERROR_ARGUMENT, "a value cannot be moved into itself")
               : REFL_OK;
}

static refl_status check_movable(refl_ref to, refl_ref from)
{
    if (to.type->flags & (REFL_FLAG_IDENTITY | REFL_FLAG_FLEXIBLE) || refl_is_counted(to.type))
        return refl_fail(REFL_ERROR_TYPE, "%s cannot be moved", to.type->name);
    const refl_tracer tracer = {.block = refuse_inside, .context = to.ptr};
    return refl_trace(from.type, from.ptr, 1, &tracer);
}

/// `from` may be a part of `to`, so it is taken out before `to` is finalised.
static refl_status move_through(void *taken, refl_ref to, refl_ref from)
{
    const size_t size = to.type->size;
    refl_pile doomed = {0};
    memcpy(taken, from.ptr, size);
    memset(from.ptr, 0, size);
    const refl_status status = doom_owned(&doomed, to);
    if (status == REFL_OK) {
        refl_release_instance(to.type, to.ptr);
        refl_follow_move(to.type, memcpy(to.ptr, taken, size), from.ptr);
        refl_retarget(to, &doomed);
        refl_notify_changed(to, NULL);
    } else {
        memcpy(from.ptr, taken, size);
    }
    refl_pile_free(&doomed);
    return status;
}

refl_status refl_move(refl_ref to, refl_ref from)
{
    REFL_TRY(check_pair(&to, &from));
    if (to.ptr == from.ptr)
        return REFL_OK;
    REFL_TRY(check_movable(to, from));
    refl_scratch scratch;
    void *taken = refl_scratch_open(&scratch, to.type);
    const refl_status status = taken ? move_through(taken, to, from) : REFL_ERROR_MEMORY;
    refl_scratch_close(&scratch);
    return status;
}

refl_status refl_swap(refl_ref a, refl_ref b)
{
    REFL_TRY(check_pair(&a, &b));
    if (a.ptr == b.ptr)
        return REFL_OK;
    REFL_TRY(check_movable(a, b));
    REFL_TRY(check_movable(b, a));
    for (char *left = a.ptr, *right = b.ptr; left < (char *)a.ptr + a.type->size; left++, right++) {
        const char byte = *left;
        *left = *right;
        *right = byte;
    }
    refl_follow_move(a.type, a.ptr, b.ptr);
    refl_follow_move(b.type, b.ptr, a.ptr);
    refl_notify_changed(a, NULL);
    refl_notify_changed(b, NULL);
    return REFL_OK;
}
