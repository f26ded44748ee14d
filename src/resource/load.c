/// Loading a file and the files that it leads to.
///
/// An object is made, with its defaults, when it is first referred to, and is read later from a
/// list. So cycles need no special care, and a chain of any length needs no stack.
#include "object/life.h"
#include "object/link.h"
#include "object/metadata.h"
#include "object/root_types.h"
#include "resource/cache.h"
#include "resource/entry.h"
#include "resource/format.h"
#include "serial/document.h"

#include <refl/resource.h>
#include <stdio.h>
#include <string.h>

/// An object in a file.
typedef struct item {
    refl_keyed link; // in its file's `embedded`, by name
    struct loader *loader;
    struct file *file;
    refl_object *object;
    refl_resource_entry entry;
    size_t next_need, end_of_needs; // its part of the loader's `needs`
    struct item *needed_by;         // the way back, while announcing
    bool is_reached;                // by the announcing
    char name[];                    // empty for the file's own
} item;

typedef struct file {
    refl_keyed link; // in the loader's `files`, by path, unless it bypasses the cache
    refl_value document;
    refl_arena decimals; // of its numbers
    item *own;
    refl_keyed *embedded;
    char path[];
} file;

typedef struct loader {
    refl_world *world;
    refl_resource_options options;
    refl_keyed *files;
    file *uncached;         // the one that is asked for, when ignoring or replacing
    refl_pile items;        // of item *: the new objects, in the order of making
    size_t read, announced; // how many of the items have got that far
    refl_pile needs;        // of item *: what each item points to, in the order of reading
    item *replaced;         // the object that is being replaced in place, if one is
    refl_pile type_names;
    struct { // the first failure, which readers further out would add their paths to
        bool is_set;
        refl_status code;
        size_t line, column;
        char file[REFL_MAX_RESOURCE_PATH], path[256], cause[512];
    } failure;
} loader;

/// Keeps the last error as the load's, in a file and an embedded object of it that may be empty.
static refl_status fail_in(loader *l, const char *path, const char *embedded)
{
    if (l->failure.is_set)
        return l->failure.code;
    if (*embedded) {
        refl_error_in_key(embedded, strlen(embedded));
        refl_error_in_name(REFL_KEY_EMBEDDED);
    }
    const refl_error *error = refl_last_error();
    l->failure.is_set = true;
    l->failure.line = error->line;
    l->failure.column = error->column;
    (void)snprintf(l->failure.file, sizeof l->failure.file, "%s", path);
    (void)snprintf(l->failure.path, sizeof l->failure.path, "%s", error->path);
    (void)snprintf(l->failure.cause, sizeof l->failure.cause, "%s", error->cause);
    return l->failure.code = refl_failure();
}

static void restore_failure(const loader *l)
{
    refl_fail(l->failure.code, "%s", l->failure.cause);
    refl_error_in_step(l->failure.path, strlen(l->failure.path));
    refl_error_at(l->failure.file, l->failure.line, l->failure.column);
}

static refl_status check_type(const refl_type *type, const refl_type *wanted, const char *mark,
                              const char *name)
{
    if (!wanted || refl_is_a(type, wanted))
        return REFL_OK;
    return refl_fail(REFL_ERROR_TYPE, "\"%s%s\" has the type %s, where %s is needed", mark, name,
                     type->name, wanted->name);
}

/// An item with no object yet, which the caller owns, or NULL with an error.
static item *new_item(loader *l, file *f, refl_string name, const refl_value *document)
{
    item *made = refl_allocate(sizeof *made + name.length + 1, REFL_ALIGNOF(item));
    if (!made)
        return NULL;
    *made = (item){.loader = l, .file = f};
    memcpy(made->name, name.text, name.length);
    made->name[name.length] = '\0';
    if (refl_entry_open(&made->entry, document, name.length == 0, &l->type_names) == REFL_OK)
        return made;
    fail_in(l, f->path, made->name);
    refl_free(made);
    return NULL;
}

