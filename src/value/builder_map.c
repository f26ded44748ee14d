/// Map types made at run time, whose operations belong to this layer.
#include "core/builder.h"

#include <refl/container.h>

const refl_type *refl_map_of(const refl_type *key, const refl_type *element)
{
    return refl_container_of(element, key, &refl_map_ops);
}
