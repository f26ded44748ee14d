// Getter/setter properties and dynamic properties.
#include "game.h"

#include <stdio.h>

typedef struct Body Body;
static Vec3 get_position(const Body *self);
static void set_position(Body *self, Vec3 position);
static int get_volume(const Body *self);
static void set_volume(Body *self, int volume);
static const char *get_title(const Body *self);
static refl_status set_title(Body *self, const char *title);
static int get_moves(const Body *self);

REFL_STRUCT(Body,
    Vec3 doubled;
    int loudness, move_count;
    char text[8];
    REFL_ACCESSOR(Vec3, position, get_position, set_position);
    REFL_ACCESSOR(int, volume, get_volume, set_volume, REFL_DEFAULT(5), REFL_RANGE(0, 100));
    REFL_ACCESSOR(const char *, title, get_title, set_title, REFL_DEFAULT("rock"));
    REFL_GETTER(int, moves, get_moves, REFL_DOC("How often it has moved"));
);

static Vec3 get_position(const Body *self)
{
    return (Vec3){self->doubled.x / 2, self->doubled.y / 2, self->doubled.z / 2};
}

static void set_position(Body *self, Vec3 position)
{
    self->doubled = (Vec3){position.x * 2, position.y * 2, position.z * 2};
    self->move_count++;
}

static int get_volume(const Body *self)
{
    return self->loudness;
}

static void set_volume(Body *self, int volume)
{
    self->loudness = volume > 11 ? 11 : volume;
}

static const char *get_title(const Body *self)
{
    return self->text;
}

static refl_status set_title(Body *self, const char *title)
{
    if (!title || strlen(title) >= sizeof self->text)
        return refl_fail(REFL_ERROR_REJECTED, "a title has up to 7 letters");
    memmove(self->text, title, strlen(title) + 1);
    return REFL_OK;
}

static int get_moves(const Body *self)
{
    return self->move_count;
}

typedef struct Node Node;
typedef struct Lamp Lamp;
static refl_status node_get(const Node *self, const char *name, refl_value *value);
static refl_status node_set(Node *self, const char *name, const refl_value *value);
static refl_status node_list(const Node *self, refl_value *names);
static bool lamp_get(const Lamp *self, const char *name, refl_value *value);
static bool lamp_set(Lamp *self, const char *name, const refl_value *value);
static refl_status lamp_list(const Lamp *self, refl_value *names);

REFL_STRUCT(Node,
    REFL_TYPE(REFL_DYNAMIC_GET(node_get), REFL_DYNAMIC_SET(node_set), REFL_DYNAMIC_LIST(node_list));
    Vec3 spot;
    int base_glow;
);

REFL_STRUCT(Lamp,
    REFL_BASE(Node, node);
    REFL_TYPE(REFL_DYNAMIC_GET(lamp_get), REFL_DYNAMIC_SET(lamp_set), REFL_DYNAMIC_LIST(lamp_list));
    REFL_PROPERTY(int, watts);
    int own_glow;
);

static refl_status node_get(const Node *self, const char *name, refl_value *value)
{
    if (strcmp(name, "spot") == 0)
        *value = refl_value_of(refl_ref_of(Vec3, &self->spot));
    else if (strcmp(name, "glow") == 0)
        *value = refl_value_of(self->base_glow);
    else
        return REFL_ERROR_NOT_FOUND;
    return REFL_OK;
}

static refl_status node_set(Node *self, const char *name, const refl_value *value)
{
    if (strcmp(name, "spot") == 0)
        return refl_value_get(value, refl_ref_of(Vec3, &self->spot));
    return strcmp(name, "glow") == 0 ? refl_value_get(value, &self->base_glow)
                                     : REFL_ERROR_NOT_FOUND;
}

static refl_status node_list(const Node *self, refl_value *names)
{
    (void)self;
    const refl_status status = refl_add_name(names, "spot");
    return status == REFL_OK ? refl_add_name(names, "glow") : status;
}

static bool lamp_get(const Lamp *self, const char *name, refl_value *value)
{
    const bool is_ours = strcmp(name, "glow") == 0;
    if (is_ours)
        *value = refl_value_of(self->own_glow);
    return is_ours;
}

static bool lamp_set(Lamp *self, const char *name, const refl_value *value)
{
    return strcmp(name, "glow") == 0 && refl_value_get(value, &self->own_glow) == REFL_OK;
}

static refl_status lamp_list(const Lamp *self, refl_value *names)
{
    (void)self;
    const refl_status status = refl_add_name(names, "glow");
    return status == REFL_OK ? refl_add_name(names, "watts") : status;
}

static void accessors_are_listed_and_take_no_room(void **state)
{
    (void)state;
    const refl_type *type = refl_typeof(Body);
    const refl_property *moves = refl_find_property(type, "moves");
    assert_int_equal(sizeof(Body), sizeof(Vec3) + 2 * sizeof(int) + 8);
    assert_int_equal(type->property_count, 4);
    assert_true(type->properties[0].flags & REFL_FLAG_ACCESSOR);
    assert_true(moves->flags & REFL_FLAG_READONLY);
    assert_string_equal(refl_doc(moves), "How often it has moved");
}

