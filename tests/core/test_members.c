/// Every kind of member gets the offset, size and type that the compiler gave it.
#include "core/layout.h"

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

typedef float Seconds;
typedef unsigned short Port;
typedef Port Channel;

REFL_STRUCT(Scalars,
    REFL_PROPERTY(bool, flag);
    REFL_PROPERTY(char, letter);
    REFL_PROPERTY(signed char, schar);
    REFL_PROPERTY(unsigned char, uchar);
    REFL_PROPERTY(short, sshort);
    REFL_PROPERTY(unsigned short int, ushort);
    REFL_PROPERTY(int, sint);
    REFL_PROPERTY(unsigned, uint);
    REFL_PROPERTY(long, slong);
    REFL_PROPERTY(long unsigned int, ulong);
    REFL_PROPERTY(long long, sllong);
    REFL_PROPERTY(unsigned long long, ullong);
    REFL_PROPERTY(float, single);
    REFL_PROPERTY(double, twice);
    REFL_PROPERTY(long double, wide);
    REFL_PROPERTY(_Bool, keyword);
    REFL_PROPERTY(signed, bare);
    REFL_PROPERTY(int8_t, i8);
    REFL_PROPERTY(uint16_t, u16);
    REFL_PROPERTY(int32_t, i32);
    REFL_PROPERTY(uint64_t, u64);
    REFL_PROPERTY(size_t, size);
    REFL_PROPERTY(ptrdiff_t, difference);
    REFL_PROPERTY(uintptr_t, address);
    REFL_PROPERTY(int_fast16_t, fast);
    REFL_PROPERTY(off_t, position);
    REFL_PROPERTY(Seconds, seconds);
    REFL_PROPERTY(Channel, channel);
);

