#include "workshop.h"

int Workshop_stoke(Workshop *self, int logs)
{
    return self->heat += logs;
}
