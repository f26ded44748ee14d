/// The operations that turn one document into another.
#ifndef REFL_SERIAL_PATCH_DIFF_H
#define REFL_SERIAL_PATCH_DIFF_H

#include <refl/container.h>
#include <refl/patch.h>

typedef struct refl_differ {
    refl_value *operations; // a list
    refl_buffer path;
    bool guarded;
} refl_differ;

/// Add the operations for what is at the path: a value, or some elements from `index` on.
refl_status refl_diff_values(refl_differ *d, const refl_value *before, const refl_value *after);
refl_status refl_diff_lists(refl_differ *d, size_t index, const refl_list *before,
                            const refl_list *after);

/// Makes `*operations` a new list, which the caller finalises whatever the outcome. Either
/// document may be NULL, for a key that is absent. Paths start with `prefix`. With `guarded`, a
/// `test` goes before each operation that overwrites or removes something.
refl_status refl_diff_documents(const refl_value *before, const refl_value *after,
                                refl_string prefix, bool guarded, refl_value *operations);

/// The depth limit for the value: the greater of those that are set.
REFL_INLINE size_t refl_value_depth(const refl_patch_options *options)
{
    const size_t read = options->read.max_depth, write = options->write.max_depth;
    return read > write ? read : write ? write : REFL_DEFAULT_MAX_DEPTH;
}

/// The same for a patch, whose values lie in an object in an array.
REFL_INLINE size_t refl_patch_depth(const refl_patch_options *options)
{
    const size_t depth = refl_value_depth(options);
    return depth > SIZE_MAX - 2 ? depth : depth + 2;
}

/// Tells `on_change` of the paths that a list of valid operations writes to.
void refl_report_operations(const refl_value *operations, const refl_patch_options *options);

#endif
