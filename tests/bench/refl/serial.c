// Reading and writing documents, with default options unless the row needs others.
#include "../samples.h"
#include "types.h"

static bool read_scene(refl_string text, bool cbor)
{
    Scene scene = {0};
    const refl_ref ref = unknown_ref(refl_ref_of(Scene, &scene));
    bench_start();
    const refl_status status = cbor ? refl_cbor_read(ref, text.text, text.length, NULL)
                                    : refl_json_read(ref, text.text, text.length, NULL);
    bench_stop();
    const bool right = status == REFL_OK && scene_matches_workload(&scene);
    scene_free(&scene);
    return right;
}

static refl_ref the_scene(void)
{
    return unknown_ref(refl_ref_of(Scene, &workload.scene));
}

static refl_buffer *empty_buffer(void)
{
    static refl_buffer buffer;
    buffer.size = 0;
    return &buffer;
}

static bool write_json(refl_ref value, const refl_write_options *options, size_t times)
{
    refl_buffer *out = empty_buffer();
    bool right = true;
    bench_start();
    for (size_t i = 0; i < times; i++) {
        out->size = 0;
        right &= refl_json_write(value, out, options) == REFL_OK;
    }
    bench_stop();
    return right && json_holds(out->data, out->size, value);
}

static bool read_sample(const Sample *sample, const refl_read_options *options, size_t times)
{
    if (!sample)
        return true;
    const refl_ref made = refl_new(sample->value.type);
    bool right = true;
    bench_start();
    for (size_t i = 0; i < times; i++)
        right &= refl_json_read(made, sample->json, sample->size, options) == REFL_OK;
    bench_stop();
    right &= refl_equal(made, sample->value);
    refl_delete(made);
    return right;
}

BENCH(json_read, refl)
{
    return read_scene((refl_string){workload.json, workload.json_size}, false);
}

BENCH(json_write, refl)
{
    return write_json(the_scene(), NULL, 1);
}

BENCH(cbor_read, refl)
{
    refl_buffer *out = empty_buffer();
    return refl_cbor_write(the_scene(), out, NULL) == REFL_OK &&
           read_scene((refl_string){out->data, out->size}, true);
}

BENCH(cbor_write, refl)
{
    refl_buffer *out = empty_buffer();
    const refl_status status = refl_cbor_write(the_scene(), out, NULL);
    bench_stop();
    Scene scene = {0};
    const bool right =
        status == REFL_OK &&
        refl_cbor_read(refl_ref_of(Scene, &scene), out->data, out->size, NULL) == REFL_OK &&
        scene_matches_workload(&scene);
    scene_free(&scene);
    return right;
}

BENCH(read_indented, refl)
{
    return read_scene(scene_indented(), false);
}

BENCH(write_indented, refl)
{
    return write_json(the_scene(), &(refl_write_options){.indent = 2}, 1);
}

BENCH(read_shuffled, refl)
{
    return read_scene(scene_shuffled(), false);
}

BENCH(read_sorted, refl)
{
    return read_scene(scene_sorted(), false);
}

BENCH(read_skipped, refl)
{
    return read_sample(sample_skipped(), &(refl_read_options){.ignore_unknown = true}, 1);
}

BENCH(read_message, refl)
{
    return read_sample(sample_message(), NULL, MESSAGE_COUNT);
}

BENCH(write_message, refl)
{
    return write_json(sample_message()->value, NULL, MESSAGE_COUNT);
}

#define SIDES(id, name, Type)                                               \
    BENCH(read_##id, refl)                                                  \
    {                                                                       \
        return read_sample(sample_##id(), NULL, 1);                         \
    }                                                                       \
    BENCH(write_##id, refl)                                                 \
    {                                                                       \
        return !sample_##id() || write_json(sample_##id()->value, NULL, 1); \
    }
SAMPLES(SIDES)
