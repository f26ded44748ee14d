/// Loading, reloading and unloading.
#include "module/module.h"

#include "core/image.h"
#include "core/lock.h"
#include "object/world.h"

#include <string.h>

static REFL_THREAD_LOCAL bool has_turn;

static refl_status take_turn(void)
{
    if (has_turn)
        return refl_fail(REFL_ERROR_STATE,
                         "a plugin is being loaded, reloaded or unloaded on this thread");
    refl_library_lock();
    has_turn = true;
    return REFL_OK;
}

static void end_turn(void)
{
    has_turn = false;
    refl_library_unlock();
}

static refl_status check_loaded(const refl_module *module)
{
    if (!module)
        return refl_fail_null("the module");
    if (module == refl_program_module())
        return refl_fail(REFL_ERROR_ARGUMENT, "the program is not a plugin");
    return module->is_loaded ? REFL_OK
                             : refl_fail(REFL_ERROR_STATE, "the plugin has been unloaded");
}

/// Takes the turn if the plugin is loaded.
static refl_status take_turn_with(const refl_module *module)
{
    REFL_TRY(take_turn());
    const refl_status status = check_loaded(module);
    if (status != REFL_OK)
        end_turn();
    return status;
}

static refl_status name_file(refl_status status, const char *path)
{
    if (status != REFL_OK)
        refl_error_wrap();
    return status == REFL_OK ? REFL_OK : refl_error_at(path, 0, 0);
}

static void retire_build(refl_build *build)
{
    refl_lock();
    refl_build_replace(build, NULL);
    refl_unlock();
    refl_build_forget(build, NULL);
}

static refl_status check_not_loaded(const char *path)
{
    for (const refl_module *module = refl_program_module()->next; module; module = module->next)
        if (strcmp(module->path, path) == 0)
            return refl_fail(REFL_ERROR_STATE, "it is loaded already; use refl_module_reload");
    return REFL_OK;
}

static refl_status load(refl_module *module)
{
    REFL_TRY(check_not_loaded(module->path));
    refl_build build = {0};
    const refl_status status = refl_build_open(&build, module);
    if (status != REFL_OK) {
        retire_build(&build);
        return status;
    }
    module->build = build;
    module->is_loaded = true;
    refl_lock();
    refl_image_replace(NULL, build.image, false);
    refl_list_module(module, true);
    refl_unlock();
    return REFL_OK;
}

refl_module *refl_module_load(const char *path)
{
    if (!path) {
        refl_record_null("the path");
        return NULL;
    }
    refl_arena arena = {0};
    char *whole = refl_library_path(path);
    refl_module *module = whole ? REFL_ARENA_NEW(&arena, refl_module) : NULL;
    refl_status status = module && (module->path = refl_arena_copy(&arena, whole, strlen(whole)))
                             ? take_turn()
                             : refl_failure();
    refl_free(whole);
    if (status == REFL_OK) {
        status = load(module);
        end_turn();
    }
    refl_arena_close(&arena, status == REFL_OK);
    if (name_file(status, path) != REFL_OK)
        return NULL;
    refl_announce(module, REFL_MODULE_LOADED);
    return module;
}

static refl_status reload(refl_module *module, refl_world *world)
{
    refl_build next = {0};
    refl_status status = refl_build_open(&next, module);
    if (status == REFL_OK && (status = refl_swap_builds(module, &next, world)) == REFL_OK) {
        module->build = next;
    } else {
        retire_build(&next);
    }
    return status;
}

/// An object that refuses the event does not undo the reload; the world's handler hears of it.
static void tell_objects(const refl_module *module, refl_world *world)
{
    for (size_t slot = 1; slot < world->objects.all.count; slot++) {
        refl_object *object = refl_world_object(world, slot);
        const refl_type *type = refl_object_lives(object) ? object->detail.home->type : NULL;
        if (type && refl_hook_of(type, REFL_HOOK_NOTIFY) && refl_module_of(type) == module &&
            refl_notify(object, REFL_EVENT_RELOADED) != REFL_OK)
            refl_failures_report(NULL, world);
    }
}

refl_status refl_module_reload(refl_module *module, refl_world *world)
{
    REFL_TRY(take_turn_with(module));
    refl_status status = world ? refl_world_begin(world, "reload") : REFL_OK;
    if (status == REFL_OK) {
        status = reload(module, world);
        if (world && status == REFL_OK)
            tell_objects(module, world);
        if (world)
            refl_world_end(world);
    }
    end_turn();
    REFL_TRY(name_file(status, module->path));
    refl_announce(module, REFL_MODULE_RELOADED);
    return REFL_OK;
}

refl_status refl_module_unload(refl_module *module)
{
    REFL_TRY(take_turn_with(module));
    refl_pile heirs = {0};
    refl_status status = refl_name_heirs(module->build.image, NULL, &heirs);
    if (status == REFL_OK)
        status = refl_check_no_other_objects(&heirs, NULL);
    refl_settle_heirs(&heirs, false);
    if (status == REFL_OK) {
        retire_build(&module->build);
        refl_pile_free(&module->kept);
        refl_lock();
        refl_list_module(module, false);
        *module = (refl_module){.path = module->path};
        refl_unlock();
    }
    end_turn();
    REFL_TRY(name_file(status, module->path));
    refl_announce(module, REFL_MODULE_UNLOADED);
    return REFL_OK;
}

bool refl_module_changed(const refl_module *module)
{
    refl_stamp now;
    if (!module || !refl_library_stamp(module->path, &now))
        return false;
    refl_lock();
    const bool changed = module->is_loaded && memcmp(&now, &module->stamp, sizeof now) != 0;
    refl_unlock();
    return changed;
}

void *refl_module_symbol(const refl_module *module, const char *name)
{
    if ((name ? take_turn_with(module) : refl_fail_null("the name")) != REFL_OK)
        return NULL;
    void *symbol = refl_library_symbol(&module->build.library, name);
    end_turn();
    if (!symbol)
        refl_fail(REFL_ERROR_NOT_FOUND, "%s exports no symbol named %s", module->path, name);
    return symbol;
}

static size_t kept_index(const refl_module *module, const refl_ref *instance)
{
    size_t index = 0;
    while (index < module->kept.count && ((refl_ref **)module->kept.items)[index] != instance)
        index++;
    return index;
}

refl_status refl_module_keep(refl_module *module, refl_ref *instance)
{
    if (!instance)
        return refl_fail_null("the instance");
    REFL_TRY(refl_check_ref(*instance));
    if (instance->type->flags & REFL_FLAG_IDENTITY)
        return refl_fail(REFL_ERROR_TYPE, "%s is an object, which moves with its world",
                         instance->type->name);
    REFL_TRY(take_turn_with(module));
    const bool is_new = kept_index(module, instance) == module->kept.count;
    const refl_status status = is_new ? refl_add_pointer(&module->kept, instance) : REFL_OK;
    end_turn();
    return status;
}

void refl_module_forget(refl_module *module, const refl_ref *instance)
{
    if (!module || take_turn() != REFL_OK)
        return;
    const size_t index = kept_index(module, instance);
    refl_ref **kept = module->kept.items;
    if (index < module->kept.count)
        kept[index] = kept[--module->kept.count];
    end_turn();
}
