/// The names of constants and types in files.
#include "core/index.h"
#include "core/registry.h"
#include "core/suggest.h"
#include "serial/form.h"

#include <stdio.h>
#include <string.h>

static refl_status add_key(refl_pile *keys, const char *text, const refl_constant *constant)
{
    refl_constant_key *key = refl_pile_push(keys, sizeof *key);
    if (key)
        *key = (refl_constant_key){refl_name_of(text, strlen(text)), constant};
    return key ? REFL_OK : REFL_ERROR_MEMORY;
}

static refl_status list_keys(refl_pile *keys, const refl_type *type)
{
    for (size_t i = 0; i < type->constant_count; i++) {
        const refl_constant *constant = &type->constants[i];
        REFL_TRY(add_key(keys, refl_file_name(constant->notes, constant->name), constant));
        for (const refl_note *note = constant->notes;
             (note = refl_note_find(note, REFL_NOTE_FORMERLY)); note = note->next)
            REFL_TRY(add_key(keys, note->text, constant));
    }
    return REFL_OK;
}

REFL_COLD refl_status refl_constant_keys_build(refl_form *form, refl_arena *arena)
{
    refl_constant_key room[16];
    refl_pile listed = REFL_PILE_IN(room);
    const refl_constant_key *keys = NULL;
    if (list_keys(&listed, form->type) == REFL_OK)
        keys = refl_arena_copy(arena, listed.items, listed.count * sizeof *keys);
    refl_pile_free(&listed);
    refl_index *index = keys ? REFL_ARENA_NEW(arena, refl_index) : NULL;
    if (!index)
        return REFL_ERROR_MEMORY;
    form->constants = index;
    REFL_TRY(refl_index_build(index, arena, keys, listed.count, sizeof *keys));
    for (const refl_constant_key *key = keys; key < keys + listed.count; key++) {
        const refl_constant_key *first = refl_index_find(index, key->name.text, key->name.length);
        if (first->constant->value != key->constant->value)
            return refl_fail(REFL_ERROR_DECLARATION, "two constants of %s are \"%s\" in files",
                             form->type->name, key->name.text);
    }
    return REFL_OK;
}

REFL_COLD static refl_status fail_no_constant(const refl_type *type, refl_string text)
{
    refl_suggestion suggestion = {.wanted = text.text, .length = text.length};
    for (size_t i = 0; i < type->constant_count; i++)
        refl_suggest(&suggestion,
                     refl_file_name(type->constants[i].notes, type->constants[i].name));
    char cause[REFL_QUOTED_MAX * 3];
    (void)snprintf(cause, sizeof cause, "\"%.*s\" is not a constant of %s", REFL_QUOTE(text),
                   type->name);
    return refl_fail_suggesting(&suggestion, cause);
}

static refl_string trimmed(const char *text, const char *end)
{
    while (text < end && *text == ' ')
        text++;
    while (text < end && end[-1] == ' ')
        end--;
    return (refl_string){text, (size_t)(end - text)};
}

refl_status refl_constant_of_key(const refl_form *form, refl_string text, int64_t *value)
{
    const refl_constant_key *key = refl_index_find_inline(form->constants, text.text, text.length);
    *value = key ? key->constant->value : 0;
    if (key || form->type->kind != REFL_KIND_FLAGS)
        return key ? REFL_OK : fail_no_constant(form->type, text);
    const char *end = text.text + text.length;
    for (const char *at = text.text; text.length > 0;) {
        const char *bar = memchr(at, '|', (size_t)(end - at));
        const refl_string name = trimmed(at, bar ? bar : end);
        if (!(key = refl_index_find(form->constants, name.text, name.length)))
            return fail_no_constant(form->type, name);
        *value |= key->constant->value;
        if (!bar)
            break;
        at = bar + 1;
    }
    return REFL_OK;
}

