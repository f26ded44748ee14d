/// Compiled paths.
#include "core/index.h"
#include "core/resolve.h"
#include "value/place.h"
#include "value/storage.h"

#include <string.h>

/// How far a path is known from the types alone.
typedef struct progress {
    const refl_type *type; // NULL once only an instance can tell
    size_t offset;
    bool direct;   // the steps so far are only offsets
    bool writable; // and a write needs no more than a range check
    const refl_property *property;
    refl_path *path; // gets the hops, after the last of which `offset` counts
} progress;

static refl_status check_name(progress *p, refl_value *step)
{
    const refl_type *type = p->type;
    const refl_property *property = NULL;
    if (step->kind == REFL_VALUE_STRING)
        property =
            refl_index_find(&type->detail.properties, step->string.text, step->string.length);
    else if (step->natural < type->property_count)
        property = &type->properties[step->natural];
    else
        return refl_fail(REFL_ERROR_INDEX, "the index is out of range: %s has %zu properties",
                         type->name, type->property_count);
    if (!property || (property->flags & REFL_FLAG_SHORTCUT_)) {
        *p = (progress){0};
        return refl_hook_of(type, REFL_HOOK_DYNAMIC_GET) ||
                       refl_hook_of(type, REFL_HOOK_DYNAMIC_TYPE)
                   ? REFL_OK
                   : refl_fail_no_property(type, step->string.text, step->string.length);
    }
    if (!(p->type = refl_property_type(property)))
        return refl_failure();
    p->offset += property->offset;
    p->direct &= refl_is_direct(property);
    p->writable &= refl_writes_plainly(property) && REFL_LOAD_ACQUIRE(&property->detail.type);
    p->property = step->property = property;
    return REFL_OK;
}

static refl_status check_element(progress *p, const refl_value *step)
{
    const refl_type *type = p->type;
    const refl_plan *plan = refl_plan_of(type);
    if (!plan)
        return refl_failure();
    const bool fixed = type->kind == REFL_KIND_ARRAY || type->kind == REFL_KIND_CHARS;
    size_t index = 0;
    refl_map_key key = {0};
    const refl_status status = type->kind == REFL_KIND_MAP
                                   ? refl_map_key_open(&key, plan->key, step)
                                   : refl_step_index(step, fixed ? type->length : SIZE_MAX, &index);
    refl_map_key_close(&key);
    p->type = plan->element;
    p->writable &= !(type->flags & REFL_FLAG_CONST) && !refl_hook_of(type, REFL_HOOK_CHANGED);
    p->offset += fixed ? index * plan->element->size : 0;
    if (refl_recipe_of(type)->layout == REFL_LAYOUT_VECTOR && p->path->hop_count < REFL_MAX_HOPS &&
        plan->generation == 0) {
        p->path->hops[p->path->hop_count++] = (refl_hop){p->offset, index, plan->element->size};
        p->offset = 0;
    } else {
        p->direct &= fixed;
    }
    return status;
}

static refl_status check_step(progress *p, refl_value *step)
{
    for (; p->type->kind == REFL_KIND_POINTER; p->direct = false)
        p->type = refl_recipe_of(p->type)->element;
    if (p->type->kind == REFL_KIND_STRUCT)
        return check_name(p, step);
    if (refl_is_sequence(p->type) || p->type->kind == REFL_KIND_MAP)
        return check_element(p, step);
    if (p->type->kind == REFL_KIND_OPAQUE)
        return refl_fail_opaque(p->type);
    if (p->type->kind != REFL_KIND_VALUE)
        return refl_fail(REFL_ERROR_TYPE, "%s has no members or elements", p->type->name);
    *p = (progress){0};
    return REFL_OK;
}

static void fill_entry(refl_property *entry, const progress *p)
{
    const uint8_t tag = p->type->detail.tag;
    entry->offset = p->offset;
    entry->range = p->property ? p->property->range : NULL;
    entry->detail.type = p->type;
    entry->detail.storage = p->type->detail.storage;
    entry->detail.get_tag = refl_get_tag(p->type);
    entry->detail.store_tag = p->writable && !refl_is_enum(p->type) ? tag : 0;
    entry->detail.set_tag = entry->range ? 0 : entry->detail.store_tag;
}

static refl_status check_path(refl_path *path)
{
    progress p = {.type = path->type, .direct = true, .writable = true, .path = path};
    for (size_t i = 0; p.type && i < path->count; i++) {
        if (check_step(&p, &path->steps[i]) == REFL_OK)
            continue;
        for (size_t shown = i + 1; shown-- > 0;)
            refl_error_in_path_step(&path->steps[shown], REFL_KIND_STRUCT);
        return refl_failure();
    }
    path->entry.detail.holder = path->type;
    if (p.type && p.direct)
        fill_entry(path->hop_count ? &path->tail : &path->entry, &p);
    else
        path->hop_count = 0;
    return REFL_OK;
}

/// Reads the steps into `path`, and their text into `names`. With a NULL path it only counts.
static refl_status read_steps(const char *text, refl_path *path, char *names, size_t *count)
{
    refl_steps_left steps;
    refl_status status = refl_steps_open(&steps, refl_key_text(text), NULL);
    for (*count = 0; status == REFL_OK && !refl_steps_done(&steps); ++*count) {
        refl_value step = {0};
        status = *count < REFL_MAX_PATH_STEPS
                     ? refl_steps_read(&steps, &step)
                     : refl_fail(REFL_ERROR_LIMIT, "the path is longer than %d steps",
                                 REFL_MAX_PATH_STEPS);
        if (path && step.kind == REFL_VALUE_STRING) {
            step.string.text = memcpy(names, step.string.text, step.string.length);
            names += step.string.length;
        }
        if (path)
            path->steps[*count] = step;
    }
    refl_steps_close(&steps);
    return status;
}

refl_path *refl_path_compile(const refl_type *type, const char *text)
{
    if (!type || !text) {
        refl_record_null(type ? "the path" : "the type");
        return NULL;
    }
    size_t count = 0;
    refl_path *path = NULL;
    if (read_steps(text, NULL, NULL, &count) == REFL_OK)
        path = refl_allocate(sizeof *path + count * sizeof(refl_value) + strlen(text),
                             REFL_BASIC_ALIGN);
    if (path) {
        memset(path, 0, sizeof *path);
        path->type = type;
        if (read_steps(text, path, (char *)&path->steps[count], &path->count) == REFL_OK &&
            check_path(path) == REFL_OK)
            return path;
    }
    refl_free(path);
    refl_error_of(type->name);
    return NULL;
}

void refl_path_free(refl_path *path)
{
    refl_free(path);
}
