/// The rules for reading a struct: its keys, unions and what is missing.
#include "core/bits.h"
#include "core/suggest.h"
#include "serial/reader.h"
#include "value/storage.h"

#include <string.h>

enum {
    MARKS_ON_STACK = 64
};

/// A union's member whose tag is still to come.
typedef struct postponed {
    const refl_known_key *key;
    refl_bookmark value;
    const char *mark;
} postponed;

REFL_NOINLINE static refl_status read_bits(refl_reader *r, const refl_field *field, char *owner)
{
    refl_scalar scalar = {0};
    REFL_TRY(refl_read_form(r, &field->form, &scalar, field->fallback));
    return refl_bits_store(field->property, owner,
                           refl_number_load(field->form.type->detail.tag, &scalar));
}

/// A setter borrows its string, so that one is read as a value.
static refl_status read_argument(refl_reader *r, const refl_field *field, const void *base,
                                 refl_value *value)
{
    if (field->form.kind != REFL_FORM_STRING) {
        void *instance = NULL;
        REFL_TRY(refl_read_new(r, &field->form, base, &instance));
        *value = (refl_value){
            .kind = REFL_VALUE_INSTANCE, .owned = true, .ref = {field->form.type, instance}};
        return REFL_OK;
    }
    refl_token token;
    refl_value text;
    REFL_TRY(refl_take(r, &token));
    if (token.kind != REFL_TOKEN_TEXT && token.kind != REFL_TOKEN_NULL)
        return refl_fail_found("a string", &token);
    if (token.kind == REFL_TOKEN_TEXT && memchr(token.text.text, '\0', token.text.length))
        return refl_fail(REFL_ERROR_RANGE, "the string has a NUL in it, which char * cannot hold");
    REFL_TRY(refl_token_value(&token, &text));
    return refl_value_copy(value, &text);
}

REFL_NOINLINE static refl_status read_accessor(refl_reader *r, const refl_field *field, char *owner,
                                               const void *owner_base)
{
    const void *base = field->fallback;
    if (r->options.merge && owner_base && field->form.kind >= REFL_FORM_STRUCT) {
        refl_value *current = refl_keep(r, (refl_value){0});
        if (!current)
            return REFL_ERROR_MEMORY;
        REFL_TRY(refl_accessor_read(field->property, owner_base, current));
        base = current->kind >= REFL_VALUE_LIST ? current->ref.ptr : base;
    }
    refl_value value = {0};
    r->in_argument++;
    const refl_status status = read_argument(r, field, base, &value);
    r->in_argument--;
    return status == REFL_OK ? refl_set_later(r, field->property, owner, value) : status;
}

static refl_status read_stored(refl_reader *r, const refl_field *field, char *owner,
                               const void *owner_base)
{
    const bool guarded = field->property->detail.member->tag != NULL;
    char *to = owner + field->offset;
    if (guarded)
        REFL_TRY(refl_prepare(&field->form, to));
    r->transaction.in_union += guarded;
    const refl_status status =
        r->options.merge && field->form.kind == REFL_FORM_ARRAY
            ? refl_replace_sequence(r, &field->form, to, field->fallback)
            : refl_read_form(r, &field->form, to,
                             owner_base ? refl_base_of(field->property, owner_base)
                                        : field->fallback);
    r->transaction.in_union -= guarded;
    return status;
}

refl_status refl_read_field(refl_reader *r, const refl_field *field, char *owner,
                            const void *owner_base)
{
    const refl_property *property = field->property;
    const refl_note *present = property->detail.member->present;
    refl_frame frame;
    refl_enter(r, &frame, field->key.text, field->key.length);
    if (present)
        owner[present->number] = true;
    if (property->flags & REFL_FLAG_BITS)
        return refl_leave(r, &frame, read_bits(r, field, owner));
    if (property->flags & REFL_FLAG_ACCESSOR)
        return refl_leave(r, &frame, read_accessor(r, field, owner, owner_base));
    return refl_leave(r, &frame, read_stored(r, field, owner, owner_base));
}

