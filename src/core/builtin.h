/// The types that need no declaration.
#ifndef REFL_CORE_BUILTIN_H
#define REFL_CORE_BUILTIN_H

#include <refl/type.h>

extern refl_type refl_builtins[REFL_TAG_COUNT];

REFL_INLINE const refl_type *refl_builtin(unsigned tag)
{
    return &refl_builtins[tag];
}

/// The tag for any spelling of an arithmetic type, a standard typedef of one, `void` or
/// `refl_value`; otherwise REFL_TAG_NONE.
unsigned refl_builtin_tag(const char *name, size_t length);

#endif
