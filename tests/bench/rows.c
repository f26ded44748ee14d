// The speed targets. A row is printed once it has a refl side.
#include "bench.h"
#include "samples.h"

// Find each name of a NameOrder, and check the property or type that comes back.
BENCH_ROW(find_repeating, "find a property, repeating order", BATCH, EnTT, 2);
BENCH_ROW(find_random, "find a property, random order", BATCH, EnTT, 2.5);
BENCH_ROW(find_wide, "find a property of Wide, random order", BATCH, GObject, 5);
BENCH_ROW(type_repeating, "find a type among 1,000, repeating order", BATCH, RTTR, 2);
BENCH_ROW(type_random, "find a type among 1,000, random order", BATCH, RTTR, 2);
BENCH_ROW(is_a, "is-a at depth 4", BATCH, RTTR, 2);

// Reach "health" of an Actor; with runtime names, each of workload.float_names in turn.
BENCH_ROW(ptr_literal, "ptr, literal name", BATCH, EnTT, 5);
BENCH_ROW(get_literal, "get, literal name", BATCH, EnTT, 5);
BENCH_ROW(set_literal, "set, literal name", BATCH, EnTT, 5);
BENCH_ROW(get_runtime, "get, runtime name", BATCH, EnTT, 2);
BENCH_ROW(set_runtime, "set, runtime name", BATCH, EnTT, 2);
BENCH_ROW(get_cached, "get, cached property", BATCH, EnTT, 4);
BENCH_ROW(set_cached, "set, cached property", BATCH, EnTT, 4);
BENCH_ROW(get_path, "get \"position.x\", runtime path", BATCH, EnTT, 2);

// Create one zeroed Actor on the heap and free it; copy, compare or hash each Actor of the scene.
BENCH_ROW(new_delete, "new and delete", BATCH, EnTT, 1.5);
BENCH_ROW(copy, "deep copy", ACTOR_COUNT, by_hand, 0.7);
BENCH_ROW(equal, "deep equal", ACTOR_COUNT, by_hand, 0.7);
BENCH_ROW(hash, "deep hash", ACTOR_COUNT, by_hand, 0.7);

// Call actor_add_score(actor, 1) as the method "add_score", and check what it returns.
BENCH_ROW(call_cached, "call, cached method", BATCH, EnTT, 2);
BENCH_ROW(call_runtime, "call, runtime name", BATCH, EnTT, 2);

// Emit a signal with one int to listeners that each add it to a counter.
BENCH_ROW(emit_1, "emit to 1 listener", BATCH, Qt, 6);
BENCH_ROW(emit_8, "emit to 8 listeners", BATCH, Qt, 6);
BENCH_ROW(spawn, "spawn and destroy an object", BATCH, Qt, 2);

// Read the scene into newly allocated memory, or write it into a buffer that is large enough.
// Checking the result and freeing it are not timed.
BENCH_ROW(json_read, "JSON read, 10,000 Actors", 1, simdjson, 1.5);
BENCH_ROW(json_write, "JSON write, 10,000 Actors", 1, RapidJSON, 6);
BENCH_ROW(cbor_read, "CBOR read, 10,000 Actors", 1, protobuf_c, 3);
BENCH_ROW(cbor_write, "CBOR write, 10,000 Actors", 1, protobuf_c, 1.5);

// The same for other spellings of the scene, and for the documents of samples.h.
BENCH_ROW(read_indented, "JSON read, indented", 1, simdjson, 1);
BENCH_ROW(write_indented, "JSON write, indented", 1, RapidJSON, 1);
BENCH_ROW(read_shuffled, "JSON read, shuffled keys", 1, simdjson, 1);
BENCH_ROW(read_sorted, "JSON read, sorted keys", 1, simdjson, 1);
BENCH_ROW(read_skipped, "JSON read, skipped keys", 1, simdjson, 1);
BENCH_ROW(read_message, "JSON read, one 100-byte message", MESSAGE_COUNT, simdjson, 1);
BENCH_ROW(write_message, "JSON write, one 100-byte message", MESSAGE_COUNT, RapidJSON, 1);
#define SAMPLE_ROWS(id, name, Type)                           \
    BENCH_ROW(read_##id, "JSON read, " name, 1, simdjson, 1); \
    BENCH_ROW(write_##id, "JSON write, " name, 1, RapidJSON, 1);
SAMPLES(SAMPLE_ROWS)
