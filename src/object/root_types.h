/// The descriptions of refl_object and refl_id.
#ifndef REFL_OBJECT_ROOT_TYPES_H
#define REFL_OBJECT_ROOT_TYPES_H

#include <refl/object.h>

/// Gives ids a form in files, in place of null. Either function may be NULL.
typedef struct refl_id_forms {
    refl_status (*encode)(void *user, refl_id id, refl_value *form);
    refl_status (*decode)(void *user, const refl_value *form, refl_id *id);
    void *user;
} refl_id_forms;

/// Sets the forms, or none for NULL, for the calling thread, and returns those that it had.
const refl_id_forms *refl_use_id_forms(const refl_id_forms *forms);

#endif
