// Wide as a GObject class. Its names have no underscores, which GObject would have to rewrite.
#include "../workload.h"

#include <glib-object.h>

static GParamSpec *specs[WIDE_MEMBER_COUNT];

// GObject installs a readable property only on a class that has a getter. No row reads one.
static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    (void)value;
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void init_class(gpointer class, gpointer data)
{
    (void)data;
    G_OBJECT_CLASS(class)->get_property = get_property;
    for (guint i = 0; i < WIDE_MEMBER_COUNT; i++) {
        specs[i] = g_param_spec_float(workload.wide_random.names[i], NULL, NULL, -G_MAXFLOAT,
                                      G_MAXFLOAT, 0, G_PARAM_READABLE);
        g_object_class_install_property(class, i + 1, specs[i]);
    }
}

BENCH(find_wide, GObject)
{
    static GObjectClass *class;
    if (!class) {
        class = g_type_class_ref(g_type_register_static_simple(
            G_TYPE_OBJECT, "Wide", sizeof(GObjectClass), init_class, sizeof(GObject), NULL, 0));
    }

    const NameOrder *order = &workload.wide_random;
    for (size_t i = 0; i < BATCH; i++) {
        size_t pick = order->picks[i];
        if (g_object_class_find_property(class, order->names[pick]) != specs[pick])
            return false;
    }
    return true;
}
