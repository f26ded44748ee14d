/// usage: exchange write|read <file>...
/// Writes a value that has all that platforms lay out differently, or checks that files hold it.
#include <float.h>
#include <math.h>
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

REFL_ENUM(Shape, REFL_CONSTANT(SHAPE_DOT) = -1, REFL_CONSTANT(SHAPE_WORD) = 300);
REFL_FLAGS(Marks, REFL_CONSTANT(MARK_LOW) = 1, REFL_CONSTANT(MARK_HIGH) = 1 << 30);
REFL_VECTOR(Reals, double);
REFL_MAP(Counts, char, int64_t);

REFL_STRUCT(Part,
    REFL_PROPERTY(Shape, shape);
    union {
        REFL_PROPERTY(int16_t, dot, REFL_WHEN(shape, SHAPE_DOT));
        REFL_PROPERTY(char[6], word, REFL_WHEN(shape, SHAPE_WORD));
    };
    REFL_BITS(int, tilt, 5);
    REFL_BITS(unsigned, turns, 20);
);

REFL_STRUCT(Cargo,
    REFL_PROPERTY(char, letter);
    REFL_PROPERTY(long, distance);
    REFL_PROPERTY(size_t, amount);
    REFL_PROPERTY(int64_t, lowest);
    REFL_PROPERTY(uint64_t, highest);
    REFL_PROPERTY(uint16_t[3], halves);
    REFL_PROPERTY(uint8_t[4], bytes);
    REFL_PROPERTY(float[4], singles);
    REFL_PROPERTY(long double, wide);
    REFL_PROPERTY(Marks, marks);
    REFL_PROPERTY(Part[2], parts);
    REFL_PROPERTY(Part *, chosen);
    REFL_PROPERTY(char *, name, REFL_OWNED);
    REFL_PROPERTY(Reals, reals);
    REFL_PROPERTY(Counts, counts);
    REFL_PROPERTY(refl_value, anything);
);

enum {
    RANDOM_REALS = 2000,
    FILE_ROOM = 1 << 17
};

static void require(bool holds, const char *path, const char *problem)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s: %s\n", path, problem);
    exit(EXIT_FAILURE);
}

static void require_ok(refl_status status, const char *path)
{
    require(status == REFL_OK, path, refl_last_error()->message);
}

static void add_random_reals(Cargo *cargo)
{
    double *items = refl_allocate(RANDOM_REALS * sizeof *items, REFL_ALIGNOF(double));
    require(items != NULL, "the cargo", "out of memory");
    uint64_t bits = 1;
    for (size_t i = 0; i < RANDOM_REALS; i++) {
        bits = bits * UINT64_C(6364136223846793005) + 1;
        const uint64_t finite = bits & ~(UINT64_C(1) << 52);
        memcpy(&items[i], &finite, sizeof finite);
    }
    cargo->reals = (Reals){.items = items, .count = RANDOM_REALS, .capacity = RANDOM_REALS};
}

static void fill(Cargo *cargo)
{
    *cargo = (Cargo){
        .letter = '\xE9',
        .distance = INT32_MIN,
        .amount = UINT32_MAX,
        .lowest = INT64_MIN,
        .highest = UINT64_MAX - 1,
        .halves = {0x0102, 0xFFFE, 0},
        .bytes = {1, 2, 0x80, 0xFF},
        .singles = {0.1F, FLT_MAX, FLT_TRUE_MIN, -INFINITY},
        .wide = 0x1.123456789abcdp-1000L,
        .marks = MARK_LOW | MARK_HIGH,
        .parts = {{SHAPE_DOT, .dot = -0x1234, .tilt = -16, .turns = 0xABCDE},
                  {SHAPE_WORD, .word = "caf\xC3\xA9", .tilt = 15, .turns = 1}},
        .chosen = &cargo->parts[1],
        .name = refl_string_new("two\r\nlines \x1A \xF0\x9F\x8E\xB2"),
    };
    add_random_reals(cargo);
    const refl_ref ref = refl_ref_of(Cargo, cargo);
    char counts[sizeof "{-128: -5000000000, 65: 1}"];
    (void)snprintf(counts, sizeof counts, "{%d: -5000000000, 65: 1}", cargo->letter);
    require_ok(refl_set_text(ref, "counts", counts), "the cargo");
    require_ok(refl_set_text(ref, "anything", "[-4294967297, 2.5, {key: null}]"), "the cargo");
}

static bool is_cbor(const char *path)
{
    return strstr(path, ".cbor") != NULL;
}

// A microcontroller has no refl_save or refl_load.
static void write_file(refl_ref cargo, const char *path)
{
    refl_buffer out = {0};
    require_ok((is_cbor(path) ? refl_cbor_write : refl_json_write)(cargo, &out, NULL), path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(out.data, 1, out.size, file) == out.size && fclose(file) == 0, path,
            "cannot write it");
    refl_buffer_free(&out);
}

static void check_file(refl_ref cargo, const char *path)
{
    static char bytes[FILE_ROOM];
    FILE *file = fopen(path, "rb");
    require(file != NULL, path, "cannot open it");
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);

    Cargo found = {0};
    const refl_ref ref = refl_ref_of(Cargo, &found);
    require_ok(is_cbor(path) ? refl_cbor_read(ref, bytes, size, NULL)
                             : refl_json_read(ref, bytes, size, NULL),
               path);
    require(found.chosen == &found.parts[1], path, "its reference leads elsewhere");
    found.chosen = ((const Cargo *)cargo.ptr)->chosen;
    require(refl_equal(ref, cargo), path, "it holds another value");
    refl_fini(ref);
}

int main(int count, char **arguments)
{
    require(count > 2, "usage", "exchange write|read <file>...");
    Cargo cargo;
    fill(&cargo);
    const refl_ref ref = refl_ref_of(Cargo, &cargo);
    for (int i = 2; i < count; i++)
        (strcmp(arguments[1], "write") == 0 ? write_file : check_file)(ref, arguments[i]);
    refl_fini(ref);
    return EXIT_SUCCESS;
}
