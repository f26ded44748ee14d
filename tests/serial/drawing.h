/// Types that use everything at once: unions, derived children, references, hooks and accessors.
#ifndef REFL_TESTS_DRAWING_H
#define REFL_TESTS_DRAWING_H

#include "serial/formats.h"

REFL_ENUM(Kind,
    REFL_CONSTANT(NUMBER), REFL_CONSTANT(WORD), REFL_CONSTANT(SHOUT), REFL_CONSTANT(PEN),
    REFL_CONSTANT(ROW), REFL_CONSTANT(NOTHING)
);

REFL_STRUCT(Pen,
    REFL_PROPERTY(char *, ink, REFL_OWNED, REFL_DEFAULT("black"));
    REFL_PROPERTY(int, width, REFL_DEFAULT(1));
    REFL_PROPERTY(char *, cache, REFL_OWNED, REFL_TRANSIENT, REFL_DEFAULT("cold"));
);
REFL_VECTOR(Pens, Pen);
REFL_MAP(PensByName, char *, Pen);
REFL_MAP(PensByKind, Kind, Pen);

REFL_STRUCT(Slot,
    REFL_PROPERTY(Kind, kind, REFL_DEFAULT(WORD));
    union {
        REFL_PROPERTY(int, number, REFL_WHEN(kind, NUMBER), REFL_KEY("value"), REFL_DEFAULT(7));
        REFL_PROPERTY(char *, word, REFL_OWNED, REFL_WHEN(kind, WORD), REFL_WHEN(kind, SHOUT),
                      REFL_KEY("value"), REFL_DEFAULT("hello"));
        REFL_PROPERTY(Pen, pen, REFL_WHEN(kind, PEN), REFL_FORMERLY("quill"));
        struct {
            REFL_PROPERTY(short, length, REFL_WHEN(kind, ROW));
            REFL_PROPERTY(struct Slot *, row, REFL_OWNED, REFL_COUNT(length), REFL_WHEN(kind, ROW),
                          REFL_KEY("value"));
        };
    };
);

struct Shape;
static const refl_type *type_of_shape(const struct Shape *shape);
REFL_STRUCT(Shape,
    REFL_TYPE(REFL_DYNAMIC_TYPE(type_of_shape));
    const refl_type *real;
    REFL_PROPERTY(Pen *, pen);
);

static const refl_type *type_of_shape(const Shape *shape)
{
    return shape->real;
}

struct Circle;
static void mark_circle(struct Circle *circle);
REFL_STRUCT(Circle,
    REFL_BASE(Shape, shape);
    REFL_TYPE(REFL_ON_INIT(mark_circle), REFL_KEY("circle"), REFL_FORMERLY("Disc"));
    REFL_PROPERTY(float, radius, REFL_DEFAULT(1));
    REFL_PROPERTY(char *, label, REFL_OWNED);
);

static void mark_circle(Circle *circle)
{
    circle->shape.real = refl_typeof(Circle);
}

REFL_VECTOR(Shapes, Shape *, REFL_OWNED);

REFL_STRUCT(Drawing,
    REFL_PROPERTY(Pen *, chosen);
    REFL_PROPERTY(int *, number);
    REFL_PROPERTY(Shape *, top);
    REFL_PROPERTY(struct Drawing *, self);
    REFL_PROPERTY(Pen[2], pair, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Pens, pens, REFL_OMIT_DEFAULT, REFL_FORMERLY("quills"));
    REFL_PROPERTY(PensByName, named, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(PensByKind, kinds, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Pen *, spare, REFL_OWNED);
    REFL_PROPERTY(Shapes, shapes, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Slot, slot, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(refl_value, any);
    REFL_PROPERTY(const refl_type *, tool, REFL_DERIVED_FROM(Shape));
    REFL_PROPERTY(Pen *, hovered, REFL_TRANSIENT);
);

/// A pen with its defaults, in a file.
#define BLACK "{'ink':'black','width':1}"

#define FULL_DRAWING                                                                              \
    "{'chosen':'/named/a~1b','number':'/pens/1/width','top':'/shapes/0','self':'',"               \
    "'pens':[" BLACK ",{'ink':'red\\n','width':2}],'named':{'a/b':" BLACK "},"                    \
    "'kinds':{'ROW':" BLACK "},'spare':" BLACK ","                                                \
    "'shapes':[{'$type':'circle','pen':'/kinds/ROW','radius':2.0,'label':'sun'},null],"           \
    "'slot':{'kind':'ROW','value':[{'kind':'PEN','pen':" BLACK "},{'kind':'WORD','value':'x'}]}," \
    "'any':{'list':[1,'two',{'$type':'Pen','$value':" BLACK "}]},'tool':'circle'}"

#endif