static size_t index_of(const refl_members *m, const refl_field *field)
{
    return (size_t)(field - m->form->fields->items);
}

REFL_NOINLINE static bool is_empty_list(refl_reader *r)
{
    const refl_bookmark start = refl_here(r);
    refl_token token;
    bool more = true;
    if (refl_take(r, &token) == REFL_OK && token.kind == REFL_TOKEN_LIST)
        refl_advance(r, &token.items, NULL, &more);
    refl_go_to(r, start);
    return !more;
}

static refl_status read_once(refl_reader *r, refl_members *m, const refl_field *field,
                             const refl_known_key *key)
{
    const size_t index = index_of(m, field);
    if (m->marks[index] == REFL_MARK_KEPT)
        return refl_skip(r);
    if (m->marks[index] != REFL_MARK_MISSING) {
        if (key->role == REFL_ROLE_FORMER)
            refl_fail(REFL_ERROR_SYNTAX, "repeated key: it is a former name of \"%s\"",
                      field->key.text);
        else
            refl_fail_repeated();
        return refl_error_in_name(key->name.text);
    }
    const bool empty = field->property->detail.member->shares_count && is_empty_list(r);
    m->marks[index] = empty ? REFL_MARK_EMPTY : REFL_MARK_READ;
    m->found++;
    return refl_read_field(r, field, m->to, m->base);
}

static refl_status skip_unknown(refl_reader *r)
{
    if (r->options.on_unknown)
        REFL_TRY(refl_report_unknown(r));
    return refl_skip(r);
}

REFL_COLD static refl_status fail_not_live(const refl_members *m, const refl_property *tag)
{
    const refl_type *type = refl_property_type(tag);
    const refl_number number = refl_property_number(tag, m->to);
    const refl_number_label label = refl_label_number(number);
    const refl_constant *constant = refl_find_constant_by_value(type, number.integer);
    return refl_fail(REFL_ERROR_STATE, "the key has no meaning while %s is %s",
                     refl_file_name(tag->notes, tag->name),
                     constant ? refl_file_name(constant->notes, constant->name) : label.text);
}

REFL_NOINLINE static refl_status pass_over(refl_reader *r, refl_members *m,
                                           const refl_known_key *key)
{
    refl_frame frame;
    refl_enter(r, &frame, key->name.text, key->name.length);
    return refl_leave(r, &frame,
                      r->options.ignore_unknown
                          ? skip_unknown(r)
                          : fail_not_live(m, key->field->property->detail.member->tag));
}

static refl_status read_union_member(refl_reader *r, refl_members *m, const refl_known_key *key)
{
    const refl_field *live = refl_live_field(key, m->to);
    return live ? read_once(r, m, live, key) : pass_over(r, m, key);
}

static bool tag_is_known(const refl_members *m, const refl_field *member)
{
    const size_t offset = member->property->detail.member->tag->offset;
    const refl_fields *fields = m->form->fields;
    for (size_t i = 0; i < fields->count; i++)
        if (fields->items[i].offset == offset &&
            fields->items[i].property->detail.member ==
                member->property->detail.member->tag->detail.member)
            return m->marks[i] != REFL_MARK_MISSING;
    return false;
}

REFL_NOINLINE static refl_status postpone(refl_reader *r, refl_members *m,
                                          const refl_known_key *key)
{
    postponed *later = refl_pile_push(&m->later, sizeof *later);
    size_t count = 0;
    if (!later)
        return REFL_ERROR_MEMORY;
    *later = (postponed){key, refl_here(r), r->mark};
    return refl_look_past(r, &count) == REFL_OK ? REFL_OK : refl_error_in_name(key->name.text);
}

