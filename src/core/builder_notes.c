/// From the members of a spec to the notes that a declaration would have had.
#include "core/builder.h"
#include "core/resolve.h"

#include <math.h>
#include <string.h>

static const void *keep(refl_notes *notes, const void *bytes, size_t size)
{
    if (!bytes || notes->status != REFL_OK)
        return NULL;
    const void *copy = refl_arena_copy(notes->arena, bytes, size);
    if (!copy)
        notes->status = REFL_ERROR_MEMORY;
    return copy;
}

static const char *keep_text(refl_notes *notes, const char *text)
{
    return keep(notes, text, text ? strlen(text) : 0);
}

static void refuse(refl_notes *notes, const char *cause)
{
    if (notes->status == REFL_OK)
        notes->status = refl_fail(REFL_ERROR_DECLARATION, "%s", cause);
}

void refl_notes_add(refl_notes *notes, refl_note note)
{
    note.text = note.text ? keep_text(notes, note.text) : "";
    note.key = keep_text(notes, note.key);
    note.data = keep(notes, note.data, note.extra);
    refl_note *added = refl_unconst(keep(notes, &note, sizeof note));
    if (!added)
        return;
    if (notes->last)
        notes->last->next = added;
    else
        notes->first = added;
    notes->last = added;
}

static void add_text(refl_notes *notes, refl_note_kind kind, const char *text)
{
    if (text)
        refl_notes_add(notes, (refl_note){.kind = kind, .text = text});
}

void refl_notes_add_each(refl_notes *notes, refl_note_kind kind, const char *const *texts)
{
    for (; texts && *texts; texts++)
        add_text(notes, kind, *texts);
}

void refl_notes_add_common(refl_notes *notes, const char *doc, const refl_labels *labels,
                           uint32_t flags, uint32_t allowed)
{
    if (flags & ~allowed)
        refuse(notes, "one of its flags cannot be given here");
    if (flags)
        refl_notes_add(notes, (refl_note){.kind = REFL_NOTE_FLAGS, .number = flags});
    add_text(notes, REFL_NOTE_DOC, doc);
    add_text(notes, REFL_NOTE_CATEGORY, labels->category);
    add_text(notes, REFL_NOTE_KEY, labels->key);
    refl_notes_add_each(notes, REFL_NOTE_FORMERLY, labels->formerly);
    for (const char *const *at = labels->meta; at && notes->status == REFL_OK && *at; at += 2) {
        if (!at[1])
            refuse(notes, "its last meta key has no text");
        refl_notes_add(notes, (refl_note){.kind = REFL_NOTE_META, .key = at[0], .text = at[1]});
    }
}

/// What a hook's `which` points to.
typedef struct bound_hook {
    const refl_hooks *hooks;
    refl_hook_kind kind;
} bound_hook;

static refl_status dispatch(uintptr_t which, void *self, void *a)
{
    const bound_hook *bound = (const bound_hook *)which;
    const refl_hooks *hooks = bound->hooks;
    switch (bound->kind) {
    case REFL_HOOK_INIT:
        return hooks->init(hooks->user, self);
    case REFL_HOOK_FINI:
        hooks->fini(hooks->user, self);
        return REFL_OK;
    case REFL_HOOK_COPY:
        return hooks->copy(hooks->user, self, a);
    case REFL_HOOK_LOAD:
        return hooks->load(hooks->user, self);
    case REFL_HOOK_CHANGED:
        hooks->change(hooks->user, self, a);
        return REFL_OK;
    case REFL_HOOK_DYNAMIC_TYPE:
        *(const refl_type **)a = hooks->dynamic_type(hooks->user, self);
        return REFL_OK;
    case REFL_HOOK_MIGRATE:
        return hooks->migrate(hooks->user, self, *(const unsigned *)a);
    case REFL_HOOK_ENCODE:
        return hooks->encode(hooks->user, self, a);
    case REFL_HOOK_DECODE:
        return hooks->decode(hooks->user, self, a);
    case REFL_HOOK_GET:
        return hooks->get(hooks->user, self, a);
    default:
        return hooks->set(hooks->user, self, a);
    }
}

