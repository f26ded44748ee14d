/// The life of one build of a plugin, from opening its file to retiring it.
#include "call/registry.h"
#include "core/image.h"
#include "core/lock.h"
#include "module/module.h"

/// Leaves the plugin's own image staged, and publishes the libraries that came in with it.
static void sort_images(refl_build *build, refl_image *images)
{
    for (refl_image *image = images; image; image = image->next_staged) {
        // A library that failed to open has no known place, but its own image registers last.
        if (build->library.size ? refl_library_holds(&build->library, (uintptr_t)image)
                                : image == images)
            build->image = image;
        else
            refl_image_replace(NULL, image, false);
    }
}

/// A plugin that declares nothing shows its image only when it first adds a callback.
static refl_image *new_stand_in(void)
{
    refl_arena arena = {0};
    refl_image *image = REFL_ARENA_NEW(&arena, refl_image);
    refl_arena_close(&arena, image != NULL);
    return image;
}

static refl_status adopt(refl_build *build, refl_module *module)
{
    if (!build->image && !(build->image = new_stand_in()))
        return refl_failure();
    build->image->module = module;
    return refl_image_check(build->image);
}

refl_status refl_build_open(refl_build *build, refl_module *module)
{
    refl_stamp stamp = module->stamp;
    refl_staging_begin(module->build.image);
    refl_status status = refl_library_open(&build->library, module->path, &stamp);
    refl_image *images = refl_staging_end();
    refl_lock();
    module->stamp = stamp;
    sort_images(build, images);
    if (status == REFL_OK)
        status = adopt(build, module);
    refl_unlock();
    if (status == REFL_OK && !(build->origin = refl_origin_of(build->image)))
        return refl_failure();
    return status;
}

bool refl_build_has_origin(const refl_build *build, const refl_origin *origin)
{
    return origin == build->origin ||
           refl_library_holds(&build->library, (uintptr_t)REFL_LOAD_ACQUIRE(&origin->image));
}

static void retire_late_image(const refl_build *old, const refl_image *image)
{
    refl_image *late = refl_unconst(image);
    late->module = old->image ? old->image->module : NULL;
    refl_image_replace(late, NULL, false);
}

void refl_build_replace(const refl_build *old, const refl_build *next)
{
    refl_image_replace(old->image, next ? next->image : NULL, false);
    for (const refl_origin *origin = refl_first_origin(); origin; origin = origin->next) {
        const refl_image *late = REFL_LOAD_ACQUIRE(&origin->image);
        if (late && refl_build_has_origin(old, origin))
            retire_late_image(old, late);
    }
    for (const refl_handle *handle = refl_first_handle(); handle; handle = handle->later)
        if (handle->added_by && refl_library_holds(&old->library, (uintptr_t)handle->added_by))
            retire_late_image(old, handle->added_by);
}

void refl_build_forget(refl_build *old, const refl_build *next)
{
    refl_redirect_overrides(old, next);
    refl_library_forget(&old->library);
}
