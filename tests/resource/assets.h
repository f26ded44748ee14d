/// The types that resource tests save and load.
#ifndef REFL_TESTS_RESOURCE_ASSETS_H
#define REFL_TESTS_RESOURCE_ASSETS_H

#include <refl/refl.h>
#include <string.h>

REFL_STRUCT(Texture,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(int, width, REFL_DEFAULT(1), REFL_RANGE(1, 4096), REFL_OMIT_DEFAULT);
    REFL_PROPERTY(int, handle, REFL_TRANSIENT);
);

REFL_STRUCT(Atlas,
    REFL_TYPE(REFL_KEY("atlas"), REFL_FORMERLY("Sheet"));
    REFL_BASE(Texture, texture);
    REFL_PROPERTY(float, margin);
);

typedef struct Part Part;
REFL_VECTOR(Parts, Part *);
REFL_MAP(Skins, char *, Texture *);

/// Unless it is NULL, it gets every part's notifications.
static refl_status (*on_part_event)(Part *part, int event);

static refl_status notify_part(Part *self, int event)
{
    return on_part_event ? on_part_event(self, event) : REFL_OK;
}

static refl_status check_part(Part *self);

REFL_STRUCT(Part,
    REFL_TYPE(REFL_ON_NOTIFY(notify_part), REFL_ON_LOAD(check_part));
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(refl_id, watched, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Texture *, texture);
    REFL_PROPERTY(Part *, next);
    REFL_PROPERTY(Parts, parts, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Skins, skins, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(refl_value, extra, REFL_OMIT_DEFAULT);
);

static refl_status check_part(Part *self)
{
    return self->name && strcmp(self->name, "invalid") == 0
               ? refl_fail(REFL_ERROR_REJECTED, "that name is taken")
               : REFL_OK;
}

#endif
