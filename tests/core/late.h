/// Declarations that register when the test says so, as those of a plugin do when it is loaded.
/// Put them between `#define refl_register hold_back` and `#undef refl_register`.
#ifndef REFL_TESTS_CORE_LATE_H
#define REFL_TESTS_CORE_LATE_H

#include <refl/refl.h>

typedef struct late_registration {
    refl_node *node;
    const refl_file *file;
    const char *text;
    const uint32_t *words;
    const void *data;
    const char *source;
} late_registration;

static late_registration late_registrations[256];
static size_t late_count;

static inline void hold_back(refl_node *node, const refl_file *file, const char *text,
                             const uint32_t *words, const void *data, const char *source)
{
    late_registrations[late_count++] = (late_registration){node, file, text, words, data, source};
}

static inline void register_late(size_t index)
{
    const late_registration *r = &late_registrations[index];
    refl_register(r->node, r->file, r->text, r->words, r->data, r->source);
}

#endif