/// Gives the item to the loader, even on failure, and makes its object.
static refl_status create(loader *l, item *it, const refl_type *wanted)
{
    const bool is_own = !it->name[0];
    if (refl_add_pointer(&l->items, it) != REFL_OK) {
        refl_free(it);
        return REFL_ERROR_MEMORY;
    }
    REFL_TRY(check_type(it->entry.type, wanted, is_own ? it->file->path : "#", it->name));
    it->object = refl_object_create(l->world, it->entry.type);
    return it->object ? REFL_OK : (refl_error_wrap(), fail_in(l, it->file->path, it->name));
}

/// A file that cannot be opened is the fault of what refers to it.
static refl_status parse(loader *l, file *f)
{
    const refl_read_options options = {.plain_values = true,
                                       .unique_keys = true,
                                       .name = f->path,
                                       .max_depth = l->options.max_depth,
                                       .max_size = l->options.max_size};
    refl_buffer place = {0};
    refl_status status = refl_cache_locate(l->world, f->path, &place);
    if (status == REFL_OK) {
        status =
            refl_load_exactly(refl_value_ref(&f->document), place.data, &options, &f->decimals);
        if (status == REFL_ERROR_IO)
            refl_error_wrap();
        else if (status != REFL_OK)
            fail_in(l, f->path, "");
    }
    refl_buffer_free(&place);
    return status;
}

/// The item of a file's own object, which the caller owns, or NULL with an error.
static item *open_file(loader *l, const char *path, bool caches)
{
    const size_t length = strlen(path);
    file *f = refl_allocate(sizeof *f + length + 1, REFL_ALIGNOF(file));
    if (!f)
        return NULL;
    *f = (file){.own = NULL};
    memcpy(f->path, path, length + 1);
    if (!caches) {
        l->uncached = f;
    } else if (refl_table_add(&l->files, &f->link, f->path, length) != REFL_OK) {
        refl_free(f);
        return NULL;
    }
    if (parse(l, f) == REFL_OK)
        f->own = new_item(l, f, refl_string_of(""), &f->document);
    return f->own;
}

static item *make_from_file(loader *l, const char *path, const refl_type *wanted, bool caches)
{
    item *it = open_file(l, path, caches);
    if (!it || create(l, it, wanted) != REFL_OK)
        return NULL;
    refl_claim *claim = caches ? refl_cache_claim(it->object, path) : NULL;
    if (claim)
        refl_cache_settle(claim, it->object, true);
    return claim || !caches ? it : NULL;
}

/// What a reference leads to: an object, or NULL with an error, and its item if it has one.
typedef struct target {
    refl_object *object;
    item *item;
} target;

static target target_of(item *it)
{
    return (target){it ? it->object : NULL, it};
}

static target checked(target found, const refl_type *wanted, const char *mark, const char *name)
{
    return check_type(found.object->detail.home->type, wanted, mark, name) == REFL_OK ? found
                                                                                      : (target){0};
}

static target reuse_or_make(loader *l, const char *path, const refl_type *wanted)
{
    const file *opened = (file *)refl_table_find(l->files, path, strlen(path));
    const target known =
        opened ? target_of(opened->own) : (target){.object = refl_cache_find(l->world, path)};
    return known.object ? checked(known, wanted, "", path)
                        : target_of(make_from_file(l, path, wanted, true));
}

static target find_embedded(loader *l, file *f, refl_string name, const refl_type *wanted)
{
    item *it = name.length ? (item *)refl_table_find(f->embedded, name.text, name.length) : f->own;
    if (it)
        return checked(target_of(it), wanted, "#", it->name);
    const refl_value *document = refl_entry_embedded(&f->own->entry, name);
    if (!document || !(it = new_item(l, f, name, document)) || create(l, it, wanted) != REFL_OK ||
        refl_table_add(&f->embedded, &it->link, it->name, name.length) != REFL_OK)
        return (target){0};
    return target_of(it);
}

