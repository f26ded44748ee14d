/// The parts of the CBOR reader and writer.
#ifndef REFL_SERIAL_CBOR_SYNTAX_H
#define REFL_SERIAL_CBOR_SYNTAX_H

#include "serial/cbor/head.h"
#include "serial/reader.h"
#include "serial/writer.h"

extern const refl_sink refl_cbor_sink;

/// refl_cbor_read, by the rules alone unless it is `quick`.
refl_status refl_cbor_read_as(bool quick, refl_ref ref, const void *bytes, size_t size,
                              const refl_read_options *options);

bool refl_cbor_quick_message(refl_reader *r, struct refl_quick_state *state, refl_ref ref,
                             const char *input, size_t size, const refl_read_options *options);
refl_status refl_cbor_quick_struct(refl_reader *r, const refl_form *form, void *to);
refl_status refl_cbor_quick_members(refl_reader *r, refl_members *m);
refl_status refl_cbor_quick_elements(refl_reader *r, refl_gathering *g);
refl_status refl_cbor_quick_entries(refl_reader *r, const refl_form *key, const refl_form *element,
                                    refl_ref map, refl_items *items);
refl_status refl_cbor_quick_write(refl_writer *w, const refl_form *form, const void *at);

#endif
