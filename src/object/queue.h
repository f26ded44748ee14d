/// A world's queue of deferred work.
#ifndef REFL_OBJECT_QUEUE_H
#define REFL_OBJECT_QUEUE_H

#include "object/link.h"

/// One of: `work` on `target`, a deferred run of `link`, or `task`. Its name follows its arguments.
typedef struct refl_job {
    struct refl_job *next;
    refl_work work;
    refl_id target;
    refl_link *link;
    refl_task *task;
    void *user;
    void (*release)(void *user);
    const struct refl_origin *origin; // of the task
    size_t count;
    refl_value arguments[];
} refl_job;

refl_status refl_queue_delivery(refl_world *world, refl_link *link, const refl_value *args,
                                size_t count);

/// Moves what other threads have posted to the end of the queue.
void refl_queue_take_posted(refl_world *world);

/// Runs what is queued now.
void refl_queue_run(refl_world *world, refl_failures *failures);

/// Drop the work that would not run because its connection or its image has gone; or all of it.
void refl_queue_prune(refl_world *world);
void refl_queue_clear(refl_world *world);

#endif
