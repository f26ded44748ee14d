/// Methods as listeners, and as what spawns and deferred work call.
#include "object/life.h"
#include "object/link.h"

typedef enum family {
    ANYTHING,
    NUMBER,
    TEXT,
    STRUCT
} family;

static const refl_type *target_of(const refl_type *type)
{
    return type->kind == REFL_KIND_POINTER ? refl_recipe_of(type)->element : type;
}

static family family_of(const refl_type *type)
{
    if (refl_is_scalar(type))
        return NUMBER;
    if (type->kind == REFL_KIND_STRING || type->kind == REFL_KIND_CHARS)
        return TEXT;
    return target_of(type)->kind == REFL_KIND_STRUCT ? STRUCT : ANYTHING;
}

/// False if no value could be converted. Whether one is, is checked at each run.
static bool may_convert(const refl_type *from, const refl_type *to)
{
    const family given = family_of(from), wanted = family_of(to);
    if (given == STRUCT && wanted == STRUCT)
        return refl_is_a(target_of(from), target_of(to)) ||
               refl_is_a(target_of(to), target_of(from));
    return given == wanted || given == ANYTHING || wanted == ANYTHING ||
           (given == TEXT && refl_is_enum(to));
}

refl_status refl_check_method(const refl_signal *signal, const refl_object *receiver,
                              const char *method)
{
    const refl_type *type = receiver->detail.home->type;
    const refl_function *function = refl_require_function(type, method);
    const refl_type *signature = function ? refl_signature(function) : NULL;
    if (!signature)
        return refl_error_wrap();
    if (function->flags & REFL_FUNCTION_CONSTRUCTOR)
        return refl_fail(REFL_ERROR_TYPE, "%s.%s is a constructor", type->name, method);
    if (refl_required_count(function) > signal->parameter_count)
        return refl_fail(REFL_ERROR_TYPE, "%s.%s needs %zu arguments, and the signal has %zu",
                         type->name, method, refl_required_count(function),
                         signal->parameter_count);
    for (size_t i = 0; i < signature->property_count && i < signal->parameter_count; i++) {
        const refl_type *from = refl_property_type(&signal->parameters[i]);
        const refl_type *to = from ? refl_property_type(&signature->properties[i]) : NULL;
        if (!to)
            return refl_failure();
        if (!may_convert(from, to))
            return refl_fail(REFL_ERROR_TYPE, "%s.%s takes %s as %s, and the signal gives %s",
                             type->name, method, signature->properties[i].name, to->name,
                             from->name);
    }
    return REFL_OK;
}

refl_status refl_link_run(refl_world *world, const refl_link *link, const refl_value *args,
                          size_t count)
{
    void *receiver = refl_find_object(world, link->receiver);
    if (!receiver && link->receiver.world != 0)
        return REFL_OK;
    if (link->callback) {
        link->callback(link->user, args, count);
        return REFL_OK;
    }
    const refl_function *method = refl_require_function(refl_object_type(receiver), link->method);
    const refl_type *signature = method ? refl_signature(method) : NULL;
    if (!signature)
        return refl_failure();
    return refl_call_values(method, refl_object_ref(receiver), NULL, args,
                            count < signature->property_count ? count : signature->property_count);
}

void *refl_spawn_values(refl_world *world, const refl_type *type, const char *constructor,
                        const refl_value *args, size_t count)
{
    for (size_t i = 0; world && args && i < count; i++)
        if (refl_check_native(world, &args[i]) != REFL_OK)
            return NULL;
    refl_object *object = refl_object_create(world, type);
    if (!object)
        return NULL;
    if (refl_construct_values_in(refl_object_ref(object), constructor, args, count) == REFL_OK &&
        refl_object_announce(object) == REFL_OK)
        return object;
    refl_object_discard(object);
    return NULL;
}
