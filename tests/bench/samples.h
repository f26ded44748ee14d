// The documents that are read and written beside the workload's scene, and their types.
#ifndef REFL_BENCH_SAMPLES_H
#define REFL_BENCH_SAMPLES_H

#include "../support/documents.h"
#include "workload.h"

// clang-format off

/// What a reader that skips the other keys wants of an Actor.
REFL_STRUCT(Summary,
    REFL_PROPERTY(uint64_t, id);
    REFL_PROPERTY(float, health);
    REFL_PROPERTY(int32_t, score);
);
REFL_VECTOR(Summaries, Summary);
REFL_STRUCT(Roster,
    REFL_PROPERTY(Summaries, actors);
);

REFL_STRUCT(Article,
    DOCUMENT_TEXT(title);
    DOCUMENT_TEXT(author);
    DOCUMENT_TEXT(url);
    DOCUMENT_TEXT(body);
);
REFL_VECTOR(Articles, Article);

REFL_STRUCT(Message,
    REFL_PROPERTY(uint32_t, sequence);
    DOCUMENT_TEXT(method);
    REFL_PROPERTY(uint64_t, sent_at);
    REFL_PROPERTY(double, x);
    REFL_PROPERTY(double, y);
    REFL_PROPERTY(bool, urgent);
);

REFL_ENUM(Element,
    REFL_CONSTANT(ELEMENT_FIRE, REFL_KEY("fire")),
    REFL_CONSTANT(ELEMENT_WATER, REFL_KEY("water")),
    REFL_CONSTANT(ELEMENT_EARTH, REFL_KEY("earth")),
    REFL_CONSTANT(ELEMENT_AIR, REFL_KEY("air")),
    REFL_CONSTANT(ELEMENT_LIGHTNING, REFL_KEY("lightning")),
    REFL_CONSTANT(ELEMENT_SHADOW, REFL_KEY("shadow")),
);
#define ELEMENT_NAMES {"fire", "water", "earth", "air", "lightning", "shadow"}
REFL_STRUCT(Spell,
    REFL_PROPERTY(Element, school);
    REFL_PROPERTY(Element, strong_against);
    REFL_PROPERTY(Element, weak_against);
);
REFL_VECTOR(Spells, Spell);

REFL_VECTOR(Indices, int);
REFL_VECTOR(Faces, Indices);

REFL_MAP(Stock, char *, int);
REFL_VECTOR(Shops, Stock);

REFL_STRUCT(Update,
    REFL_PROPERTY(int, id);
    DOCUMENT_TEXT(nickname);
    REFL_PROPERTY(double, rating, REFL_PRESENT(has_rating));
    bool has_rating;
    REFL_PROPERTY(int, gold, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(int, lives, REFL_OMIT_DEFAULT, REFL_DEFAULT(3));
    REFL_PROPERTY(bool, banned, REFL_OMIT_DEFAULT);
);
REFL_VECTOR(Updates, Update);

REFL_STRUCT(Reading,
    REFL_PROPERTY(int, percent, REFL_RANGE(0, 100));
    REFL_PROPERTY(int, port, REFL_RANGE(1, 65535));
    REFL_PROPERTY(double, latitude, REFL_RANGE(-90, 90));
);
REFL_VECTOR(Readings, Reading);

REFL_STRUCT(Policy,
    REFL_PROPERTY(int, maximum_concurrent_connections_per_upstream_host);
    REFL_PROPERTY(int, idle_connection_timeout_in_milliseconds);
    REFL_PROPERTY(bool, retry_on_connection_failure);
);
REFL_VECTOR(Policies, Policy);

/// Calls X(id, name, Type) for each document that is both read and written.
#define SAMPLES(X)                            \
    X(strings, "string-heavy", Articles)      \
    X(twitter, "twitter.json", Twitter)       \
    X(citm, "citm_catalog.json", CitmCatalog) \
    X(canada, "canada.json", Canada)          \
    X(enums, "enums", Spells)                 \
    X(nested, "nested vectors", Faces)        \
    X(maps, "maps", Shops)                    \
    X(optional, "optional members", Updates)  \
    X(ranges, "ranges", Readings)             \
    X(long_keys, "long keys", Policies)

// clang-format on

enum {
    MESSAGE_COUNT = 1000 ///< reads or writes of the one message in a batch
};

/// A text, and the value that refl finds in it.
/// The peer's side checks that value by finding it too.
typedef struct Sample {
    const char *json;
    size_t size;
    refl_ref value;
} Sample;

/// Each is made at its first use, and lasts. NULL, with the row skipped, if its file is missing.
#define DECLARE_SAMPLE(id, name, Type) BENCH_EXTERN const Sample *sample_##id(void);
SAMPLES(DECLARE_SAMPLE)
BENCH_EXTERN const Sample *sample_message(void);
BENCH_EXTERN const Sample *sample_skipped(void);

/// The workload's scene in other spellings.
BENCH_EXTERN refl_string scene_indented(void);
BENCH_EXTERN refl_string scene_shuffled(void); ///< each object has an order of its own
BENCH_EXTERN refl_string scene_sorted(void);

/// Whether `made`, which is then finalised, has the sample's value.
BENCH_EXTERN bool sample_matches(const Sample *sample, void *made);

/// Whether the text reads as `value`.
BENCH_EXTERN bool json_holds(const char *json, size_t size, refl_ref value);

#endif
