/// The system's plainest lock. It is not recursive, and needs no more set-up than REFL_MUTEX_INIT.
#ifndef REFL_CORE_MUTEX_H
#define REFL_CORE_MUTEX_H

#include <refl/detail/compiler.h>

#if defined(REFL_NO_THREADS)
typedef char refl_mutex;
#define REFL_MUTEX_INIT 0
#define refl_mutex_lock(mutex) ((void)(mutex))
#define refl_mutex_unlock(mutex) ((void)(mutex))
#elif defined(_WIN32)
#include <windows.h>
typedef SRWLOCK refl_mutex;
#define REFL_MUTEX_INIT SRWLOCK_INIT
#define refl_mutex_lock AcquireSRWLockExclusive
#define refl_mutex_unlock ReleaseSRWLockExclusive
#else
#include <pthread.h>
typedef pthread_mutex_t refl_mutex;
#define REFL_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define refl_mutex_lock pthread_mutex_lock
#define refl_mutex_unlock pthread_mutex_unlock
#endif

#endif
