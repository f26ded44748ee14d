/// The plugin. Run the host, then edit this file and rebuild it: the balls carry on.
/// The test builds it again with -DEDITED, which stands for such an edit.
#include <refl/refl.h>
#include <stdio.h>

#ifndef EDITED

REFL_STRUCT(Ball,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(int, height);
    REFL_PROPERTY(int, speed, REFL_DEFAULT(5));
);

REFL_METHOD(Ball, void, step)
{
    self->height += self->speed;
    printf(" [height %d, speed %d]", self->height, self->speed);
}

#else

REFL_STRUCT(Ball,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(int, gravity, REFL_DEFAULT(1));
    REFL_PROPERTY(int, height);
    REFL_PROPERTY(int, velocity, REFL_FORMERLY("speed"));
);

REFL_METHOD(Ball, void, step)
{
    self->velocity -= self->gravity;
    self->height += self->velocity;
    printf(" [height %d, velocity %d, gravity %d]", self->height, self->velocity, self->gravity);
}

#endif
