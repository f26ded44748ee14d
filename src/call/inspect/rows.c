/// Going from a row to its parts.
#include "call/inspect/row.h"
#include "value/assign.h"
#include "value/storage.h"

#include <refl/dynamic.h>
#include <stdio.h>
#include <string.h>

/// One pass over the parts of a row.
typedef struct pass {
    const refl_row *parent;
    refl_row_visitor *visitor;
    void *user;
    refl_buffer path; // of the current part
    size_t *budget;   // how many more rows a search may look at
    bool unfiltered;  // every part is visited, whatever the search
    bool stopped;
} pass;

static refl_status visit_parts(pass *p, refl_page *page);

refl_status refl_fail_row(const refl_row *row, refl_status code, const char *cause)
{
    refl_fail(code, "%s", cause);
    if (*row->path)
        refl_error_in_step(row->path, strlen(row->path));
    return refl_error_of(row->root.type->name);
}

/* ---- Paths ---- */

static refl_status append(refl_buffer *out, const char *text)
{
    return refl_buffer_append(out, text, strlen(text));
}

static refl_status append_quoted(refl_buffer *path, refl_string key)
{
    REFL_TRY(append(path, "[\""));
    for (size_t i = 0; i < key.length; i++) {
        if (key.text[i] == '"' || key.text[i] == '\\')
            REFL_TRY(append(path, "\\"));
        REFL_TRY(refl_buffer_append(path, &key.text[i], 1));
    }
    return append(path, "\"]");
}

static refl_number_label number_text(const refl_value *step)
{
    return refl_label_number(step->kind == REFL_VALUE_INT ? refl_number_of_int(step->integer)
                                                          : refl_number_of_uint(step->natural));
}

/// Starts the row of the parent's part at `step`, which is `property` unless that is NULL.
static refl_status start_part(pass *p, refl_row *row, const refl_property *property,
                              const refl_value *step)
{
    const refl_row *parent = p->parent;
    p->path.size = 0;
    REFL_TRY(append(&p->path, parent->path));
    if (property) {
        REFL_TRY(append(&p->path, *parent->path ? "." : ""));
        REFL_TRY(append(&p->path, property->name));
    } else if (step->kind == REFL_VALUE_STRING) {
        REFL_TRY(append_quoted(&p->path, step->string));
    } else {
        REFL_TRY(append(&p->path, "["));
        REFL_TRY(append(&p->path, number_text(step).text));
        REFL_TRY(append(&p->path, "]"));
    }
    *row = (refl_row){.root = parent->root,
                      .path = p->path.data,
                      .property = property,
                      .depth = parent->depth + 1,
                      .read_only = parent->read_only,
                      .detail = {.rules = property ? property : parent->detail.rules,
                                 .search = parent->detail.search,
                                 .temporary = parent->detail.temporary}};
    if (parent->widget == REFL_WIDGET_VECTOR)
        row->detail.vector = parent;
    return REFL_OK;
}

/* ---- Searching and delivering ---- */

static bool stop_at_first(void *found, const refl_row *row)
{
    (void)row;
    *(bool *)found = true;
    return false;
}

/// An index matches no search, so a list of numbers or strings needs no look at its elements.
static bool has_named_parts(const refl_row *row)
{
    if (!refl_row_has_parts(row) || !refl_is_sequence(row->ref.type))
        return refl_row_has_parts(row);
    const refl_type *element = refl_element_type(row->ref.type);
    return element && element->kind >= REFL_KIND_ARRAY;
}

/// What could not be searched to its end is kept, so that no match is ever hidden.
static refl_status may_hold_match(const refl_row *row, size_t *budget, bool *found)
{
    size_t buttons = 0;
    REFL_TRY(refl_list_buttons(row, NULL, 0, &buttons));
    *found = buttons > 0;
    if (*found || !has_named_parts(row))
        return REFL_OK;
    pass inner = {.parent = row, .visitor = stop_at_first, .user = found};
    inner.budget = budget;
    const refl_status status = *budget > 0 ? visit_parts(&inner, NULL) : REFL_OK;
    *found |= *budget == 0;
    return status;
}