static target follow(const item *from, const refl_value *form, const refl_type *wanted)
{
    if (form->kind != REFL_VALUE_STRING) {
        refl_fail(REFL_ERROR_TYPE, "a reference is a path, \"#name\" or null, not %s",
                  refl_value_kind_name(form->kind));
        return (target){0};
    }
    const refl_string text = form->string;
    if (text.length > 0 && text.text[0] == REFL_LOCAL_MARK)
        return find_embedded(from->loader, from->file,
                             (refl_string){text.text + 1, text.length - 1}, wanted);
    refl_tidy_path path;
    if (refl_path_tidy(&path, from->file->path, text) != REFL_OK)
        return (target){0};
    return reuse_or_make(from->loader, path.text, wanted);
}

static refl_status finish_items(loader *l);

/// Reading an object in place is the one step that cannot be undone, so all that it leads to is
/// finished before that read ends.
static refl_status reach(const item *from, target to, bool is_needed)
{
    loader *l = from->loader;
    if (!to.object)
        return refl_failure();
    if (from == l->replaced)
        return finish_items(l);
    return is_needed && to.item ? refl_add_pointer(&l->needs, to.item) : REFL_OK;
}

static refl_status decode_object(void *user, const refl_type *type, const refl_value *form,
                                 refl_ref *object)
{
    *object = (refl_ref){type, NULL};
    if (form->kind == REFL_VALUE_NIL)
        return REFL_OK;
    const target to = follow(user, form, type);
    *object = refl_object_ref(to.object);
    return reach(user, to, true);
}

static refl_status decode_id(void *user, const refl_value *form, refl_id *id)
{
    const target to = follow(user, form, NULL);
    *id = refl_id_of(to.object);
    return reach(user, to, false);
}

static void report_unknown(void *user, const char *path)
{
    const item *it = user;
    const refl_resource_options *options = &it->loader->options;
    options->on_unknown(options->user, it->file->path, it->name, path);
}

/// The metadata goes in first, for the sake of hooks and listeners. `*metadata` is left to free.
static refl_status read_parts(item *it, refl_keyed **metadata)
{
    const loader *l = it->loader;
    const refl_read_options options = {.ignore_unknown = l->options.ignore_unknown,
                                       .max_depth = l->options.max_depth,
                                       .on_unknown = l->options.on_unknown ? report_unknown : NULL,
                                       .decode_object = decode_object,
                                       .user = it};
    REFL_TRY(refl_entry_read_metadata(&it->entry, metadata, &options));
    REFL_TRY(refl_check_alive(it->object));
    refl_extras *extras = NULL;
    if ((*metadata || it == l->replaced) && !(extras = refl_extras_of(it->object)))
        return REFL_ERROR_MEMORY;
    if (extras)
        refl_metadata_swap(l->world, extras, metadata);
    const refl_status status =
        refl_entry_read_properties(&it->entry, refl_object_ref(it->object), &options);
    if (extras && status != REFL_OK)
        refl_metadata_swap(l->world, extras, metadata);
    return status;
}

static refl_status read_item(item *it)
{
    refl_keyed *metadata = NULL;
    const refl_id_forms forms = {.decode = decode_id, .user = it};
    const refl_id_forms *outer = refl_use_id_forms(&forms);
    it->next_need = it->loader->needs.count;
    const refl_status status = read_parts(it, &metadata);
    it->end_of_needs = it->loader->needs.count;
    refl_use_id_forms(outer);
    if (status != REFL_OK)
        fail_in(it->loader, it->file->path, it->name);
    refl_metadata_free(&metadata);
    return status;
}

static item *item_at(const loader *l, size_t index)
{
    return ((item **)l->items.items)[index];
}

/// Announces what an item points to, depth first, and then the item.
static refl_status announce_from(loader *l, item *it)
{
    for (it->is_reached = true; it;) {
        if (it->next_need < it->end_of_needs) {
            item *need = ((item **)l->needs.items)[it->next_need++];
            if (!need->is_reached) {
                need->is_reached = true;
                need->needed_by = it;
                it = need;
            }
        } else if (refl_object_announce(it->object) == REFL_OK) {
            it = it->needed_by;
        } else {
            refl_error_wrap();
            return fail_in(l, it->file->path, it->name);
        }
    }
    return REFL_OK;
}

