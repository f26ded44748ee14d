/// Parts of a value as documents. References in a part are pointers from `root`.
#ifndef REFL_SERIAL_DOCUMENT_H
#define REFL_SERIAL_DOCUMENT_H

#include "serial/form.h"

/// Each replaces `*document`, or leaves it as it was. A field is written even if a file omits it.
refl_status refl_document_write_part(refl_ref root, const refl_form *form, const void *at,
                                     const void *base, refl_value *document,
                                     const refl_write_options *options);
refl_status refl_document_write_field(refl_ref root, const refl_field *field, const void *owner,
                                      const void *owner_base, refl_value *document,
                                      const refl_write_options *options);

#endif