REFL_NOINLINE static refl_status check_type_name(refl_reader *r, const refl_type *type)
{
    refl_token name;
    const refl_type *named = NULL;
    REFL_TRY(refl_take(r, &name));
    if (name.kind != REFL_TOKEN_TEXT)
        return refl_fail_found("the name of a type", &name);
    REFL_TRY(refl_type_of_name(&r->type_names, name.text, type, &named));
    return named == type ? REFL_OK
                         : refl_fail(REFL_ERROR_TYPE, "this is a %.*s, but the target is a %s",
                                     REFL_QUOTE(name.text), type->name);
}

static refl_status read_known(refl_reader *r, refl_members *m, const refl_known_key *key)
{
    if (key->field && !key->field->property->detail.member->tag)
        return read_once(r, m, key->field, key);
    if (key->field)
        return tag_is_known(m, key->field) ? read_union_member(r, m, key) : postpone(r, m, key);
    refl_status status = REFL_OK;
    if (key->role != REFL_ROLE_RETIRED && (m->roles >> key->role & 1))
        status = refl_fail_repeated();
    else
        status = key->role == REFL_ROLE_TYPE ? check_type_name(r, m->form->type) : refl_skip(r);
    m->roles |= 1U << key->role;
    return status == REFL_OK ? REFL_OK : refl_error_in_name(key->name.text);
}

REFL_COLD static refl_status fail_unknown(const refl_form *form, refl_string key)
{
    refl_suggestion suggestion = {.wanted = key.text, .length = key.length};
    for (size_t i = 0; i < form->fields->count; i++)
        refl_suggest(&suggestion, form->fields->items[i].key.text);
    const refl_property *property = refl_find_property(form->type, key.text);
    if (property && (property->flags & (REFL_FLAG_TRANSIENT | REFL_FLAG_COUNT)))
        return refl_fail(REFL_ERROR_NOT_FOUND, "unknown key: files do not hold this property");
    const bool miscased =
        suggestion.best && suggestion.distance == 0 && strlen(suggestion.best) == key.length;
    return refl_fail_suggesting(&suggestion,
                                miscased ? "unknown key, in the wrong case" : "unknown key");
}

static refl_status read_unclaimed(refl_reader *r, refl_members *m, refl_string key)
{
    const refl_field *rest = m->form->fields->rest;
    // Editors find the schema by this key. Like a comment, it is no part of the value.
    if (!rest && r->depth == 1 && !r->options.strict && !refl_next_in_document(r) &&
        refl_string_is(key, "$schema"))
        return refl_skip(r);
    if (!rest)
        return r->options.ignore_unknown ? skip_unknown(r) : fail_unknown(m->form, key);
    const void *base = r->options.merge && m->base ? (const char *)m->base + rest->offset : NULL;
    return refl_read_entry(r, (void *)(m->to + rest->offset), key, base, false);
}

REFL_NOINLINE static refl_status read_unknown(refl_reader *r, refl_members *m,
                                              const refl_token *key)
{
    refl_held_key held;
    refl_status status = refl_hold_key(&held, key);
    if (status == REFL_OK) {
        refl_frame frame;
        refl_enter(r, &frame, held.text.text, held.text.length);
        const bool known =
            key->kind != REFL_TOKEN_TEXT && refl_find_key(m->form->fields, held.text);
        status = refl_leave(r, &frame,
                            known ? refl_fail_found("a string as the key", key)
                                  : read_unclaimed(r, m, held.text));
    }
    refl_drop_key(&held);
    return status;
}

/* ---- After the last key ---- */

static size_t shared_count(const refl_form *form, const char *array)
{
    const refl_recipe *recipe = refl_recipe_of(form->type);
    return (size_t)refl_number_load(recipe->count_tag, array + recipe->count_offset).natural;
}

