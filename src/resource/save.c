/// Saving an object, with those that it embeds.
#include "object/metadata.h"
#include "object/root_types.h"
#include "resource/cache.h"
#include "resource/format.h"
#include "serial/form.h"

#include <refl/container.h>
#include <refl/resource.h>
#include <stdio.h>
#include <string.h>

/// An object that goes into the file. The first is the file's own.
typedef struct member {
    refl_keyed link;
    refl_object *object;
    char reference[24];
    bool is_unsure; // one of its ids leads to an object that may yet be embedded
} member;

typedef struct saver {
    refl_world *world;
    const char *path;
    refl_keyed *members; // by object, in the order in which they were met
    member *current;
    size_t count;
    refl_write_options options;
    refl_value document;
    refl_pile type_names;
} saver;

static member *find_member(const saver *s, const refl_object *object)
{
    return (member *)refl_table_find(s->members, (const void *)&object, sizeof object);
}

static member *add_member(saver *s, refl_object *object)
{
    member *added = refl_allocate(sizeof *added, REFL_ALIGNOF(member));
    if (!added)
        return NULL;
    *added = (member){.object = object, .reference = {REFL_LOCAL_MARK}};
    if (s->count > 0)
        (void)snprintf(added->reference + 1, sizeof added->reference - 1, "%zu", s->count);
    if (refl_table_add(&s->members, &added->link, (const void *)&added->object, sizeof object)) {
        refl_free(added);
        return NULL;
    }
    s->count++;
    return added;
}

static refl_status write_path(const saver *s, const char *path, refl_value *form)
{
    refl_buffer text = {0};
    refl_status status = refl_path_relative(&text, s->path, path);
    if (status == REFL_OK)
        status = refl_value_set(form, text.data);
    refl_buffer_free(&text);
    return status;
}

/// An object that is about to lose its path to the file's own counts as having none.
static refl_status write_reference(saver *s, refl_object *object, bool embeds, refl_value *form)
{
    const member *known = find_member(s, object);
    const char *path = known ? NULL : refl_resource_path(object);
    if (path && strcmp(path, s->path) != 0)
        return write_path(s, path, form);
    if (!known && !embeds) {
        s->current->is_unsure = true;
        return REFL_OK;
    }
    if (!known && !(known = add_member(s, object)))
        return REFL_ERROR_MEMORY;
    return refl_value_set(form, known->reference);
}

static refl_status encode_object(void *user, refl_ref object, refl_value *form)
{
    saver *s = user;
    const refl_value value = refl_value_instance(object);
    REFL_TRY(refl_check_native(s->world, &value));
    if (refl_home_of(object.ptr) && !refl_object_lives(object.ptr))
        return REFL_OK;
    REFL_TRY(refl_check_alive(object.ptr));
    return write_reference(s, object.ptr, true, form);
}

static refl_status encode_id(void *user, refl_id id, refl_value *form)
{
    saver *s = user;
    if (id.world != 0)
        REFL_TRY(refl_check_id(s->world, id));
    refl_object *object = refl_find_object(s->world, id);
    return object ? write_reference(s, object, false, form) : REFL_OK;
}

/// The value under `key` in a value that is a map, or becomes one if it is nil; NULL with an error.
static refl_value *put(refl_value *map, const char *key)
{
    if (!map || (map->kind == REFL_VALUE_NIL && refl_value_new_map(map) != REFL_OK))
        return NULL;
    return refl_put(map->ref, "", key).ptr;
}

static refl_status write_into(const saver *s, refl_ref ref, refl_value *document)
{
    return document ? refl_document_write(ref, document, &s->options) : refl_failure();
}

static refl_status write_type(saver *s, const refl_type *type, refl_value *entry)
{
    const char *name = refl_file_name(type->notes, type->name);
    const refl_type *root = type->detail.ancestors[0];
    const refl_type *found = NULL;
    REFL_TRY(refl_type_of_name(&s->type_names, refl_string_of(name), root, &found));
    if (found != type)
        return refl_fail(REFL_ERROR_DECLARATION,
                         "several types are named \"%s\"; give this one a REFL_KEY", name);
    refl_value *value = put(entry, REFL_KEY_TYPE);
    return value ? refl_value_set(value, name) : refl_failure();
}

