/// The operations that turn one document into another.
#ifndef REFL_SERIAL_PATCH_DIFF_H
#define REFL_SERIAL_PATCH_DIFF_H

#include <refl/patch.h>

/// Makes `*operations` a new list, which the caller finalises whatever the outcome. Either
/// document may be NULL, for a key that is absent. Paths start with `prefix`. With `guarded`, a
/// `test` goes before each operation that overwrites or removes something.
refl_status refl_diff_documents(const refl_value *before, const refl_value *after,
                                refl_string prefix, bool guarded, refl_value *operations);

/// The depth limit for a patch whose values have that limit: they lie in an object in an array.
REFL_INLINE size_t refl_patch_depth(size_t max_depth)
{
    const size_t depth = max_depth ? max_depth : REFL_DEFAULT_MAX_DEPTH;
    return depth > SIZE_MAX - 2 ? depth : depth + 2;
}

/// Tells `on_change` of the paths that a list of valid operations writes to.
void refl_report_operations(const refl_value *operations, const refl_patch_options *options);

#endif