/// A row that the user's visitor may get has a whole budget, so that it is not kept merely for
/// being the last of its page.
static refl_status search_within(const pass *p, const refl_row *row, bool *found)
{
    const size_t granted = p->visitor == stop_at_first ? *p->budget : REFL_MAX_SEARCH_ROWS;
    size_t left = granted - (granted > 0);
    const refl_status status = may_hold_match(row, &left, found);
    if (p->budget)
        *p->budget -= granted - left < *p->budget ? granted - left : *p->budget;
    return status;
}

static refl_status deliver(pass *p, refl_row *row, bool *shown)
{
    if (!row->problem)
        refl_row_describe(row);
    if (row->depth >= REFL_MAX_ROW_DEPTH && refl_row_has_parts(row))
        row->problem = "it is nested too deeply to show";
    if (row->problem) {
        row->widget = REFL_WIDGET_LABEL;
        row->ref.ptr = NULL;
        row->read_only = true;
        row->resizable = false;
    }
    row->detail.missing = refl_search_missing(row, p->parent->detail.missing);
    row->matches = row->detail.missing == 0;
    *shown = row->matches || p->unfiltered;
    if (!*shown)
        REFL_TRY(search_within(p, row, shown));
    if (*shown)
        p->stopped = !p->visitor(p->user, row);
    return REFL_OK;
}

static bool goes_on(const pass *p)
{
    return !p->stopped && (!p->budget || *p->budget > 0);
}

/* ---- Members ---- */

typedef struct arrival {
    pass *pass;
    refl_row *row;
    refl_status status;
    bool arrived;
} arrival;

/// A getter's result lasts only for the walk, so the row is delivered from inside it.
static refl_status arrive(refl_walk *walk, const refl_place *place)
{
    arrival *at = walk->errand->context;
    refl_row *row = at->row;
    bool shown = false;
    row->detail.holder = (refl_ref){place->type, place->ptr};
    row->detail.temporary |= place->temporary;
    row->detail.borrows = place->borrows;
    row->detail.has_default = row->property && refl_has_default(row->property, place->type);
    at->arrived = true;
    at->status = deliver(at->pass, row, &shown);
    return REFL_OK;
}

static refl_status visit_member(pass *p, const refl_property *property, refl_value name)
{
    const refl_row *parent = p->parent;
    refl_row row;
    REFL_TRY(start_part(p, &row, property, &name));
    row.detail.name = name;
    if (property) {
        row.label = refl_label_of(property->name, property->notes);
        row.doc = refl_doc(property);
        row.category = refl_category(property);
        row.read_only |= (property->flags & REFL_FLAG_READONLY) != 0;
        row.detail.fallback =
            refl_member_default(parent->ref.type, &parent->detail.fallback, property);
    } else {
        refl_label_append(&row.label, name.string.text, name.string.length);
        row.read_only |= !refl_hook_of(parent->ref.type, REFL_HOOK_DYNAMIC_SET);
        row.detail.rules = NULL;
    }
    arrival at = {p, &row, REFL_OK, false};
    const refl_status read = refl_walk_run(&(refl_errand){.visit = arrive, .context = &at},
                                           parent->ref, refl_steps(&name, 1));
    if (at.arrived)
        return at.status;
    if (read == REFL_ERROR_MEMORY || p->unfiltered)
        return read;
    char problem[256];
    bool shown = false;
    snprintf(problem, sizeof problem, "%s", refl_last_error()->cause);
    row.problem = problem;
    return deliver(p, &row, &shown);
}

static bool is_in(const refl_property *property, const char *category)
{
    const char *own = refl_category(property);
    return own && category ? strcmp(own, category) == 0 : own == category;
}

static refl_status visit_category(pass *p, const char *category, size_t first)
{
    const refl_ref owner = p->parent->ref;
    for (size_t i = first; i < owner.type->property_count && goes_on(p); i++) {
        const refl_property *property = &owner.type->properties[i];
        if (!(property->flags & REFL_FLAG_HIDDEN) && is_in(property, category) &&
            refl_is_live(owner, property))
            REFL_TRY(visit_member(p, property, refl_value_string(property->name)));
    }
    return REFL_OK;
}

static refl_status visit_dynamic(pass *p)
{
    refl_value names = {0};
    REFL_TRY(refl_list_dynamic(p->parent->ref, &names));
    const refl_list *list = names.ref.ptr;
    refl_status status = REFL_OK;
    for (size_t i = 0; i < list->count && status == REFL_OK && goes_on(p); i++)
        status = visit_member(p, NULL, refl_value_string(list->items[i].string.text));
    refl_value_fini(&names);
    return status;
}