/// Reads the new objects and announces them, the one that led to the others last.
static refl_status finish_items(loader *l)
{
    while (l->read < l->items.count)
        REFL_TRY(read_item(item_at(l, l->read++)));
    if (l->announced == l->read)
        return REFL_OK;
    item *first = item_at(l, l->announced++);
    for (first->is_reached = true; l->announced < l->read; l->announced++)
        if (!item_at(l, l->announced)->is_reached)
            REFL_TRY(announce_from(l, item_at(l, l->announced)));
    return announce_from(l, first);
}

static refl_status replace(loader *l, refl_object *object, const char *path)
{
    const refl_type *type = object->detail.home->type;
    if (!(l->replaced = open_file(l, path, false)))
        return refl_failure();
    if (l->replaced->entry.type != type)
        return refl_fail(REFL_ERROR_TYPE,
                         "\"%s\" now holds a %s, which cannot replace a %s in place", path,
                         l->replaced->entry.type->name, type->name);
    l->replaced->object = object;
    l->replaced->is_reached = true;
    REFL_TRY(read_item(l->replaced));
    refl_emit_builtin(object, "property_list_changed", NULL, 0);
    if (refl_is_alive(object) && refl_notify(object, REFL_EVENT_RELOADED) != REFL_OK)
        refl_failures_report(NULL, l->world);
    return REFL_OK;
}

static refl_object *load(loader *l, const char *path, const refl_type *wanted)
{
    const refl_cache_mode mode = l->options.mode;
    const bool replaces = mode == REFL_CACHE_REPLACE && refl_cache_find(l->world, path);
    refl_object *object = mode == REFL_CACHE_IGNORE
                              ? target_of(make_from_file(l, path, wanted, false)).object
                              : reuse_or_make(l, path, wanted).object;
    if (!object || (replaces ? replace(l, object, path) : finish_items(l)) != REFL_OK)
        return NULL;
    return refl_retain(object) == REFL_OK ? object : NULL;
}

static void close_file(file *f)
{
    while (f->embedded)
        refl_table_remove(&f->embedded, f->embedded);
    refl_value_fini(&f->document);
    refl_arena_close(&f->decimals, false);
    refl_free(f);
}

static void close_loader(loader *l, bool succeeded)
{
    if (l->uncached)
        close_file(l->uncached);
    while (l->files) {
        file *first = (file *)l->files;
        refl_table_remove(&l->files, &first->link);
        close_file(first);
    }
    for (size_t i = 0; i < l->items.count; i++) {
        refl_object *object = item_at(l, i)->object;
        if (!succeeded)
            refl_object_discard(object);
        else if (refl_retain_count(object) > 0)
            refl_release(object);
        refl_free(item_at(l, i));
    }
    refl_free(l->replaced);
    refl_pile_free(&l->needs);
    refl_pile_free(&l->items);
    refl_pile_free(&l->type_names);
}

static refl_status check_request(const refl_world *world, const refl_type *type,
                                 refl_cache_mode mode)
{
    if (!world || !type)
        return refl_fail_null(world ? "the type" : "the world");
    if ((unsigned)mode > REFL_CACHE_REPLACE)
        return refl_fail(REFL_ERROR_ARGUMENT, "%d is not a refl_cache_mode", (int)mode);
    return refl_class_of(type) ? REFL_OK : refl_failure();
}

void *refl_resource_load_type(refl_world *world, const refl_type *type, const char *path,
                              const refl_resource_options *options)
{
    loader l = {.world = world, .options = options ? *options : (refl_resource_options){0}};
    refl_tidy_path tidy;
    if (check_request(world, type, l.options.mode) != REFL_OK ||
        refl_resource_tidy(&tidy, path) != REFL_OK || refl_world_enter(world) != REFL_OK)
        return NULL;
    refl_object *object = load(&l, tidy.text, type);
    close_loader(&l, object != NULL);
    refl_world_leave(world);
    if (!object && l.failure.is_set)
        restore_failure(&l);
    return object;
}
