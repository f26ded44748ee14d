#include "object/root_types.h"

#include "object/link.h"

static REFL_THREAD_LOCAL const refl_id_forms *id_forms;

void refl_link_objects(void)
{
}

const refl_id_forms *refl_use_id_forms(const refl_id_forms *forms)
{
    const refl_id_forms *before = id_forms;
    id_forms = forms;
    return before;
}

static refl_status encode_id(const refl_id *id, refl_value *form)
{
    return id_forms && id_forms->encode ? id_forms->encode(id_forms->user, *id, form) : REFL_OK;
}

static refl_status decode_id(refl_id *id, const refl_value *form)
{
    *id = (refl_id){0};
    if (form->kind == REFL_VALUE_NIL)
        return REFL_OK;
    return id_forms && id_forms->decode
               ? id_forms->decode(id_forms->user, form, id)
               : refl_fail(REFL_ERROR_TYPE, "outside a resource file, an id can only be null");
}

REFL_DESCRIBE_STRUCT(refl_id,
    REFL_TYPE(REFL_CODEC(encode_id, decode_id), REFL_DOC("A weak reference to an object"));
    REFL_PROPERTY(uint32_t, world, REFL_READONLY, REFL_HIDDEN);
    REFL_PROPERTY(uint32_t, slot, REFL_READONLY, REFL_HIDDEN);
    REFL_PROPERTY(uint32_t, generation, REFL_READONLY, REFL_HIDDEN);
);

static void tell_listeners(refl_object *self, const char *name)
{
    if (!refl_object_lives(self) || !refl_first_channel(self))
        return;
    const refl_property *property = name ? refl_find_property(refl_object_type(self), name) : NULL;
    const refl_value argument = refl_value_string(name);
    refl_emit_builtin(self, "property_changed", &argument, 1);
    if (property && (property->flags & REFL_FLAG_TAG))
        refl_emit_builtin(self, "property_list_changed", NULL, 0);
}

REFL_DESCRIBE_STRUCT(refl_object,
    REFL_TYPE(REFL_FLAG_(REFL_FLAG_IDENTITY), REFL_DYNAMIC_TYPE(refl_object_type),
              REFL_ON_CHANGE(tell_listeners));
);

REFL_SIGNAL(refl_object, property_changed, REFL_PARAM(const char *, name));
REFL_SIGNAL(refl_object, property_list_changed);
REFL_SIGNAL(refl_object, destroying);