/// An array that the file lacks gets as many default elements as those that share its count.
static refl_status fill_shared(refl_reader *r, const refl_field *field, refl_members *m, bool empty)
{
    const refl_form *form = &field->form;
    const refl_form *element = refl_element_form(form);
    char *to = m->to + field->offset;
    const size_t count = shared_count(form, to);
    const bool is_inline = refl_recipe_of(form->type)->layout == REFL_LAYOUT_INLINE;
    const char *base = empty ? NULL : refl_base_of(field->property, m->base);
    const size_t kept = base ? refl_storage_length(form->type, base) : 0;
    if (!element)
        return refl_failure();
    if (kept > 0 && (count == 0 || count == kept))
        return refl_fill_member(r, field->property, m->to, m->base, false);
    if (count > 0 && (kept > 0 || (empty && is_inline)))
        return refl_fail(REFL_ERROR_RANGE,
                         "it has %zu elements, but shares its count with an array of %zu", kept,
                         count);
    if (count == 0 || empty || !(form->type->flags & REFL_FLAG_OWNED))
        return REFL_OK;
    if (is_inline && count > form->type->length)
        return refl_fail(REFL_ERROR_RANGE, "it has room for %zu elements", form->type->length);
    REFL_TRY(refl_storage_resize(form->type, form->plan, to, count));
    refl_status status = REFL_OK;
    r->transaction.in_union++;
    for (size_t i = 0; status == REFL_OK && i < count; i++) {
        void *at = refl_storage_at(form->type, form->plan, to, i);
        if ((status = refl_prepare(element, at)) == REFL_OK)
            status = refl_fill(r, element->type, at, NULL, true);
    }
    r->transaction.in_union--;
    return status;
}

static refl_status fill_missing(refl_reader *r, refl_members *m, const refl_field *field,
                                bool empty)
{
    const refl_member *member = field->property->detail.member;
    const bool merges = r->options.merge && m->base;
    if (!empty && (field->property->flags & REFL_FLAG_REQUIRED) && !merges)
        return refl_fail(REFL_ERROR_NOT_FOUND, "the key is required, but missing");
    if (field->form.kind == REFL_FORM_OPAQUE)
        return refl_fail_unsaved(field->form.type);
    if (member->present && merges && ((const char *)m->base)[member->present->number])
        m->to[member->present->number] = true;
    if (member->shares_count && field->form.kind == REFL_FORM_SEQUENCE)
        return fill_shared(r, field, m, empty);
    const bool is_new = !merges || member->tag || !refl_is_in_target(r, m->to);
    return refl_fill_member(r, field->property, m->to, m->base,
                            is_new && refl_is_present(field->property, m->to));
}

REFL_NOINLINE static refl_status fill_fields(refl_reader *r, refl_members *m, bool guarded)
{
    const refl_fields *fields = m->form->fields;
    for (size_t i = 0; i < fields->count; i++) {
        const refl_field *field = &fields->items[i];
        const bool empty = m->marks[i] == REFL_MARK_EMPTY;
        if ((m->marks[i] != REFL_MARK_MISSING && !empty) ||
            guarded != (field->property->detail.member->tag != NULL) ||
            !refl_property_is_live(field->property, m->to))
            continue;
        refl_frame frame;
        refl_enter(r, &frame, field->key.text, field->key.length);
        REFL_TRY(refl_leave(r, &frame, fill_missing(r, m, field, empty)));
    }
    return REFL_OK;
}

static refl_status read_postponed(refl_reader *r, refl_members *m)
{
    const refl_bookmark end = refl_here(r);
    for (size_t i = 0; i < m->later.count; i++) {
        const postponed *later = (const postponed *)m->later.items + i;
        refl_go_to(r, later->value);
        r->mark = later->mark;
        REFL_TRY(read_union_member(r, m, later->key));
    }
    refl_go_to(r, end);
    return REFL_OK;
}

