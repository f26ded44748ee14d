#include "serial/form.h"

#include "core/registry.h"
#include "serial/quick/steps.h"

static refl_form_kind kind_of_pointer(const refl_type *type)
{
    if (type->flags & REFL_FLAG_OWNED)
        return REFL_FORM_CHILD;
    return refl_recipe_of(type)->element->flags & REFL_FLAG_IDENTITY ? REFL_FORM_OBJECT
                                                                     : REFL_FORM_REFERENCE;
}

static refl_form_kind kind_of(const refl_type *type)
{
    static const uint8_t kinds[] = {
        [REFL_KIND_BOOL] = REFL_FORM_BOOL,         [REFL_KIND_INT] = REFL_FORM_NUMBER,
        [REFL_KIND_UINT] = REFL_FORM_NUMBER,       [REFL_KIND_FLOAT] = REFL_FORM_NUMBER,
        [REFL_KIND_ENUM] = REFL_FORM_ENUM,         [REFL_KIND_FLAGS] = REFL_FORM_ENUM,
        [REFL_KIND_STRING] = REFL_FORM_STRING,     [REFL_KIND_CHARS] = REFL_FORM_CHARS,
        [REFL_KIND_ARRAY] = REFL_FORM_ARRAY,       [REFL_KIND_STRUCT] = REFL_FORM_STRUCT,
        [REFL_KIND_SEQUENCE] = REFL_FORM_SEQUENCE, [REFL_KIND_MAP] = REFL_FORM_MAP,
        [REFL_KIND_VALUE] = REFL_FORM_VALUE,       [REFL_KIND_TYPE] = REFL_FORM_TYPE,
    };
    if (type->kind == REFL_KIND_POINTER)
        return kind_of_pointer(type);
    if ((type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_CHARS) && type->length == 0)
        return REFL_FORM_OPAQUE;
    return (refl_form_kind)kinds[type->kind];
}

static refl_leaf leaf_of(const refl_form *form)
{
    const refl_type *type = form->type;
    if (form->kind == REFL_FORM_STRING && (type->flags & REFL_FLAG_OWNED))
        return REFL_LEAF_STRING;
    return !form->range && (form->kind == REFL_FORM_NUMBER || form->kind == REFL_FORM_BOOL)
               ? refl_leaf_of_scalar(type)
               : REFL_LEAF_NONE;
}

/// Ends every change to a form.
static void classify(refl_form *form)
{
    form->leaf = (uint8_t)leaf_of(form);
    refl_find_shortcut(form);
}

/// Whether the instance's own bytes hold something that `matches`.
static bool holds(const refl_type *type, bool (*matches)(const refl_type *, const refl_property *))
{
    if (matches(type, NULL))
        return true;
    if (type->kind == REFL_KIND_ARRAY || refl_recipe_of(type)->layout == REFL_LAYOUT_INLINE)
        return holds(refl_recipe_of(type)->element, matches);
    for (size_t i = 0; i < type->property_count; i++) {
        const refl_property *property = &type->properties[i];
        const bool in_memory = !(property->flags & REFL_FLAG_ACCESSOR);
        const refl_type *member = refl_property_type(property);
        if (!member || matches(member, property) || (in_memory && holds(member, matches)))
            return true;
    }
    return false;
}

static bool knows_its_address(const refl_type *type, const refl_property *property)
{
    return (property && property->detail.member->setter) || kind_of(type) == REFL_FORM_REFERENCE ||
           refl_hook_of(type, REFL_HOOK_INIT) || refl_hook_of(type, REFL_HOOK_LOAD) ||
           refl_hook_of(type, REFL_HOOK_COPY);
}

static bool is_transient(const refl_type *type, const refl_property *property)
{
    (void)type;
    return property &&
           (property->flags & (REFL_FLAG_TRANSIENT | REFL_FLAG_ACCESSOR)) == REFL_FLAG_TRANSIENT;
}

/// Starts a form with what the type alone says, or with the codec among `notes`.
static refl_status start(refl_form *form, const refl_type *type, const refl_note *notes)
{
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        return refl_failure();
    *form = (refl_form){
        .type = type,
        .as_number = (type->flags & REFL_FLAG_AS_NUMBER) != 0,
        .movable = !holds(type, knows_its_address),
        .prepares = plan->has_init_hooks || holds(type, is_transient),
        .generation = plan->generation,
        .plan = plan,
        .encode = refl_note_hook(notes, REFL_HOOK_ENCODE),
        .decode = refl_note_hook(notes, REFL_HOOK_DECODE),
    };
    form->kind = (uint8_t)(form->encode ? REFL_FORM_CODEC : kind_of(type));
    return REFL_OK;
}

