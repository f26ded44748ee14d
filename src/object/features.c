/// Listing what an instance has.
#include "object/metadata.h"
#include "object/signals.h"

#include <refl/container.h>
#include <string.h>

typedef struct listing {
    refl_object *object;
    refl_feature_visitor *visit;
    void *user;
} listing;

static refl_status list_properties(const listing *l)
{
    const refl_ref ref = refl_object_ref(l->object);
    for (size_t i = 0; ref.type && i < ref.type->property_count; i++) {
        const refl_property *property = &ref.type->properties[i];
        const refl_feature feature = {REFL_FEATURE_PROPERTY, property->name,
                                      (property->flags & REFL_FLAG_HIDDEN) != 0, property, NULL};
        if (refl_is_live(ref, property))
            REFL_TRY(l->visit(l->user, &feature));
    }
    return REFL_OK;
}

/// A copy of the names, as the visitor may change the metadata.
static refl_status name_metadata(refl_ref object, refl_value *names)
{
    REFL_TRY(refl_value_new_list(names));
    for (const refl_datum *datum = refl_first_datum(((refl_object *)object.ptr)->detail.extras);
         datum; datum = refl_next_datum(datum))
        if (datum->value.kind != REFL_VALUE_NIL)
            REFL_TRY(refl_add_name(names, datum->name));
    return REFL_OK;
}

static refl_status list_names(const listing *l, refl_feature_kind kind,
                              refl_status (*name_all)(refl_ref object, refl_value *names))
{
    refl_value names = {0};
    refl_status status = name_all(refl_object_ref(l->object), &names);
    const refl_list *list = names.ref.ptr;
    for (size_t i = 0; status == REFL_OK && i < list->count; i++) {
        const char *name = list->items[i].string.text;
        status = l->visit(l->user, &(refl_feature){kind, name, name[0] == '_', NULL, NULL});
    }
    refl_value_fini(&names);
    return status;
}

static refl_status list_signals(const listing *l)
{
    const size_t count = refl_list_object_signals(l->object, NULL, 0);
    const refl_signal **signals =
        count ? refl_reallocate(NULL, 0, count, sizeof *signals, REFL_BASIC_ALIGN) : NULL;
    if (!signals)
        return refl_failure();
    const size_t listed = refl_list_object_signals(l->object, signals, count);
    refl_status status = listed > 0 ? REFL_OK : refl_failure();
    for (size_t i = 0; status == REFL_OK && i < count && i < listed; i++) {
        const refl_type *signature = signals[i]->detail.signature;
        const bool hidden = signature && (signature->flags & REFL_FLAG_HIDDEN);
        status = l->visit(l->user, &(refl_feature){REFL_FEATURE_SIGNAL, signals[i]->name, hidden,
                                                   NULL, signals[i]});
    }
    refl_free((void *)signals);
    return status;
}

static refl_status list_all(const listing *l)
{
    REFL_TRY(list_properties(l));
    REFL_TRY(list_names(l, REFL_FEATURE_DYNAMIC, refl_list_dynamic));
    REFL_TRY(list_names(l, REFL_FEATURE_METADATA, name_metadata));
    return list_signals(l);
}

refl_status refl_list_features(void *object, refl_feature_visitor *visit, void *user)
{
    REFL_TRY(refl_check_alive(object));
    if (!visit)
        return refl_fail_null("the visitor");
    refl_world *world = refl_world_of(object);
    REFL_TRY(refl_world_enter(world));
    const refl_status status = list_all(&(listing){object, visit, user});
    refl_world_leave(world);
    return status;
}