static refl_status visit_members(pass *p)
{
    const refl_type *type = p->parent->ref.type;
    REFL_TRY(visit_category(p, NULL, 0));
    for (size_t i = 0; i < type->property_count; i++) {
        const char *category = refl_category(&type->properties[i]);
        size_t earlier = category ? i : 0;
        while (earlier > 0 && !is_in(&type->properties[earlier - 1], category))
            earlier--;
        if (category && earlier == 0)
            REFL_TRY(visit_category(p, category, i));
    }
    return refl_hook_of(type, REFL_HOOK_DYNAMIC_LIST) ? visit_dynamic(p) : REFL_OK;
}

/* ---- Elements ---- */

static void name_element(refl_row *row, const refl_type *container, refl_value key)
{
    const refl_type *keys = container->kind == REFL_KIND_MAP ? refl_key_type(container) : NULL;
    const refl_constant *constant = keys && keys->kind == REFL_KIND_ENUM
                                        ? refl_find_constant_by_value(keys, key.integer)
                                        : NULL;
    if (key.kind == REFL_VALUE_STRING)
        refl_label_append(&row->label, key.string.text, key.string.length);
    else if (constant)
        row->label = refl_constant_label(keys, constant);
    else
        refl_label_add(&row->label, number_text(&key).text);
    if (keys)
        row->detail.name = key;
    if (key.kind == REFL_VALUE_STRING && memchr(key.string.text, '\0', key.string.length)) {
        row->problem = "its key has a NUL in it, which a path cannot hold";
        row->removable = false;
    }
}

static refl_status visit_element(pass *p, refl_value key, refl_ref element, bool *shown)
{
    const refl_row *parent = p->parent;
    const refl_type *container = parent->ref.type;
    refl_row row;
    REFL_TRY(refl_check_ref(element));
    REFL_TRY(start_part(p, &row, NULL, &key));
    row.read_only |= (container->flags & REFL_FLAG_CONST) != 0;
    row.removable = parent->resizable;
    row.detail.holder = element;
    row.detail.has_default =
        refl_has_default(NULL, element.type) && element.type->kind != REFL_KIND_VALUE;
    if (container->kind == REFL_KIND_ARRAY)
        row.detail.fallback = refl_element_default(&parent->detail.fallback, (size_t)key.integer);
    name_element(&row, container, key);
    return deliver(p, &row, shown);
}

static refl_status visit_elements(pass *p, refl_page *page)
{
    const refl_row *parent = p->parent;
    const refl_type *type = parent->ref.type;
    const refl_type *element = refl_element_type(type);
    refl_cursor cursor = refl_iterate(parent->ref, "");
    if (!element || (!cursor.container.ptr && parent->length > 0))
        return refl_failure();
    const bool is_map = type->kind == REFL_KIND_MAP;
    size_t at = page->first < parent->length ? page->first : parent->length;
    for (size_t i = 0; is_map && i < at; i++)
        refl_next(&cursor);
    for (size_t count = 0; at < parent->length && count < page->count && goes_on(p); at++) {
        bool shown = false;
        if (is_map) {
            refl_next(&cursor);
        } else {
            cursor.key = refl_value_uint(at);
            cursor.element =
                (refl_ref){element, refl_element_at(type, element->size, parent->ref.ptr, at)};
        }
        REFL_TRY(visit_element(p, cursor.key, cursor.element, &shown));
        count += shown;
    }
    page->next = at;
    return REFL_OK;
}

static refl_status visit_parts(pass *p, refl_page *page)
{
    const refl_status status = p->parent->ref.type->kind == REFL_KIND_STRUCT
                                   ? visit_members(p)
                                   : visit_elements(p, page ? page : &(refl_page){0, SIZE_MAX, 0});
    refl_buffer_free(&p->path);
    return status;
}

