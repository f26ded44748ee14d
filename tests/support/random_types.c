#include "support/random_types.h"

#include "support/testing.h"

#include <stdio.h>

enum {
    MAX_MEMBERS = 32,
    MAX_NESTING = 3,
};

uint64_t random_bits(randomness *r)
{
    uint64_t bits = r->seed += UINT64_C(0x9e3779b97f4a7c15); // SplitMix64
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

size_t random_below(randomness *r, size_t limit)
{
    return (size_t)(random_bits(r) % limit);
}

static bool one_in(randomness *r, size_t n)
{
    return random_below(r, n) == 0;
}

static const refl_type *made(const refl_type *type)
{
    if (!type)
        fail_msg("%s", refl_last_error()->message);
    return type;
}

static const refl_type *random_integer(randomness *r)
{
    static const char *const names[] = {"int8_t",  "uint8_t",  "int16_t", "uint16_t",
                                        "int32_t", "uint32_t", "int64_t", "uint64_t"};
    return made(refl_find_type(names[random_below(r, 8)]));
}

static const refl_type *random_enum(randomness *r, bool is_flags)
{
    refl_constant_spec constants[] = {{.name = "A"}, {.name = "B"}, {.name = "C"}, {.name = "D"}};
    const bool is_sparse = !is_flags && one_in(r, 2);
    for (size_t i = 0; is_sparse && i < 4; i++)
        constants[i].value = (int64_t)i * 30;
    const refl_type *storage = one_in(r, 2) ? random_integer(r) : NULL;
    return made(refl_build_enum(
        &(refl_enum_spec){"Choice", constants, 4, storage, is_flags, .anonymous = true}));
}

static const refl_type *random_leaf(randomness *r)
{
    switch (random_below(r, 12)) {
    case 0:
        return refl_typeof(bool);
    case 1:
        return refl_typeof(float);
    case 2:
        return one_in(r, 4) ? refl_typeof(long double) : refl_typeof(double);
    case 3:
        return random_enum(r, one_in(r, 3));
    case 4:
        return refl_array_of(refl_typeof(char), 1 + random_below(r, 20));
    case 5:
    case 6:
        return refl_owned_pointer_to(refl_typeof(char));
    case 7:
        return one_in(r, 2) || r->saveable ? refl_typeof(const refl_type *) : refl_typeof(char *);
    case 8:
        return refl_typeof(int);
    default:
        return random_integer(r);
    }
}

static const refl_type *random_key(randomness *r)
{
    if (one_in(r, 2))
        return refl_typeof(char *);
    return one_in(r, 4) ? random_enum(r, false) : random_integer(r);
}

static const refl_type *random_struct(randomness *r, unsigned depth);
static const refl_type *random_part(randomness *r, unsigned depth);

static const refl_type *random_element(randomness *r, unsigned depth)
{
    return one_in(r, 8) ? refl_self_type() : random_part(r, depth);
}

static const refl_type *random_part(randomness *r, unsigned depth)
{
    switch (depth < MAX_NESTING ? random_below(r, 16) : 15) {
    case 0:
    case 1:
        return random_struct(r, depth + 1);
    case 2: {
        const size_t length = 1 + random_below(r, 3);
        return refl_array_of(random_part(r, depth + 1), length);
    }
    case 3:
    case 4:
        return refl_vector_of(random_element(r, depth + 1));
    case 5: {
        const refl_type *key = random_key(r);
        return refl_map_of(key, random_element(r, depth + 1));
    }
    case 6:
        return refl_owned_pointer_to(one_in(r, 4) ? random_integer(r)
                                                  : random_struct(r, depth + 1));
    case 7:
        return refl_owned_pointer_to(refl_self_type());
    case 8:
        return refl_typeof(refl_value);
    case 9:
        if (r->no_references)
            return random_leaf(r);
        return refl_pointer_to(r->saveable || one_in(r, 2) ? refl_self_type() : refl_typeof(int));
    default:
        return random_leaf(r);
    }
}

/// The members of a struct so far.
typedef struct draft {
    refl_member_spec members[MAX_MEMBERS];
    char names[MAX_MEMBERS][8];
    size_t count, inherited;
} draft;

static refl_member_spec *add(draft *d, const refl_type *type)
{
    char *name = d->names[d->count];
    (void)snprintf(name, sizeof d->names[0], "m%u", (unsigned)(d->inherited + d->count) % 1000);
    d->members[d->count] = (refl_member_spec){name, .type = made(type)};
    return &d->members[d->count++];
}

static void add_bit_field(randomness *r, draft *d)
{
    refl_member_spec *member = add(d, random_integer(r));
    member->bits = 1 + (unsigned)random_below(r, member->type->size * 8);
}

static void add_counted(randomness *r, draft *d, unsigned depth)
{
    const refl_type *element = made(random_part(r, depth + 1));
    const char *count = add(d, random_integer(r))->name;
    add(d, one_in(r, 3) ? refl_array_of(element, 4) : refl_owned_pointer_to(element))->count =
        count;
}

static void add_union(randomness *r, draft *d, unsigned depth)
{
    const refl_type *choice = random_enum(r, false);
    const char *tag = add(d, choice)->name;
    for (size_t i = 0; i < 3; i++) {
        refl_member_spec *member = add(d, random_part(r, depth));
        member->tag = tag;
        member->when = choice->constants[i - (i > 0 && one_in(r, 4))].value;
    }
}

static void add_plain(randomness *r, draft *d, const refl_type *type)
{
    refl_member_spec *member = add(d, type);
    const bool is_number = type->kind >= REFL_KIND_INT && type->kind <= REFL_KIND_FLOAT;
    if (is_number && one_in(r, 3))
        member->initial = refl_value_of(random_below(r, 100));
    if (is_number && one_in(r, 6)) {
        member->minimum = refl_value_of(0);
        member->maximum = refl_value_of(100);
    }
    if (type->kind == REFL_KIND_STRING && one_in(r, 3))
        member->initial = refl_value_of("default");
    if (one_in(r, 10))
        member->flags = r->saveable ? REFL_FLAG_OMIT_DEFAULT : REFL_FLAG_TRANSIENT;
}

static const refl_type *random_struct(randomness *r, unsigned depth)
{
    refl_struct_spec spec = {.name = "Random", .anonymous = true};
    spec.packed = depth > 0 && one_in(r, 8);
    spec.base =
        !spec.packed && depth < MAX_NESTING && one_in(r, 6) ? random_struct(r, depth + 1) : 0;
    spec.align = one_in(r, 12) ? 32 : 0;
    draft d = {.inherited = spec.base ? spec.base->property_count : 0};
    for (size_t left = (depth == 0 ? 3 : 1) + random_below(r, 5); left > 0; left--) {
        const size_t choice = random_below(r, 12);
        if (choice == 0)
            add_bit_field(r, &d);
        else if (spec.packed)
            add_plain(r, &d, made(random_leaf(r)));
        else if (choice == 1)
            add_counted(r, &d, depth);
        else if (choice == 2)
            add_union(r, &d, depth);
        else
            add_plain(r, &d, made(random_part(r, depth)));
    }
    spec.members = d.members;
    spec.member_count = d.count;
    return made(refl_build_struct(&spec));
}

const refl_type *random_type(randomness *r)
{
    return random_struct(r, 0);
}
