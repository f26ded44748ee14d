#include "resource/entry.h"

#include "core/suggest.h"
#include "object/life.h"
#include "object/metadata.h"
#include "resource/format.h"
#include "serial/form.h"

#include <refl/container.h>
#include <string.h>

static refl_status expect(const refl_value *value, refl_value_kind kind)
{
    return value->kind == kind
               ? REFL_OK
               : refl_fail(REFL_ERROR_TYPE, "expected %s, not %s", refl_value_kind_name(kind),
                           refl_value_kind_name(value->kind));
}

static refl_status find_type(const refl_value *name, refl_pile *names, const refl_type **type)
{
    REFL_TRY(expect(name, REFL_VALUE_STRING));
    const refl_type *root = refl_typeof(refl_object);
    if (!root)
        return refl_failure();
    REFL_TRY(refl_type_of_name(names, name->string, root, type));
    if (*type)
        return REFL_OK;
    if (!refl_type_named(name->string.text))
        return refl_failure();
    return refl_fail(REFL_ERROR_TYPE, "\"%.*s\" is not what files call a type of object",
                     REFL_QUOTE(name->string));
}

REFL_COLD static refl_status fail_unknown_key(refl_string key, bool may_embed)
{
    static const char *const keys[] = {REFL_KEY_TYPE, REFL_KEY_PROPERTIES, REFL_KEY_METADATA,
                                       REFL_KEY_EMBEDDED};
    refl_suggestion suggestion = {.wanted = key.text, .length = key.length};
    for (size_t i = 0; i < sizeof keys / sizeof *keys - !may_embed; i++)
        refl_suggest(&suggestion, keys[i]);
    return refl_fail_suggesting(
        &suggestion, may_embed ? "a resource has only type, properties, metadata and embedded"
                               : "an embedded object has only type, properties and metadata");
}

static refl_status take_key(refl_resource_entry *entry, refl_string key, const refl_value *value,
                            bool may_embed, refl_pile *names)
{
    const refl_value **part = NULL;
    if (refl_string_is(key, REFL_KEY_TYPE))
        return find_type(value, names, &entry->type);
    if (refl_string_is(key, REFL_KEY_PROPERTIES))
        part = &entry->properties;
    else if (refl_string_is(key, REFL_KEY_METADATA))
        part = &entry->metadata;
    else if (may_embed && refl_string_is(key, REFL_KEY_EMBEDDED))
        part = &entry->embedded;
    else
        return fail_unknown_key(key, may_embed);
    *part = value->kind == REFL_VALUE_NIL ? NULL : value;
    // A codec may give the properties any form.
    return *part && part != &entry->properties ? expect(value, REFL_VALUE_MAP) : REFL_OK;
}

static refl_status iterate(const refl_value *map, refl_cursor *cursor)
{
    *cursor = refl_iterate(map->ref, "");
    return cursor->container.ptr ? REFL_OK : refl_failure();
}

refl_status refl_entry_open(refl_resource_entry *entry, const refl_value *document, bool may_embed,
                            refl_pile *names)
{
    refl_cursor at;
    *entry = (refl_resource_entry){0};
    REFL_TRY(expect(document, REFL_VALUE_MAP));
    REFL_TRY(iterate(document, &at));
    while (refl_next(&at))
        if (take_key(entry, at.key.string, at.element.ptr, may_embed, names) != REFL_OK)
            return refl_error_in_name(at.key.string.text);
    return entry->type
               ? REFL_OK
               : refl_fail(REFL_ERROR_NOT_FOUND, "the key \"" REFL_KEY_TYPE "\" is missing");
}

const refl_value *refl_entry_embedded(const refl_resource_entry *entry, refl_string name)
{
    const refl_value *all = entry->embedded;
    const refl_value *found =
        all && !memchr(name.text, '\0', name.length)
            ? refl_map_ops.find(all->ref.type, all->ref.ptr, name.text, name.length)
            : NULL;
    if (!found)
        refl_fail(REFL_ERROR_NOT_FOUND, "the file embeds no object named \"%.*s\"",
                  REFL_QUOTE(name));
    return found;
}

static refl_status read_datum(refl_keyed **table, refl_string name, const refl_value *document,
                              const refl_read_options *options)
{
    if (name.length == 0 || strlen(name.text) != name.length)
        return refl_fail(REFL_ERROR_ARGUMENT, "metadata needs a name, with no NUL in it");
    refl_value value = {0};
    refl_status status = refl_document_read(refl_value_ref(&value), document, options);
    if (status == REFL_OK && value.kind != REFL_VALUE_NIL)
        status = refl_metadata_adopt(table, name.text, value);
    if (status != REFL_OK)
        refl_value_fini(&value);
    return status;
}

refl_status refl_entry_read_metadata(const refl_resource_entry *entry, refl_keyed **table,
                                     const refl_read_options *options)
{
    refl_cursor at;
    if (!entry->metadata)
        return REFL_OK;
    REFL_TRY(iterate(entry->metadata, &at));
    while (refl_next(&at)) {
        if (read_datum(table, at.key.string, at.element.ptr, options) != REFL_OK) {
            refl_error_in_key(at.key.string.text, at.key.string.length);
            return refl_error_in_name(REFL_KEY_METADATA);
        }
    }
    return REFL_OK;
}

refl_status refl_entry_read_properties(const refl_resource_entry *entry, refl_ref object,
                                       const refl_read_options *options)
{
    refl_value none = {0};
    refl_status status = entry->properties ? REFL_OK : refl_value_new_map(&none);
    if (status == REFL_OK)
        status = refl_document_read(object, entry->properties ? entry->properties : &none, options);
    refl_value_fini(&none);
    return status == REFL_OK ? REFL_OK : refl_error_in_name(REFL_KEY_PROPERTIES);
}