static refl_status write_entry(saver *s, refl_object *object, refl_value *entry)
{
    if (!entry)
        return refl_failure();
    REFL_TRY(write_type(s, object->detail.home->type, entry));
    REFL_TRY(write_into(s, refl_object_ref(object), put(entry, REFL_KEY_PROPERTIES)));
    for (const refl_datum *datum = refl_first_datum(object->detail.extras); datum;
         datum = refl_next_datum(datum)) {
        if (datum->value.kind != REFL_VALUE_NIL &&
            write_into(s, refl_value_ref(&datum->value),
                       put(put(entry, REFL_KEY_METADATA), datum->name)) != REFL_OK) {
            refl_error_in_key(datum->name, strlen(datum->name));
            refl_error_in_name(REFL_KEY_METADATA);
            return refl_error_of(object->detail.home->type->name);
        }
    }
    return REFL_OK;
}

static refl_status write_member(saver *s, member *m)
{
    s->current = m;
    return write_entry(s, m->object,
                       &m->link == s->members
                           ? &s->document
                           : put(put(&s->document, REFL_KEY_EMBEDDED), m->reference + 1));
}

/// Writing one member may add more. Those with ids are written again once all are known.
static refl_status write_members(saver *s, refl_object *object)
{
    if (!add_member(s, object))
        return REFL_ERROR_MEMORY;
    for (member *m = (member *)s->members; m; m = m->link.hh.next)
        REFL_TRY(write_member(s, m));
    for (member *m = (member *)s->members; m; m = m->link.hh.next)
        if (m->is_unsure)
            REFL_TRY(write_member(s, m));
    return REFL_OK;
}

static refl_status write_document(saver *s, refl_object *object)
{
    REFL_TRY(refl_world_enter(s->world));
    const refl_id_forms forms = {.encode = encode_id, .user = s};
    const refl_id_forms *outer = refl_use_id_forms(&forms);
    const refl_status status = write_members(s, object);
    refl_use_id_forms(outer);
    refl_world_leave(s->world);
    if (status == REFL_OK)
        return REFL_OK;
    refl_error_wrap();
    return refl_error_at(s->path, 0, 0);
}

static refl_status write_file(saver *s, refl_object *object, refl_write_options options)
{
    refl_buffer file = {0};
    options.plain_values = true;
    refl_status status = refl_cache_locate(s->world, s->path, &file);
    if (status == REFL_OK)
        status = write_document(s, object);
    if (status == REFL_OK)
        status = refl_save(refl_value_ref(&s->document), file.data, &options);
    refl_buffer_free(&file);
    return status;
}

static void close_saver(saver *s)
{
    while (s->members) {
        refl_keyed *first = s->members;
        refl_table_remove(&s->members, first);
        refl_free(first);
    }
    refl_value_fini(&s->document);
    refl_pile_free(&s->type_names);
}

refl_status refl_resource_save(void *object, const char *path, const refl_write_options *options)
{
    REFL_TRY(refl_check_alive(object));
    const refl_home *home = ((refl_object *)object)->detail.home;
    if (!path && !(path = refl_resource_path(object)))
        return refl_fail(REFL_ERROR_STATE, "the %s has no path; give one", home->type->name);
    refl_tidy_path tidy;
    REFL_TRY(refl_resource_tidy(&tidy, path));
    refl_claim *claim = refl_cache_claim(object, tidy.text);
    if (!claim)
        return REFL_ERROR_MEMORY;
    const refl_write_options given = options ? *options : (refl_write_options){0};
    saver s = {.world = home->world, .path = tidy.text};
    s.options = (refl_write_options){
        .max_depth = given.max_depth, .encode_object = encode_object, .user = &s};
    const refl_status status = write_file(&s, object, given);
    close_saver(&s);
    refl_cache_settle(claim, object, status == REFL_OK);
    return status;
}
