/// A world's resource root, and which of its objects have which paths.
#ifndef REFL_RESOURCE_CACHE_H
#define REFL_RESOURCE_CACHE_H

#include "object/world.h"
#include "resource/path.h"

/// Tidies a path that the user passed in.
refl_status refl_resource_tidy(refl_tidy_path *out, const char *path);

/// The object with a tidy path, or NULL.
refl_object *refl_cache_find(const refl_world *world, const char *path);

/// Giving an object a path, in two steps so that the second cannot fail. The claim, NULL with an
/// error, is settled once: the object then has the path if `keep` is set, and any other loses it.
typedef struct refl_claim refl_claim;
refl_claim *refl_cache_claim(refl_object *object, const char *path);
void refl_cache_settle(refl_claim *claim, refl_object *object, bool keep);

/// Appends the path to give the system for a tidy one.
refl_status refl_cache_locate(refl_world *world, const char *path, refl_buffer *out);

#endif
