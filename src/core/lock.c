#include "core/lock.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void refl_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void refl_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}