static refl_status finish(refl_reader *r, refl_members *m, const char *mark)
{
    const refl_fields *fields = m->form->fields;
    r->mark = mark;
    if (m->found < fields->count || fields->finishes)
        REFL_TRY(fill_fields(r, m, false));
    if (!fields->finishes && !m->base)
        return REFL_OK;
    REFL_TRY(read_postponed(r, m));
    r->mark = mark;
    REFL_TRY(fill_fields(r, m, true));
    if (fields->rest && m->base && r->options.merge)
        REFL_TRY(refl_fill_entries(r, (void *)(m->to + fields->rest->offset),
                                   (const void *)((const char *)m->base + fields->rest->offset)));
    REFL_TRY(refl_fill_unsaved(r, m->form->type, m->to, m->base));
    return refl_run_load_hooks(r, m->form->type, m->to, m->waiting);
}

/// Reads up to the value of a key that the struct knows. `*known` stays NULL at the end.
REFL_NOINLINE static refl_status next_known(refl_reader *r, refl_members *m,
                                            const refl_known_key **known)
{
    for (refl_token key;;) {
        bool more = false;
        if (r->syntax->quick_members && refl_takes_shortcuts(r))
            REFL_TRY(r->syntax->quick_members(r, m));
        if (!m->closed)
            REFL_TRY(refl_advance(r, &m->items, &key, &more));
        if (!more ||
            (key.kind == REFL_TOKEN_TEXT && (*known = refl_find_key(m->form->fields, key.text))))
            return REFL_OK;
        REFL_TRY(read_unknown(r, m, &key));
    }
}

static refl_status read_members(refl_reader *r, refl_members *m)
{
    for (const char *mark = r->mark;;) {
        const refl_known_key *known = NULL;
        REFL_TRY(next_known(r, m, &known));
        if (!known)
            return finish(r, m, mark);
        REFL_TRY(read_known(r, m, known));
    }
}

REFL_NOINLINE static refl_status open_struct(refl_reader *r, refl_members *m)
{
    m->waiting = refl_waiting(r);
    return refl_open_map(r, &m->items);
}

static void resume(refl_members *m, const refl_progress *progress)
{
    uint64_t missing = progress->missing;
    m->items = progress->items;
    m->roles = progress->roles;
    m->waiting = progress->waiting;
    for (size_t i = 0; i < progress->passed; i++, missing >>= 1) {
        m->marks[i] = missing & 1 ? REFL_MARK_MISSING : REFL_MARK_READ;
        m->found += !(missing & 1);
    }
}

/// `progress` is NULL at the start of the struct.
static refl_status read_onwards(refl_reader *r, const refl_form *form, void *to, const void *base,
                                const bool *kept, const refl_progress *progress)
{
    const refl_fields *fields = form->fields;
    uint8_t room[MARKS_ON_STACK] = {0};
    refl_members m = {.form = form, .to = to, .base = base, .marks = room};
    if (!progress)
        REFL_TRY(open_struct(r, &m));
    if (fields->count > MARKS_ON_STACK) {
        if (!(m.marks = refl_allocate_inline(fields->count, 1)))
            return REFL_ERROR_MEMORY;
        memset(m.marks, 0, fields->count);
    }
    if (progress)
        resume(&m, progress);
    for (size_t i = 0; kept && i < fields->count; i++)
        if (kept[fields->items[i].property - form->type->properties])
            m.marks[i] = REFL_MARK_KEPT;
    const refl_status status = read_members(r, &m);
    refl_pile_free(&m.later);
    if (m.marks != room)
        refl_free_inline(m.marks);
    return status;
}

refl_status refl_resume_struct(refl_reader *r, const refl_form *form, void *to,
                               const refl_progress *progress)
{
    return read_onwards(r, form, to, NULL, NULL, progress);
}

refl_status refl_read_current(refl_reader *r, const refl_form *form, void *to, const void *base,
                              const bool *kept)
{
    return read_onwards(r, form, to, base, kept, NULL);
}

refl_status refl_read_struct_keeping(refl_reader *r, const refl_form *form, void *to,
                                     const void *base, const bool *kept)
{
    return form->fields->migrate ? refl_read_versioned(r, form, to, base, kept)
                                 : refl_read_current(r, form, to, base, kept);
}
