/// The list and the map that a refl_value can hold.
#include "value/assign.h"

#include <refl/container.h>

REFL_DESCRIBE_("V", refl_list, (REFL_HELD_, refl_value, ));
REFL_DESCRIBE_MAP_(refl_dict, char *, refl_value, );

refl_value_kind refl_value_kind_of(const refl_type *type)
{
    if (type->kind == REFL_KIND_SEQUENCE && type == refl_typeof(refl_list))
        return REFL_VALUE_LIST;
    return type->kind == REFL_KIND_MAP && type == refl_typeof(refl_dict) ? REFL_VALUE_MAP
                                                                         : REFL_VALUE_INSTANCE;
}

refl_status refl_value_new_list(refl_value *value)
{
    const refl_type *type = refl_typeof(refl_list);
    return type ? refl_value_new(value, type) : refl_failure();
}

refl_status refl_value_new_map(refl_value *value)
{
    const refl_type *type = refl_typeof(refl_dict);
    return type ? refl_value_new(value, type) : refl_failure();
}