void refl_notes_add_hooks(refl_notes *notes, const refl_hooks *hooks, bool of_member)
{
    if (!hooks)
        return;
    const bool given[REFL_HOOK_COUNT] = {
        [REFL_HOOK_INIT] = hooks->init != NULL,
        [REFL_HOOK_FINI] = hooks->fini != NULL,
        [REFL_HOOK_COPY] = hooks->copy != NULL,
        [REFL_HOOK_LOAD] = hooks->load != NULL,
        [REFL_HOOK_CHANGED] = hooks->change != NULL,
        [REFL_HOOK_DYNAMIC_TYPE] = hooks->dynamic_type != NULL,
        [REFL_HOOK_MIGRATE] = hooks->migrate != NULL,
        [REFL_HOOK_ENCODE] = hooks->encode != NULL,
        [REFL_HOOK_DECODE] = hooks->decode != NULL,
        [REFL_HOOK_GET] = hooks->get != NULL,
        [REFL_HOOK_SET] = hooks->set != NULL,
    };
    if (given[REFL_HOOK_ENCODE] != given[REFL_HOOK_DECODE])
        refuse(notes, "encode and decode go together");
    if (hooks->get ? !of_member : hooks->set != NULL)
        refuse(notes, "a getter belongs on a member, and a setter needs one");
    bound_hook bound = {keep(notes, hooks, sizeof *hooks), REFL_HOOK_INIT};
    for (unsigned kind = 0; kind < REFL_HOOK_COUNT; kind++) {
        if (!given[kind])
            continue;
        bound.kind = (refl_hook_kind)kind;
        const refl_hook hook = {dispatch, (uintptr_t)keep(notes, &bound, sizeof bound)};
        refl_notes_add(notes, (refl_note){.kind = REFL_NOTE_HOOK, .number = kind, .hook = hook});
    }
}

static bool read_number(const refl_value *value, long double *number)
{
    if (value->kind == REFL_VALUE_BOOL)
        *number = value->boolean;
    else if (value->kind == REFL_VALUE_INT)
        *number = (long double)value->integer;
    else if (value->kind == REFL_VALUE_UINT)
        *number = (long double)value->natural;
    else if (value->kind == REFL_VALUE_FLOAT)
        *number = value->real;
    return value->kind >= REFL_VALUE_BOOL && value->kind <= REFL_VALUE_FLOAT;
}

void refl_notes_add_range(refl_notes *notes, const refl_value *minimum, const refl_value *maximum)
{
    long double bounds[2] = {-HUGE_VALL, HUGE_VALL};
    if ((minimum->kind != REFL_VALUE_NIL && !read_number(minimum, &bounds[0])) ||
        (maximum->kind != REFL_VALUE_NIL && !read_number(maximum, &bounds[1])))
        refuse(notes, "the bounds of its range must be numbers");
    if (minimum->kind != REFL_VALUE_NIL || maximum->kind != REFL_VALUE_NIL)
        refl_notes_add(
            notes, (refl_note){.kind = REFL_NOTE_RANGE, .data = bounds, .extra = sizeof bounds});
}

static refl_status fail_mismatch(const refl_type *type)
{
    return refl_fail(REFL_ERROR_TYPE, "it is not a value of %s", type->name);
}