const refl_constant *refl_next_flag(const refl_type *type, uint64_t value, uint64_t *named,
                                    size_t *index)
{
    while (*named != value && *index < type->constant_count) {
        const refl_constant *constant = &type->constants[(*index)++];
        const uint64_t bits = (uint64_t)constant->value;
        if ((bits & ~value) == 0 && (bits & ~*named) != 0) {
            *named |= bits;
            return constant;
        }
    }
    return NULL;
}

typedef struct sighting {
    const char *name;
    const refl_type *base, *type;
} sighting;

/// The type's own copy of `name`, if it goes by that now or, with `former`, once did.
static const char *name_in(const refl_type *type, refl_string name, bool former)
{
    const char *current = refl_file_name(type->notes, type->name);
    if (!former)
        return refl_string_is(name, current) ? current : NULL;
    for (const refl_note *note = type->notes; (note = refl_note_find(note, REFL_NOTE_FORMERLY));
         note = note->next)
        if (refl_string_is(name, note->text))
            return note->text;
    return NULL;
}

static sighting pick(const refl_type *const *types, size_t count, refl_string name)
{
    sighting found = {0};
    size_t matches = 0;
    for (int former = 0; former < 2 && matches == 0; former++) {
        for (size_t i = 0; i < count; i++) {
            const char *own = name_in(types[i], name, former);
            matches += own != NULL;
            if (own)
                found = (sighting){own, NULL, types[i]};
        }
    }
    return matches == 1 ? found : (sighting){0};
}

static refl_status search_all(refl_string name, const refl_type *base, sighting *found)
{
    refl_pile types = {0};
    refl_status status = refl_gather_types(base, &types);
    if (status == REFL_OK && base) {
        void *last = refl_pile_push(&types, sizeof(void *));
        if (last)
            refl_store_pointer(last, base);
        status = last ? REFL_OK : REFL_ERROR_MEMORY;
    }
    if (status == REFL_OK)
        *found = pick(types.items, types.count, name);
    refl_pile_free(&types);
    return status;
}

/// The registry finds most names at once; a key or a former name takes a search.
static refl_status search(refl_string name, const refl_type *base, sighting *found)
{
    char *terminated = refl_string_copy(name.text, name.length);
    if (!terminated)
        return REFL_ERROR_MEMORY;
    const refl_type *type = refl_find_type(terminated);
    refl_free(terminated);
    *found = (sighting){type ? name_in(type, name, false) : NULL, base, type};
    return found->name && (!base || refl_is_a(type, base)) ? REFL_OK
                                                           : search_all(name, base, found);
}

refl_status refl_type_of_name(refl_pile *seen, refl_string name, const refl_type *base,
                              const refl_type **type)
{
    for (size_t i = 0; i < seen->count; i++) {
        const sighting *earlier = (const sighting *)seen->items + i;
        if (earlier->base == base && refl_string_is(name, earlier->name))
            return *type = earlier->type, REFL_OK;
    }
    sighting found = {0};
    REFL_TRY(search(name, base, &found));
    *type = found.type;
    sighting *added = found.type ? refl_pile_push(seen, sizeof found) : NULL;
    if (added)
        *added = (sighting){found.name, base, found.type};
    return found.type && !added ? REFL_ERROR_MEMORY : REFL_OK;
}

refl_status refl_box_of_name(refl_pile *seen, refl_string name, bool objects, refl_box *box,
                             const refl_type **type)
{
    *type = NULL;
    if (refl_string_is(name, REFL_MAP_BOX))
        return *box = REFL_BOX_MAP, REFL_OK;
    if (refl_string_is(name, REFL_TYPE_BOX))
        return *box = REFL_BOX_TYPE, REFL_OK;
    if (refl_string_is(name, REFL_OBJECT_BOX))
        return *box = objects ? REFL_BOX_OBJECT : REFL_BOX_NONE, REFL_OK;
    REFL_TRY(refl_type_of_name(seen, name, NULL, type));
    *box = *type && (*type)->kind != REFL_KIND_VALUE ? REFL_BOX_INSTANCE : REFL_BOX_NONE;
    return REFL_OK;
}