#define assert_scalar(member, T, kind)                               \
    do {                                                             \
        assert_member(Scalars, member, kind);                        \
        assert_ptr_equal(type_of(Scalars, #member), refl_typeof(T)); \
    } while (0)

static void scalars_and_their_typedefs(void **state)
{
    (void)state;
    assert_scalar(flag, bool, REFL_KIND_BOOL);
    assert_scalar(letter, char, CHAR_MIN < 0 ? REFL_KIND_INT : REFL_KIND_UINT);
    assert_scalar(schar, signed char, REFL_KIND_INT);
    assert_scalar(uchar, unsigned char, REFL_KIND_UINT);
    assert_scalar(sshort, short int, REFL_KIND_INT);
    assert_scalar(ushort, unsigned short, REFL_KIND_UINT);
    assert_scalar(sint, int, REFL_KIND_INT);
    assert_scalar(uint, unsigned int, REFL_KIND_UINT);
    assert_scalar(slong, long, REFL_KIND_INT);
    assert_scalar(ulong, unsigned long, REFL_KIND_UINT);
    assert_scalar(sllong, long long, REFL_KIND_INT);
    assert_scalar(ullong, unsigned long long, REFL_KIND_UINT);
    assert_scalar(single, float, REFL_KIND_FLOAT);
    assert_scalar(twice, double, REFL_KIND_FLOAT);
    assert_scalar(wide, long double, REFL_KIND_FLOAT);
    assert_scalar(keyword, bool, REFL_KIND_BOOL);
    assert_scalar(bare, int, REFL_KIND_INT);
    assert_scalar(i8, signed char, REFL_KIND_INT);
    assert_scalar(u16, uint16_t, REFL_KIND_UINT);
    assert_scalar(i32, int32_t, REFL_KIND_INT);
    assert_scalar(u64, uint64_t, REFL_KIND_UINT);
    assert_scalar(size, size_t, REFL_KIND_UINT);
    assert_scalar(difference, ptrdiff_t, REFL_KIND_INT);
    assert_scalar(address, uintptr_t, REFL_KIND_UINT);
    assert_scalar(fast, int_fast16_t, REFL_KIND_INT);
    assert_scalar(position, off_t, REFL_KIND_INT);
    assert_scalar(seconds, float, REFL_KIND_FLOAT);
    assert_scalar(channel, unsigned short, REFL_KIND_UINT);
    assert_int_equal(refl_typeof(Scalars)->property_count, 28);
    assert_string_equal(refl_typeof(unsigned char)->name, "unsigned char");
}

REFL_STRUCT(Vec3, REFL_PROPERTY(float, x); REFL_PROPERTY(float, y); REFL_PROPERTY(float, z););

REFL_STRUCT(Mixed,
    char before;
    REFL_PROPERTY(double, first);
    short a, b[3];
    void (*callback)(int, int);
    REFL_PROPERTY(char, second);
    struct { int x, y; } pair;
    unsigned bits : 3;
    REFL_PROPERTY(Vec3, third);
    REFL_PROPERTY(struct Vec3, fourth);
    char after[5];
);

struct plain_mixed {
    char before;
    double first;
    short a, b[3];
    void (*callback)(int, int);
    char second;
    struct {
        int x, y;
    } pair;
    unsigned bits : 3;
    Vec3 third, fourth;
    char after[5];
};

static void plain_members_sit_anywhere(void **state)
{
    (void)state;
    assert_layout(Mixed, struct plain_mixed);
    assert_member(Mixed, first, REFL_KIND_FLOAT);
    assert_member(Mixed, third, REFL_KIND_STRUCT);
    assert_int_equal(offsetof(Mixed, second), offsetof(struct plain_mixed, second));
    assert_int_equal(offsetof(Mixed, after), offsetof(struct plain_mixed, after));
    assert_ptr_equal(type_of(Mixed, "third"), refl_typeof(Vec3));
    assert_ptr_equal(type_of(Mixed, "fourth"), refl_typeof(Vec3));
    assert_int_equal(refl_typeof(Mixed)->property_count, 4);
    assert_null(refl_find_property(refl_typeof(Mixed), "before"));
    assert_true(refl_typeof(Mixed)->flags & REFL_FLAG_PARTIAL);
    assert_false(refl_typeof(Vec3)->flags & REFL_FLAG_PARTIAL);
}

#define ROWS (1 + 2)
enum {
    COLUMNS = 5
};
typedef float vec4[4] __attribute__((aligned(16)));
typedef vec4 mat4[4];
typedef Vec3 Triangle[3];
REFL_DESCRIBE_ALIAS(Triangle, Vec3[3]);

REFL_STRUCT(Arrays,
    REFL_PROPERTY(char[7], text);
    REFL_PROPERTY(int[1], one);
    REFL_PROPERTY(short[ROWS][COLUMNS], grid);
    REFL_PROPERTY(char[2][3][9], names);
    REFL_PROPERTY(int[2][1][1][3], four);
    REFL_PROPERTY(mat4, matrix);
    REFL_PROPERTY(mat4[2], matrices);
    REFL_PROPERTY(Vec3[COLUMNS][2], points);
    REFL_PROPERTY(Triangle[2], triangles);
    REFL_PROPERTY(uint8_t[sizeof(Vec3)], bytes);
    REFL_PROPERTY(const char *[2], labels);
);

static void assert_extents(const refl_type *type, const size_t *extents, const refl_type *element)
{
    for (; *extents; extents++) {
        assert_int_equal(type->length, *extents);
        assert_int_equal(type->size, *extents * refl_element_type(type)->size);
        type = refl_element_type(type);
    }
    assert_ptr_equal(type, element);
}

#define assert_array(member, Element, ...)                                   \
    do {                                                                     \
        assert_member(Arrays, member, REFL_KIND_ARRAY);                      \
        assert_extents(type_of(Arrays, #member), (size_t[]){__VA_ARGS__, 0}, \
                       refl_typeof(Element));                                \
    } while (0)

static void arrays_of_up_to_four_dimensions(void **state)
{
    (void)state;
    assert_member(Arrays, text, REFL_KIND_CHARS);
    assert_array(one, int, 1);
    assert_array(grid, short, 3, 5);
    assert_array(names, char[9], 2, 3);
    assert_array(four, int, 2, 1, 1, 3);
    assert_array(matrix, float, 4, 4);
    assert_array(matrices, float, 2, 4, 4);
    assert_array(points, Vec3, 5, 2);
    assert_array(triangles, Vec3, 2, 3);
    assert_array(bytes, unsigned char, 12);
    assert_array(labels, const char *, 2);

    Arrays arrays = {0};
    const refl_ref ref = refl_ref_of(Arrays, &arrays);
    assert_ptr_equal(refl_ptr(int, ref, "four[1][0][0][2]"), &arrays.four[1][0][0][2]);
    assert_ptr_equal(refl_ptr(float, ref, "matrices[1][2][3]"), &arrays.matrices[1][2][3]);
    assert_ptr_equal(refl_ptr(float, ref, "triangles[1][2].y"), &arrays.triangles[1][2].y);
    assert_ptr_equal(refl_ptr(mat4, ref, "matrix"), &arrays.matrix);
    assert_ptr_equal(refl_ptr(float[4], ref, "matrix[3]"), &arrays.matrix[3]);
    assert_null(refl_ptr(float[3], ref, "matrix[3]"));
}

typedef int (*Compare)(const void *, const void *);
typedef void Handler(int);
typedef char *Text;
typedef struct Unseen Unseen;

REFL_STRUCT(Pointers,
    REFL_PROPERTY(char *, text);
    REFL_PROPERTY(const char *, label);
    REFL_PROPERTY(char const *const, fixed);
    REFL_PROPERTY(Text, named);
    REFL_PROPERTY(void *, any);
    REFL_PROPERTY(int *, number);
    REFL_PROPERTY(Vec3 *, point);
    REFL_PROPERTY(const Vec3 *, view);
    REFL_PROPERTY(Vec3 **, handle);
    REFL_PROPERTY(Pointers *, next);
    REFL_PROPERTY(Unseen *, unseen);
    REFL_PROPERTY(FILE *, file);
    REFL_PROPERTY(int (*)[3], row);
    REFL_PROPERTY(Compare, compare);
    REFL_PROPERTY(Handler *, handler);
    REFL_PROPERTY(Vec3 (*)(int, float), make);
    REFL_PROPERTY(void (*[2])(void), table);
);

static Vec3 make_point(int count, float size)
{
    return (Vec3){(float)count, size, 0};
}

static void strings_pointers_and_function_pointers(void **state)
{
    (void)state;
    assert_member(Pointers, text, REFL_KIND_STRING);
    assert_member(Pointers, label, REFL_KIND_STRING);
    assert_member(Pointers, fixed, REFL_KIND_STRING);
    assert_member(Pointers, named, REFL_KIND_STRING);
    assert_member(Pointers, any, REFL_KIND_POINTER);
    assert_member(Pointers, unseen, REFL_KIND_POINTER);
    assert_member(Pointers, file, REFL_KIND_POINTER);
    assert_member(Pointers, row, REFL_KIND_POINTER);
    assert_member(Pointers, compare, REFL_KIND_POINTER);
    assert_member(Pointers, handler, REFL_KIND_POINTER);
    assert_member(Pointers, make, REFL_KIND_POINTER);
    assert_member(Pointers, table, REFL_KIND_ARRAY);
    assert_ptr_equal(refl_element_type(type_of(Pointers, "number")), refl_typeof(int));
    assert_ptr_equal(refl_element_type(type_of(Pointers, "view")), refl_typeof(Vec3));
    assert_ptr_equal(refl_element_type(type_of(Pointers, "handle")), refl_typeof(Vec3 *));
    assert_ptr_equal(refl_element_type(type_of(Pointers, "next")), refl_typeof(Pointers));
    assert_int_equal(refl_element_type(type_of(Pointers, "make"))->kind, REFL_KIND_OPAQUE);
    assert_true(property_of(Pointers, "fixed")->flags & REFL_FLAG_READONLY);
    assert_false(property_of(Pointers, "label")->flags & REFL_FLAG_READONLY);

    Vec3 point = {1, 2, 3};
    Pointers pointers = {.make = make_point, .view = &point};
    const refl_ref ref = refl_ref_of(Pointers, &pointers);
    assert_ptr_equal(refl_ptr(Compare, ref, "compare"), &pointers.compare);
    assert_null(refl_ptr(Compare, ref, "make"));
    assert_fails(refl_set(ref, "make.x", 1), REFL_ERROR_DECLARATION, "make");
    assert_text(ref, "view.y", "2.0");
    assert_fails(refl_set(ref, "view.y", 5), REFL_ERROR_READONLY, "const");
}

REFL_STRUCT(Pixel,
    REFL_PROPERTY(char, before);
    union {
        REFL_PROPERTY(uint32_t, all);
        struct {
            REFL_PROPERTY(uint8_t, r);
            REFL_PROPERTY(uint8_t, g);
            uint8_t b;
            REFL_PROPERTY(uint8_t, a);
        };
        double plain;
    };
    REFL_PROPERTY(short, after);
);

static void anonymous_unions_and_structs(void **state)
{
    (void)state;
    assert_member(Pixel, all, REFL_KIND_UINT);
    assert_member(Pixel, g, REFL_KIND_UINT);
    assert_member(Pixel, a, REFL_KIND_UINT);
    assert_member(Pixel, after, REFL_KIND_INT);
    assert_true(property_of(Pixel, "g")->flags & REFL_FLAG_OVERLAPS);
    assert_false(property_of(Pixel, "after")->flags & REFL_FLAG_OVERLAPS);
    Pixel pixel = {0};
    assert_ok(refl_set(refl_ref_of(Pixel, &pixel), "all", 0x07070707));
    assert_text(refl_ref_of(Pixel, &pixel), "a", "7");
}

static void function_pointers_ignore_spacing(void **state)
{
    (void)state;
    Pointers pointers = {0};
    assert_ptr_equal(refl_ptr(Vec3(*)(int, float), refl_ref_of(Pointers, &pointers), "make"),
                     &pointers.make);
}

typedef float Lanes4 __attribute__((vector_size(16)));
REFL_STRUCT(Extended, REFL_PROPERTY(Lanes4, vector); REFL_PROPERTY(double _Complex, number););

static void vectors_and_complex_numbers(void **state)
{
    (void)state;
    assert_member(Extended, vector, REFL_KIND_OPAQUE);
    assert_int_equal(property_of(Extended, "vector")->flags, 0);
    assert_member(Extended, number, REFL_KIND_ARRAY);
}

REFL_ENUM(Mode, REFL_CONSTANT(MODE_OFF), REFL_CONSTANT(MODE_ON), REFL_CONSTANT(MODE_AUTO));

REFL_STRUCT(Bits,
    REFL_BITS(unsigned, low, 3);
    unsigned plain : 4;
    REFL_BITS(int, negative, 5, REFL_DEFAULT(-16));
    REFL_BITS(bool, flag, 1);
    unsigned : 0;
    REFL_BITS(uint64_t, huge, 40);
    REFL_BITS(int64_t, whole, 64);
    REFL_BITS(Mode, mode, 1 + 1);
    REFL_BITS(signed int, sign, 1);
);

static void bit_fields_touch_only_their_own_bits(void **state)
{
    (void)state;
    Bits bits;
    const refl_ref ref = refl_ref_of(Bits, &bits);
    assert_ok(refl_init(ref));
    assert_int_equal(bits.negative, -16);
    bits.plain = 9;
    assert_ok(refl_set(ref, "low", 7));
    assert_ok(refl_set(ref, "negative", 15));
    assert_ok(refl_set(ref, "flag", true));
    assert_ok(refl_set(ref, "huge", UINT64_C(0xFEDCBA9876)));
    assert_ok(refl_set(ref, "whole", INT64_MIN));
    assert_ok(refl_set(ref, "mode", "MODE_AUTO"));
    assert_ok(refl_set(ref, "sign", -1));
    assert_fails(refl_set(ref, "low", 8), REFL_ERROR_RANGE, "Bits.low: 8 does not fit");
    assert_fails(refl_set(ref, "negative", 16), REFL_ERROR_RANGE, "16");
    assert_fails(refl_set(ref, "negative", -17), REFL_ERROR_RANGE, "-17");
    assert_fails(refl_set(ref, "huge", UINT64_C(1) << 40), REFL_ERROR_RANGE, "1099511627776");
    assert_fails(refl_set(ref, "sign", 1), REFL_ERROR_RANGE, "1");
    assert_true(bits.low == 7 && bits.plain == 9 && bits.negative == 15 && bits.flag);
    assert_true(bits.huge == UINT64_C(0xFEDCBA9876) && bits.whole == INT64_MIN);
    assert_true(bits.mode == MODE_AUTO && bits.sign == -1);
    assert_text(ref, "",
                "{low: 7, negative: 15, flag: true, huge: 1094624909430, "
                "whole: -9223372036854775808, mode: MODE_AUTO, sign: -1}");
    assert_null(refl_ptr(unsigned, ref, "low"));
    assert_error(REFL_ERROR_TYPE, "bit-field");
}

REFL_STRUCT(Packet,
    REFL_TYPE(REFL_PACKED);
    REFL_PROPERTY(uint8_t, kind);
    REFL_PROPERTY(uint32_t, length, REFL_DEFAULT(9));
    REFL_PROPERTY(Vec3, point);
    REFL_PROPERTY(char *, name, REFL_OWNED, REFL_DEFAULT("ping"));
    REFL_BITS(unsigned, head, 7);
    REFL_BITS(uint64_t, straddling, 63);
);

struct __attribute__((packed)) plain_packet {
    uint8_t kind;
    uint32_t length;
    Vec3 point;
    char *name;
    unsigned head : 7;
    __extension__ uint64_t straddling : 63;
};

#pragma pack(push, 2)
REFL_STRUCT(Pragma, REFL_PROPERTY(char, first); REFL_PROPERTY(double, second, REFL_DEFAULT(2.5), REFL_RANGE(0, 3)););
#pragma pack(pop)

static void packed_structs(void **state)
{
    (void)state;
    assert_layout(Packet, struct plain_packet);
    assert_member(Packet, length, REFL_KIND_UINT);
    assert_int_equal(offsetof(Packet, length), 1);
    _Alignas(8) Packet packet;
    const refl_ref ref = refl_ref_of(Packet, &packet);
    assert_ok(refl_init(ref));
    assert_ok(refl_set(ref, "point.y", 1.5));
    assert_ok(refl_set(ref, "name", "pong"));
    assert_ok(refl_set(ref, "straddling", INT64_MAX - 2));
    assert_true(packet.length == 9 && packet.point.y == 1.5f && packet.head == 0);
    assert_true(packet.straddling == INT64_MAX - 2);
    assert_text(ref, "name", "pong");
    assert_ptr_equal(refl_ptr(uint8_t, ref, "kind"), &packet.kind);
    assert_null(refl_ptr(uint32_t, ref, "length"));
    assert_error(REFL_ERROR_TYPE, "misaligned");
    assert_null(refl_ptr(float, ref, "point.y"));
    assert_ok(refl_fini(ref));

    Pragma pragma;
    assert_member(Pragma, second, REFL_KIND_FLOAT);
    assert_int_equal(offsetof(Pragma, second), 2);
    assert_ok(refl_init(refl_ref_of(Pragma, &pragma)));
    assert_true(pragma.second == 2.5);
}

REFL_STRUCT(Line, REFL_TYPE(REFL_ALIGNED(64)); REFL_PROPERTY(int, value, REFL_DEFAULT(3)););
REFL_STRUCT(Lanes,
    REFL_PROPERTY(char, first);
    REFL_PROPERTY(Line, line, REFL_DEFAULT({4}));
    REFL_PROPERTY(char, second);
    REFL_PROPERTY(float[8], lanes) __attribute__((aligned(32)));
    REFL_PROPERTY(char, third);
    _Alignas(16) REFL_PROPERTY(short, small);
);

static void over_aligned_structs_and_members(void **state)
{
    (void)state;
    assert_layout(
        Line, struct { _Alignas(64) int value; });
    assert_member(Lanes, line, REFL_KIND_STRUCT);
    assert_member(Lanes, lanes, REFL_KIND_ARRAY);
    assert_member(Lanes, small, REFL_KIND_INT);
    assert_int_equal(offsetof(Lanes, lanes), 160);
    assert_int_equal(offsetof(Lanes, small), 208);
    const refl_ref made = refl_new(refl_typeof(Lanes));
    assert_int_equal((uintptr_t)made.ptr % 64, 0);
    assert_int_equal(((Lanes *)made.ptr)->line.value, 4);
    assert_ok(refl_delete(made));
}

REFL_STRUCT(Message, REFL_PROPERTY(uint16_t, count); REFL_PROPERTY(int[], items, REFL_COUNT(count)););
REFL_STRUCT(Tail, REFL_PROPERTY(int, head); REFL_PROPERTY(char[], rest););

static void flexible_array_members(void **state)
{
    (void)state;
    assert_int_equal(property_of(Message, "items")->offset, offsetof(Message, items));
    assert_int_equal(property_of(Message, "items")->size, 0);
    assert_true(refl_typeof(Message)->flags & REFL_FLAG_FLEXIBLE);
    Message *message = refl_allocate(sizeof *message + 2 * sizeof(int), _Alignof(Message));
    message->count = 2;
    message->items[0] = 7;
    const refl_ref ref = refl_ref_of(Message, message);
    assert_ok(refl_set(ref, "items[1]", 8));
    assert_text(ref, "items", "[7, 8]");
    assert_fails(refl_set(ref, "items[2]", 9), REFL_ERROR_INDEX, "the length is 2");
    assert_fails(refl_set(ref, "count", 3), REFL_ERROR_READONLY, "count");
    assert_null(refl_append(ref, "items").ptr);
    refl_free(message);

    Tail tail = {1};
    assert_int_not_equal(refl_set(refl_ref_of(Tail, &tail), "rest", "x"), REFL_OK);
    assert_int_not_equal(refl_set(refl_ref_of(Tail, &tail), "rest[0]", 1), REFL_OK);
    assert_text(refl_ref_of(Tail, &tail), "head", "1");
}

REFL_STRUCT(Qualified,
    REFL_PROPERTY(const int, id, REFL_DEFAULT(7));
    REFL_PROPERTY(const Vec3, origin);
    REFL_PROPERTY(const short[2], pair);
    REFL_PROPERTY(volatile int, port);
    REFL_PROPERTY(_Atomic int, counter, REFL_DEFAULT(2));
    REFL_PROPERTY(_Atomic(unsigned long), total);
    REFL_PROPERTY(int *restrict, only);
);

static void qualified_members(void **state)
{
    (void)state;
    assert_member(Qualified, id, REFL_KIND_INT);
    assert_member(Qualified, origin, REFL_KIND_STRUCT);
    assert_member(Qualified, port, REFL_KIND_INT);
    assert_member(Qualified, counter, REFL_KIND_INT);
    assert_member(Qualified, total, REFL_KIND_UINT);
    assert_member(Qualified, only, REFL_KIND_POINTER);
    assert_true(property_of(Qualified, "total")->flags & REFL_FLAG_ATOMIC);
    const refl_ref ref = refl_new(refl_typeof(Qualified));
    const Qualified *qualified = ref.ptr;
    assert_true(qualified->id == 7 && qualified->counter == 2);
    assert_fails(refl_set(ref, "id", 1), REFL_ERROR_READONLY, "Qualified.id");
    assert_fails(refl_set(ref, "origin.x", 1), REFL_ERROR_READONLY, "origin.x");
    assert_fails(refl_set(ref, "pair[1]", 1), REFL_ERROR_READONLY, "pair[1]");
    assert_ok(refl_set(ref, "port", 80));
    assert_ok(refl_set(ref, "total", 5));
    assert_true(qualified->port == 80 && qualified->total == 5);
    assert_ok(refl_delete(ref));
}

typedef struct Secret {
    int a, b;
} Secret;
REFL_STRUCT(Vault, REFL_PROPERTY(char, open); REFL_PROPERTY(Secret, secret); REFL_PROPERTY(Secret[2], more););

static void unreflected_members_are_opaque(void **state)
{
    (void)state;
    assert_member(Vault, secret, REFL_KIND_OPAQUE);
    assert_member(Vault, more, REFL_KIND_ARRAY);
    Vault vault = {0};
    const refl_ref ref = refl_ref_of(Vault, &vault);
    assert_ptr_equal(refl_at(ref, "more[1]").ptr, &vault.more[1]);
    assert_ptr_equal(refl_ptr(Secret, ref, "secret"), &vault.secret);
    assert_fails(refl_set(ref, "secret.a", 1), REFL_ERROR_DECLARATION, "Vault.secret");
    assert_error(REFL_ERROR_DECLARATION, "REFL_DESCRIBE_STRUCT");
    assert_null(refl_typeof(Secret));
    assert_error(REFL_ERROR_DECLARATION, "Secret is not reflected");
    assert_null(refl_find_type("Secret"));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_and_their_typedefs),
        cmocka_unit_test(plain_members_sit_anywhere),
        cmocka_unit_test(arrays_of_up_to_four_dimensions),
        cmocka_unit_test(strings_pointers_and_function_pointers),
        cmocka_unit_test(anonymous_unions_and_structs),
        cmocka_unit_test(function_pointers_ignore_spacing),
        cmocka_unit_test(vectors_and_complex_numbers),
        cmocka_unit_test(bit_fields_touch_only_their_own_bits),
        cmocka_unit_test(packed_structs),
        cmocka_unit_test(over_aligned_structs_and_members),
        cmocka_unit_test(flexible_array_members),
        cmocka_unit_test(qualified_members),
        cmocka_unit_test(unreflected_members_are_opaque),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