static refl_status build(refl_form *form, refl_arena *arena, const refl_type *type)
{
    // A base's codec knows nothing of a derived type, so only the type's own notes count.
    const refl_type *origin = refl_recipe_of(type)->origin;
    REFL_TRY(start(form, type, origin ? origin->notes : type->notes));
    if (form->kind == REFL_FORM_STRUCT)
        REFL_TRY(refl_fields_build(form, arena));
    if (form->kind == REFL_FORM_ENUM) {
        REFL_TRY(refl_constant_keys_build(form, arena));
        REFL_TRY(refl_quick_names_build(form, arena));
    }
    classify(form);
    return REFL_OK;
}

static bool is_current(const refl_form *form)
{
    return form && (form->generation == 0 || form->generation == refl_generation());
}

REFL_COLD static const refl_form *build_and_publish(const refl_type *type)
{
    refl_arena arena = {0};
    refl_form *form = REFL_ARENA_NEW(&arena, refl_form);
    const bool built = form && build(form, &arena, type) == REFL_OK;
    // Threads that race here make equal forms, and either will do.
    if (built)
        REFL_STORE_RELEASE(refl_cache_slot(type, REFL_CACHE_SERIAL), form);
    refl_arena_close(&arena, built);
    return built ? form : NULL;
}

const refl_form *refl_form_of(const refl_type *type)
{
    const refl_form *form = REFL_LOAD_ACQUIRE(refl_cache_slot(type, REFL_CACHE_SERIAL));
    return REFL_LIKELY(is_current(form)) ? form : build_and_publish(type);
}

/// Copies the type's form, less the element that is cached for it.
static refl_status copy_form_of(refl_form *form, const refl_type *type)
{
    const refl_form *own = refl_form_of(type);
    if (!own)
        return refl_failure();
    *form = (refl_form){0};
    __builtin_memcpy(form, own, offsetof(refl_form, element));
    return REFL_OK;
}

refl_status refl_form_of_property(refl_form *form, const refl_property *property)
{
    const refl_type *type = refl_property_type(property);
    if (!type)
        return refl_failure();
    REFL_TRY(refl_note_hook(property->notes, REFL_HOOK_ENCODE) ? start(form, type, property->notes)
                                                               : copy_form_of(form, type));
    form->range = property->range;
    form->as_number |= (property->flags & REFL_FLAG_AS_NUMBER) != 0;
    form->starts_as_zero = form->kind == REFL_FORM_ARRAY && !property->detail.member->fallback;
    classify(form);
    return REFL_OK;
}

static bool has_rules(const refl_property *held)
{
    return held && (held->range || (held->flags & REFL_FLAG_AS_NUMBER) ||
                    refl_note_hook(held->notes, REFL_HOOK_ENCODE));
}

/// The form of elements to which a range or the like is handed down.
static const refl_form *ruled_element(const refl_form *holder, const refl_property *held)
{
    refl_form form = {0};
    if ((held ? refl_form_of_property(&form, held) : copy_form_of(&form, holder->plan->element)) !=
        REFL_OK)
        return NULL;
    form.range = form.range ? form.range : holder->range;
    form.as_number |= holder->as_number;
    form.starts_as_zero = holder->starts_as_zero && holder->kind == REFL_FORM_ARRAY;
    classify(&form);
    refl_arena arena = {0};
    const refl_form *lasting = refl_arena_copy(&arena, &form, sizeof form);
    refl_arena_close(&arena, lasting != NULL);
    return lasting;
}

const refl_form *refl_element_form_build(const refl_form *holder)
{
    const refl_form *element = REFL_LOAD_ACQUIRE(&holder->element);
    if (is_current(element))
        return element;
    const refl_property *held = holder->type->detail.traits->held_element;
    element = holder->range || holder->as_number || has_rules(held)
                  ? ruled_element(holder, held)
                  : refl_form_of(holder->plan->element);
    if (element)
        REFL_STORE_RELEASE(&((refl_form *)refl_unconst(holder))->element, element);
    return element;
}

refl_status refl_fail_unsaved(const refl_type *type)
{
    if (type->kind != REFL_KIND_OPAQUE)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "the flexible array has no length; add REFL_COUNT");
    const refl_status code = refl_fail_opaque(type);
    return refl_fail(code, "%s; or give the member REFL_TRANSIENT or a REFL_CODEC",
                     refl_last_error()->cause);
}

refl_status refl_fail_too_deep(size_t limit)
{
    return refl_fail(REFL_ERROR_LIMIT, "it is nested more than %zu deep; raise max_depth", limit);
}