static void a_setter_may_clamp_or_refuse(void **state)
{
    (void)state;
    Body body;
    const refl_ref ref = refl_ref_of(Body, &body);
    const char *title = NULL;
    double volume = 0;
    assert_ok(refl_init(ref));
    assert_int_equal(body.loudness, 5);
    assert_ok(refl_set(ref, "volume", 50));
    assert_fails(refl_set(ref, "volume", -1), REFL_ERROR_RANGE, "Body.volume");
    assert_ok(refl_get(ref, "volume", &volume));
    assert_true(volume == 11);
    assert_fails(refl_set(ref, "title", "much too long"), REFL_ERROR_REJECTED,
                 "Body.title: a title has up to 7 letters");
    assert_ok(refl_get(ref, "title", &title));
    assert_string_equal(title, "rock");
    assert_ok(refl_set(ref, "title", "stone"));
    assert_string_equal(body.text, "stone");
    assert_fails(refl_set(ref, "moves", 1), REFL_ERROR_READONLY, "Body.moves");
    assert_null(refl_ptr(int, ref, "volume"));
}

static void a_path_through_an_accessor_reads_modifies_and_writes(void **state)
{
    (void)state;
    Body body = {.doubled = {2, 4, 6}};
    const refl_ref ref = refl_ref_of(Body, &body);
    float y = 0;
    assert_ok(refl_set(ref, "position.x", 5));
    assert_true(body.doubled.x == 10 && body.doubled.y == 4);
    assert_fails(refl_set(ref, "position.x", "far"), REFL_ERROR_TYPE, "Body.position.x");
    assert_ok(refl_get(ref, "position.y", &y));
    assert_true(y == 2);
    assert_int_equal(body.move_count, 1);
}

static void accessors_are_copied_and_compared(void **state)
{
    (void)state;
    Body a = {.doubled = {2, 4, 6}, .loudness = 3, .text = "ash"}, b = {0};
    assert_false(refl_equal(refl_ref_of(Body, &a), refl_ref_of(Body, &b)));
    assert_ok(refl_copy(refl_ref_of(Body, &b), refl_ref_of(Body, &a)));
    assert_true(b.doubled.z == 6 && b.loudness == 3);
    assert_string_equal(b.text, "ash");
    assert_true(refl_equal(refl_ref_of(Body, &a), refl_ref_of(Body, &b)));
}

static void accessors_are_printed_and_parsed(void **state)
{
    (void)state;
    Body body = {.doubled = {2, 4, 6}, .loudness = 3, .text = "ash"}, loaded = {0};
    refl_buffer text = {0};
    assert_ok(refl_get_text(refl_ref_of(Body, &body), "", &text));
    assert_string_equal(text.data,
                        "{position: {x: 1.0, y: 2.0, z: 3.0}, volume: 3, title: \"ash\"}");
    assert_ok(refl_set_text(refl_ref_of(Body, &loaded), "", text.data));
    assert_true(loaded.doubled.y == 4 && loaded.loudness == 3);
    assert_string_equal(loaded.text, "ash");
    refl_buffer_free(&text);
}

static void derived_hooks_are_asked_before_base_ones(void **state)
{
    (void)state;
    Lamp lamp = {.node.spot = {1, 2, 3}};
    const refl_ref ref = refl_ref_of(Lamp, &lamp);
    int number = 0;
    assert_ok(refl_set(ref, "glow", 7));
    assert_true(lamp.own_glow == 7 && lamp.node.base_glow == 0);
    assert_ok(refl_get(ref, "glow", &number));
    assert_int_equal(number, 7);
    assert_ok(refl_set(refl_ref_of(Node, &lamp.node), "glow", 8));
    assert_int_equal(lamp.node.base_glow, 8);
    assert_ok(refl_set(ref, "spot.x", 9));
    assert_ok(refl_get(ref, "spot.y", &number));
    assert_true(lamp.node.spot.x == 9 && number == 2);
    assert_fails(refl_set(ref, "spot", 1), REFL_ERROR_TYPE, "Lamp.spot");
    assert_fails(refl_get(ref, "wats", &number), REFL_ERROR_NOT_FOUND, "did you mean \"watts\"");
    assert_fails(refl_set(ref, "wats", 1), REFL_ERROR_NOT_FOUND, "Lamp.wats");
}

static refl_status list_lamp(void *names)
{
    const Lamp lamp = {0};
    return refl_list_dynamic(refl_ref_of(Lamp, &lamp), names);
}

static void check_names(void *state, bool succeeded)
{
    refl_value *names = state;
    assert_int_equal(names->kind, succeeded ? REFL_VALUE_LIST : REFL_VALUE_NIL);
    if (succeeded) {
        const refl_list *list = names->ref.ptr;
        assert_int_equal(list->count, 2);
        assert_string_equal(list->items[0].string.text, "glow");
        assert_string_equal(list->items[1].string.text, "spot");
    }
    refl_value_fini(names);
}

static void lists_each_dynamic_name_once(void **state)
{
    (void)state;
    refl_value names = {0};
    const Vec3 plain = {0};
    assert_true(run_sweep((sweep){.operation = list_lamp, .check = check_names, .state = &names}) >
                0);
    assert_ok(refl_list_dynamic(refl_ref_of(Vec3, &plain), &names));
    assert_int_equal(refl_length(names.ref, ""), 0);
    refl_value_fini(&names);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accessors_are_listed_and_take_no_room),
        cmocka_unit_test(a_setter_may_clamp_or_refuse),
        cmocka_unit_test(a_path_through_an_accessor_reads_modifies_and_writes),
        cmocka_unit_test(accessors_are_copied_and_compared),
        cmocka_unit_test(accessors_are_printed_and_parsed),
        cmocka_unit_test(derived_hooks_are_asked_before_base_ones),
        cmocka_unit_test(lists_each_dynamic_name_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