static refl_status store_scalar(const refl_type *type, const refl_value *value, void *to)
{
    const unsigned tag = type->detail.tag;
    int64_t constant = 0;
    long double number = 0;
    if (value->kind == REFL_VALUE_STRING && refl_is_enum(type)) {
        REFL_TRY(refl_enum_parse(type, value->string.text, value->string.length, &constant));
        return refl_number_store(tag, to, refl_number_of_constant(type, constant));
    }
    // A long double may be too narrow for a 64-bit integer.
    if (value->kind == REFL_VALUE_INT)
        return refl_number_store(tag, to, refl_number_of_int(value->integer));
    if (value->kind == REFL_VALUE_UINT)
        return refl_number_store(tag, to, refl_number_of_uint(value->natural));
    return read_number(value, &number) ? refl_long_double_store(tag, to, number)
                                       : fail_mismatch(type);
}

static refl_status store_text(refl_notes *notes, const refl_type *type, refl_string text, void *to)
{
    if (memchr(text.text, '\0', text.length))
        return refl_fail(REFL_ERROR_RANGE, "the text holds a NUL");
    if (type->kind == REFL_KIND_CHARS) // the missing terminator of one too long is noticed later
        memcpy(to, text.text, text.length < type->size ? text.length : type->size);
    else
        *(const char **)to = keep(notes, text.text, text.length);
    return notes->status;
}

static refl_status store_value(refl_notes *notes, const refl_value *value, void *to)
{
    refl_value borrowed = *value;
    borrowed.owned = false;
    if (value->kind == REFL_VALUE_STRING) {
        borrowed.string.text = keep(notes, value->string.text, value->string.length);
        borrowed.unterminated = false;
    }
    memcpy(to, &borrowed, sizeof borrowed);
    return notes->status;
}

/// A default keeps only the name of a type, so that has to lead back to it.
static refl_status store_type(refl_notes *notes, const refl_type *type, const refl_type *value,
                              void *to)
{
    const refl_type *base = refl_recipe_of(type)->element;
    if (refl_resolve_spelling(value->name) != value)
        return refl_fail(REFL_ERROR_TYPE, "%s cannot be found by its name", value->name);
    if (base && base->kind != REFL_KIND_OPAQUE && !refl_is_a(value, base))
        return refl_fail(REFL_ERROR_TYPE, "%s does not derive from %s", value->name, base->name);
    return store_text(notes, type, (refl_string){value->name, strlen(value->name)}, to);
}

/// Writes the default as the data of a REFL_DEFAULT.
static refl_status store_default(refl_notes *notes, const refl_type *type, const refl_value *value,
                                 void *to)
{
    if (type->kind == REFL_KIND_VALUE)
        return store_value(notes, value, to);
    if (type->kind == REFL_KIND_TYPE && value->kind == REFL_VALUE_TYPE && value->type)
        return store_type(notes, type, value->type, to);
    if (value->kind >= REFL_VALUE_LIST && type->kind != REFL_KIND_TYPE) {
        REFL_TRY(refl_check_ref(value->ref));
        if (value->ref.type->detail.storage != type->detail.storage)
            return fail_mismatch(type);
        memcpy(to, value->ref.ptr, type->size);
        return REFL_OK;
    }
    if (refl_is_scalar(type))
        return store_scalar(type, value, to);
    const bool takes_text = type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_CHARS ||
                            type->kind == REFL_KIND_TYPE;
    return takes_text && value->kind == REFL_VALUE_STRING
               ? store_text(notes, type, value->string, to)
               : fail_mismatch(type);
}

void refl_notes_add_default(refl_notes *notes, const refl_type *type, const refl_value *initial)
{
    if (initial->kind == REFL_VALUE_NIL || notes->status != REFL_OK)
        return;
    void *bytes = refl_arena_array(notes->arena, type->size, 1);
    notes->status = bytes ? store_default(notes, type, initial, bytes) : REFL_ERROR_MEMORY;
    if (notes->status != REFL_OK && notes->status != REFL_ERROR_MEMORY)
        notes->status =
            refl_fail(REFL_ERROR_DECLARATION, "wrong default: %s", refl_last_error()->cause);
    refl_notes_add(
        notes,
        (refl_note){.kind = REFL_NOTE_DEFAULT, .data = bytes, .extra = (uint32_t)type->size});
}
