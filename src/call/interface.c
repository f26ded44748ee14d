#include "call/interface.h"

#include "call/methods.h"
#include "call/version.h"
#include "core/lock.h"
#include "core/registry.h"

#include <string.h>

enum {
    FEW = 16
};

bool refl_is_interface(const refl_type *type)
{
    return type && refl_note_find(type->notes, (refl_note_kind)REFL_NOTE_INTERFACE_[0]);
}

static bool has(const refl_pile *types, const refl_type *type)
{
    for (size_t i = 0; i < types->count; i++)
        if (((const refl_type **)types->items)[i] == type)
            return true;
    return false;
}

/// Adds the interfaces that a type and its bases claim, and those that these extend, each once.
static refl_status gather(const refl_type *type, refl_pile *found)
{
    if (type->base)
        REFL_TRY(gather(type->base, found));
    for (const refl_note *note = type->notes; (note = refl_note_find(note, REFL_NOTE_IMPLEMENTS));
         note = note->next) {
        const unsigned serial = refl_error_serial();
        const refl_type *contract = refl_find_type(note->text);
        if (!contract && refl_error_serial() != serial)
            return refl_failure();
        if (!refl_is_interface(contract))
            return refl_fail(REFL_ERROR_DECLARATION, "%s implements %s, which is no REFL_INTERFACE",
                             type->name, note->text);
        if (has(found, contract))
            continue;
        const refl_type **slot = refl_pile_push(found, sizeof contract);
        if (!slot)
            return REFL_ERROR_MEMORY;
        *slot = contract;
        REFL_TRY(gather(contract, found));
    }
    return REFL_OK;
}

size_t refl_list_interfaces(const refl_type *type, const refl_type **interfaces, size_t capacity)
{
    const refl_type *room[FEW];
    refl_pile found = REFL_PILE_IN(room);
    const size_t count = type && gather(type, &found) == REFL_OK ? found.count : 0;
    if (interfaces)
        memcpy(interfaces, found.items, (count < capacity ? count : capacity) * sizeof *room);
    refl_pile_free(&found);
    return count;
}

static refl_status find_claim(const refl_type *type, const refl_type *contract)
{
    const refl_type *room[FEW];
    refl_pile found = REFL_PILE_IN(room);
    refl_status status = gather(type, &found);
    if (status == REFL_OK && !has(&found, contract))
        status = refl_fail(REFL_ERROR_TYPE, "%s does not have REFL_IMPLEMENTS(%s)", type->name,
                           contract->name);
    refl_pile_free(&found);
    return status;
}

/// find_claim that remembers a few of its answers, for the calls that come again.
static refl_status check_claim(const refl_type *type, const refl_type *contract)
{
    const refl_methods *methods = refl_methods_of(type);
    if (!methods)
        return refl_failure();
    const refl_type **claims = refl_table_of(methods)->claims;
    size_t i = 0;
    for (const refl_type *known; i < REFL_KNOWN_CLAIMS && (known = REFL_LOAD_RELAXED(&claims[i]));
         i++)
        if (known == contract)
            return REFL_OK;
    REFL_TRY(find_claim(type, contract));
    if (i < REFL_KNOWN_CLAIMS)
        REFL_STORE_RELAXED(&claims[i], contract);
    return REFL_OK;
}

/// The method of `type` with the name, parameters and result of `wanted`, or NULL with an error.
static const refl_function *matching(const refl_type *type, const refl_function *wanted)
{
    const refl_methods *methods = refl_methods_of(type);
    if (!methods)
        return NULL;
    const refl_function *method = refl_methods_find(methods, &wanted->detail.key);
    const refl_version *ours = method ? refl_version_of(method) : NULL;
    const refl_version *theirs = ours ? refl_version_of(wanted) : NULL;
    const uint32_t needed = wanted->flags & (REFL_FUNCTION_METHOD | REFL_FUNCTION_CONST);
    if (theirs && (method->flags & (needed | REFL_FUNCTION_CONSTRUCTOR)) == needed &&
        refl_versions_agree(ours, theirs))
        return method;
    if (method && !theirs)
        return NULL;
    refl_buffer text = {0};
    if (refl_function_text(wanted, &text) == REFL_OK)
        refl_fail(REFL_ERROR_DECLARATION, "%s %s %s", type->name,
                  method ? "has a method that differs from" : "lacks", text.data);
    refl_buffer_free(&text);
    return NULL;
}

const refl_function *refl_select_implementation(const refl_type *type, const refl_function *wanted)
{
    if (check_claim(type, wanted->owner) == REFL_OK)
        return matching(type, wanted);
    refl_error_in_name("self");
    refl_error_of_function(wanted);
    return NULL;
}

static refl_status check_methods(const refl_type *type, const refl_type *contract)
{
    const unsigned serial = refl_error_serial();
    const size_t capacity = refl_list_methods(contract, NULL, 0);
    const refl_function **wanted =
        refl_reallocate(NULL, 0, capacity + 1, sizeof *wanted, REFL_ALIGNOF(const refl_function *));
    const size_t count = wanted ? refl_list_methods(contract, wanted, capacity) : 0;
    // A method that cannot be built is left out of the list, with an error.
    refl_status status = refl_error_serial() == serial ? REFL_OK : refl_failure();
    for (size_t i = 0; status == REFL_OK && i < count && i < capacity; i++)
        if ((wanted[i]->flags & REFL_FUNCTION_ABSTRACT) && !matching(type, wanted[i]))
            status = refl_failure();
    refl_free(wanted);
    return status;
}

/// Checks that `type` has the methods of every interface that `claimant` claims.
static refl_status check_claims_of(const refl_type *type, const refl_type *claimant)
{
    const refl_type *room[FEW];
    refl_pile found = REFL_PILE_IN(room);
    refl_status status = gather(claimant, &found);
    for (size_t i = 0; status == REFL_OK && i < found.count; i++)
        status = check_methods(type, ((const refl_type **)found.items)[i]);
    refl_pile_free(&found);
    return status;
}

refl_status refl_check_implements(const refl_type *type, const refl_type *contract)
{
    if (!type || !contract)
        return refl_fail_null(type ? "the interface" : "the type");
    if (!refl_is_interface(contract))
        return refl_fail(REFL_ERROR_TYPE, "%s is no REFL_INTERFACE", contract->name);
    REFL_TRY(check_claim(type, contract));
    REFL_TRY(check_methods(type, contract));
    return check_claims_of(type, contract);
}

bool refl_implements(const refl_type *type, const refl_type *contract)
{
    return refl_check_implements(type, contract) == REFL_OK;
}

static refl_status check_declarations(void)
{
    REFL_TRY(refl_functions_update());
    for (refl_handle *handle = refl_first_handle(); handle; handle = handle->later)
        if (refl_handle_is_live(handle) && !refl_version_locked(handle))
            return refl_failure();
    return refl_check_owners();
}

refl_status refl_check_functions(void)
{
    refl_lock();
    refl_status status = check_declarations();
    refl_unlock();
    REFL_TRY(status);
    refl_pile types = {0};
    status = refl_gather_types(NULL, &types);
    for (size_t i = 0; status == REFL_OK && i < types.count; i++) {
        const refl_type *type = ((const refl_type **)types.items)[i];
        if (!(type->flags & REFL_FLAG_ABSTRACT)) // it may leave the methods to derived types
            status = check_claims_of(type, type);
    }
    refl_pile_free(&types);
    return status;
}