refl_status refl_row_parts(const refl_row *row, refl_page *page, refl_row_visitor *visitor,
                           void *user)
{
    if (!row || !visitor)
        return refl_fail_null(row ? "the visitor" : "the row");
    if (page)
        page->next = row->length;
    if (!refl_row_has_parts(row))
        return REFL_OK;
    size_t budget = REFL_MAX_SEARCH_ROWS;
    const bool is_paged = page && row->ref.type->kind != REFL_KIND_STRUCT;
    pass p = {.parent = row, .visitor = visitor, .user = user, .budget = is_paged ? &budget : NULL};
    return visit_parts(&p, page);
}

/* ---- Finding the row at a key ---- */

typedef struct descent {
    refl_steps_left steps;
    refl_row_action *action;
    void *context;
    refl_status status;
} descent;

static bool descend(void *user, const refl_row *row);

static refl_status step_to_element(pass *p, refl_value step)
{
    const refl_ref container = p->parent->ref;
    const refl_ref element = refl_at(container, refl_steps(&step, 1));
    if (!element.ptr)
        return refl_failure();
    const refl_type *keys =
        container.type->kind == REFL_KIND_MAP ? refl_key_type(container.type) : NULL;
    if (keys && refl_is_enum(keys)) { // the step may be a constant's name
        refl_scalar number;
        REFL_TRY(refl_convert(&(refl_place){.type = keys, .ptr = &number}, &step));
        step = refl_value_view((refl_ref){keys, &number});
    }
    bool shown = false;
    return visit_element(p, step, element, &shown);
}

static refl_status take_step(pass *p, refl_value step)
{
    const refl_row *parent = p->parent;
    const refl_type *type = parent->ref.type;
    if (parent->problem || parent->widget == REFL_WIDGET_REFERENCE)
        return refl_fail_row(parent, REFL_ERROR_TYPE,
                             parent->problem ? parent->problem : "rows do not follow a reference");
    if (type->kind != REFL_KIND_STRUCT)
        return step_to_element(p, step);
    for (size_t i = 0; i < type->property_count; i++) {
        const char *name = type->properties[i].name;
        if (step.kind == REFL_VALUE_STRING ? strlen(name) == step.string.length &&
                                                 !memcmp(name, step.string.text, strlen(name))
                                           : step.natural == i)
            return visit_member(p, &type->properties[i], refl_value_string(name));
    }
    return visit_member(p, NULL, step);
}

static bool descend(void *user, const refl_row *row)
{
    descent *d = user;
    refl_value step;
    if (refl_steps_done(&d->steps)) {
        d->status = d->action(row, d->context);
    } else if ((d->status = refl_steps_take(&d->steps, &step)) == REFL_OK) {
        pass p = {.parent = row, .visitor = descend, .user = d, .unfiltered = true};
        const refl_status status = take_step(&p, step);
        refl_buffer_free(&p.path);
        if (status != REFL_OK)
            d->status = status;
    }
    return false;
}

static refl_status do_nothing(refl_walk *walk, const refl_place *place)
{
    (void)walk;
    (void)place;
    return REFL_OK;
}

refl_status refl_with_row(refl_ref ref, refl_key key, refl_row_action *action, void *context)
{
    // A key that leads nowhere gets the error that refl_get would give.
    REFL_TRY(refl_walk_run(&(refl_errand){.visit = do_nothing}, ref, key));
    refl_row root = {.root = ref, .path = "", .matches = true, .detail = {.holder = ref}};
    root.detail.has_default = refl_has_default(NULL, ref.type);
    refl_row_describe(&root);
    refl_label_add(&root.label, root.ref.type->name);
    descent d = {.action = action, .context = context};
    d.status = refl_steps_open(&d.steps, key, root.ref.type);
    if (d.status == REFL_OK)
        descend(&d, &root);
    refl_steps_close(&d.steps);
    return d.status;
}

typedef struct inspection {
    const char *search;
    refl_row_visitor *visitor;
    void *user;
} inspection;

static refl_status start_search(const refl_row *found, void *context)
{
    const inspection *asked = context;
    refl_row row = *found;
    row.detail.search = asked->search;
    row.detail.missing = refl_search_words(asked->search);
    row.matches = row.detail.missing == 0;
    asked->visitor(asked->user, &row);
    return REFL_OK;
}

refl_status refl_inspect_key(refl_ref ref, refl_key key, const char *search,
                             refl_row_visitor *visitor, void *user)
{
    if (!visitor)
        return refl_fail_null("the visitor");
    return refl_with_row(ref, key, start_search, &(inspection){search, visitor, user});
}
