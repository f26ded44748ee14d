#include "core/lock.h"

#include "core/mutex.h"

static refl_mutex mutex = REFL_MUTEX_INIT;

void refl_lock(void)
{
    refl_mutex_lock(&mutex);
}

void refl_unlock(void)
{
    refl_mutex_unlock(&mutex);
}
