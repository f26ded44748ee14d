/// Which modules there are, what they declare, and who listens for them.
#include "call/registry.h"
#include "core/declaration.h"
#include "core/lock.h"
#include "module/module.h"

typedef struct watch {
    refl_module_listener *listener;
    void *user;
    const refl_origin *origin;
    size_t serial;
} watch;

static refl_module program = {.path = ""};
static refl_pile watches; // in the order of their serials
static size_t last_serial;

refl_module *refl_program_module(void)
{
    return &program;
}

const char *refl_module_path(const refl_module *module)
{
    return module ? module->path : NULL;
}

void refl_list_module(refl_module *module, bool is_listed)
{
    refl_module **link = &program.next;
    while (*link && *link != module)
        link = &(*link)->next;
    *link = is_listed ? module : module->next;
}

size_t refl_list_modules(refl_module **modules, size_t capacity)
{
    size_t count = 0;
    refl_lock();
    for (refl_module *module = &program; module; module = module->next, count++)
        if (modules && count < capacity)
            modules[count] = module;
    refl_unlock();
    return count;
}

static refl_module *module_of(const refl_type *type)
{
    const refl_traits *traits = type->detail.traits;
    if (!traits->image)
        return traits->source ? NULL : &program;
    return traits->image->module ? traits->image->module : &program;
}

refl_module *refl_module_of(const refl_type *type)
{
    refl_lock();
    refl_module *module = type ? module_of(type) : NULL;
    refl_unlock();
    return module;
}

static bool belongs_to(const refl_type *type, const void *module)
{
    return module_of(type) == module;
}

size_t refl_module_types(const refl_module *module, const refl_type **types, size_t capacity)
{
    return refl_select_types(belongs_to, module, types, capacity);
}

size_t refl_module_functions(const refl_module *module, const refl_function **functions,
                             size_t capacity)
{
    return module
               ? refl_functions_of_module(module == &program ? NULL : module, functions, capacity)
               : 0;
}

refl_status refl_watch_modules_from(refl_image *image, refl_module_listener *listener, void *user)
{
    if (!listener)
        return refl_fail_null("the listener");
    const refl_origin *origin = refl_origin_of(image);
    if (!origin)
        return refl_failure();
    refl_lock();
    watch *added = refl_pile_push(&watches, sizeof *added);
    if (added)
        *added = (watch){listener, user, origin, ++last_serial};
    refl_unlock();
    return added ? REFL_OK : REFL_ERROR_MEMORY;
}

/// This also drops the listeners whose code has gone.
void refl_unwatch_modules(refl_module_listener *listener, void *user)
{
    refl_lock();
    watch *all = watches.items;
    const size_t count = watches.count;
    watches.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!refl_origin_is_gone(all[i].origin) &&
            (all[i].listener != listener || all[i].user != user))
            all[watches.count++] = all[i];
    refl_unlock();
}

static watch watch_after(size_t serial)
{
    watch next = {0};
    refl_lock();
    for (size_t i = watches.count; i-- > 0 && ((watch *)watches.items)[i].serial > serial;)
        next = ((watch *)watches.items)[i];
    refl_unlock();
    return next;
}

void refl_announce(refl_module *module, refl_module_event event)
{
    refl_unwatch_modules(NULL, NULL);
    // A listener may add or remove listeners, so each is looked up afresh.
    for (watch it = watch_after(0); it.listener; it = watch_after(it.serial))
        if (!refl_origin_is_gone(it.origin))
            it.listener(it.user, module, event);
}
