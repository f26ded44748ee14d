#include "game.h"

REFL_SIGNAL(Door, moved, REFL_PARAM(float, speed), REFL_PARAM(Team, team), REFL_PARAM(Vec2, to),
            REFL_PARAM(unsigned char, steps, REFL_DEFAULT(2)));
REFL_SIGNAL(Door, a_signal_with_a_very_long_name);
REFL_SIGNAL(Door, opened, REFL_PARAM(int, by)); // as when two files include one header

REFL_STRUCT(Clash, REFL_BASE(Entity, entity););
REFL_SIGNAL(Clash, hurt);

REFL_STRUCT(Knock, REFL_PROPERTY(int, times, REFL_RANGE(1, 3), REFL_DEFAULT(1)););

typedef struct Lamp Lamp;
static void lamp_changed(Lamp *self, const char *name)
{
    (void)self;
    note("hook:%s", name);
}
REFL_STRUCT(Lamp,
    REFL_TYPE(REFL_ON_CHANGE(lamp_changed));
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Team, team);
    union {
        REFL_PROPERTY(int, red, REFL_WHEN(team, TEAM_RED));
        REFL_PROPERTY(float, blue, REFL_WHEN(team, TEAM_BLUE));
    };
);

static Door *door;
static refl_connection links[4];

static void disconnect_two(void *user, const refl_value *args, size_t count)
{
    record(user, args, count);
    assert_ok(refl_disconnect(door, links[0]));
    assert_ok(refl_disconnect(door, links[1]));
}

static void connect_and_emit(void *user, const refl_value *args, size_t count)
{
    record(user, args, count);
    assert_true(refl_connect(door, "opened", record, "new", 0));
    assert_ok(refl_emit(door, "opened", 2));
}

static void destroy_sender(void *user, const refl_value *args, size_t count)
{
    assert_ok(refl_destroy(door));
    assert_fails(refl_world_flush(world), REFL_ERROR_STATE, "a flush cannot run during an emit");
    assert_fails(refl_world_collect(world), REFL_ERROR_STATE, "collection cannot run");
    assert_fails(refl_world_free(world), REFL_ERROR_STATE, "cannot run");
    record(user, args, count);
}

static void emit_again(void *user, REFL_UNUSED const refl_value *args, REFL_UNUSED size_t count)
{
    ++*(int *)user;
    if (refl_emit(door, "opened", 1) != REFL_OK)
        assert_error(REFL_ERROR_LIMIT, "nested");
}

static void note_release(void *user)
{
    note("release:%s", (const char *)user);
}

static REFL_METHOD(Entity, void, flush_now)
{
    assert_fails(refl_world_flush(refl_world_of(self)), REFL_ERROR_STATE, "during a call");
    assert_fails(refl_world_free(refl_world_of(self)), REFL_ERROR_STATE, "during a call");
    note("refused");
}

TEST(lists_declared_and_inherited_signals)
{
    const refl_signal *signals[16];
    const size_t count = refl_list_signals(refl_typeof(Door), signals, 16);
    for (size_t i = 0; i < count; i++)
        note("%s", signals[i]->name);
    assert_trail("property_changed property_list_changed destroying hurt opened entered moved "
                 "a_signal_with_a_very_long_name ");
    const refl_signal *hurt = refl_find_signal(refl_typeof(Door), "hurt");
    assert_ptr_equal(hurt->owner, refl_typeof(Entity));
    assert_int_equal(hurt->parameter_count, 1);
    assert_string_equal(hurt->parameters[0].name, "by");
    assert_string_equal(refl_doc(hurt), "After damage");
    assert_null(refl_find_signal(refl_typeof(Entity), "opened"));
    assert_int_equal(refl_list_signals(refl_typeof(Clash), NULL, 0), 0);
    assert_error(REFL_ERROR_DECLARATION, "Clash.hurt: Entity already has a signal");
}

TEST(runs_listeners_in_order_without_allocating)
{
    door = refl_spawn(world, Door);
    assert_ok(refl_emit(door, "opened", 1));
    links[0] = refl_connect(door, "opened", record, "a", 0);
    links[1] = refl_connect(door, "opened", record, "b", REFL_ONE_SHOT);
    links[2] = refl_connect(door, "opened", record, "c", 0);
    assert_true(refl_connect(door, "hurt", record, "h", 0));
    assert_true(refl_connect(door, "a_signal_with_a_very_long_name", record, "long", 0));
    assert_int_equal(refl_connection_count(door, "opened"), 3);
    const size_t allocations = allocation_count();
    assert_ok(refl_emit(door, "opened", 7));
    assert_ok(refl_emit(door, "opened", 8.0));
    assert_ok(refl_emit(door, "hurt", 9));
    assert_ok(refl_emit(door, "a_signal_with_a_very_long_name"));
    assert_int_equal(allocation_count(), allocations);
    assert_trail("a 7 b 7 c 7 a 8 c 8 h 9 long ");
    assert_true(refl_is_connected(door, links[0]));
    assert_false(refl_is_connected(door, links[1]));
    assert_int_equal(
        refl_find_connection(door, "opened", &(refl_listener){.callback = record, .user = "none"}),
        0);
}

TEST(checks_and_converts_arguments)
{
    door = refl_spawn(world, Door);
    Vec2 to = {1, 2}, far = {500, 0};
    for (int listeners = 0; listeners < 2; listeners++) {
        assert_fails(refl_emit(door, "opend", 1), REFL_ERROR_NOT_FOUND,
                     "Door.opend: no such signal; did you mean \"opened\"?");
        assert_fails(refl_emit(door, "opened"), REFL_ERROR_ARGUMENT, "Door.opened.by: too few");
        assert_fails(refl_emit(door, "opened", 1, 2), REFL_ERROR_ARGUMENT, "too many");
        assert_fails(refl_emit(door, "opened", "x"), REFL_ERROR_TYPE, "by");
        assert_fails(refl_emit(door, "opened", 1.5), REFL_ERROR_RANGE, "by");
        assert_fails(refl_emit(door, "opened", INT64_C(1) << 31), REFL_ERROR_RANGE, "by");
        assert_fails(refl_emit(door, "destroying", 1), REFL_ERROR_ARGUMENT, "too many");
        assert_fails(refl_emit(door, "moved", 1e300, 0, refl_ref_of(Vec2, &to)), REFL_ERROR_RANGE,
                     "speed");
        assert_fails(refl_emit(door, "moved", 1, 2, refl_ref_of(Vec2, &to)), REFL_ERROR_RANGE,
                     "team");
        assert_fails(refl_emit(door, "moved", 1, 0, refl_ref_of(Vec2, &far)), REFL_ERROR_RANGE,
                     "to");
        assert_fails(refl_emit(door, "entered", refl_ref_of(Vec2, &to)), REFL_ERROR_TYPE, "who");
        assert_fails(refl_emit(door, (const char *)NULL), REFL_ERROR_ARGUMENT, "NULL");
        assert_true(refl_connect(door, "opened", record, "o", 0));
        assert_true(refl_connect(door, "moved", record, "m", REFL_ONE_SHOT));
    }
    assert_true(refl_connect(door, "entered", record, "e", 0));
    assert_ok(refl_emit(door, "moved", 3, "TEAM_GUEST", refl_ref_of(Vec2, &to)));
    assert_ok(refl_emit(door, "entered", refl_ref_of(Entity, &door->entity)));
    assert_ok(refl_emit(door, "entered", NULL, "yo"));
    assert_trail("m 3.0 9 Vec2 2 m 3.0 9 Vec2 2 e Door hi e nil yo ");
}

TEST(listeners_can_disconnect_connect_and_emit)
{
    door = refl_spawn(world, Door);
    links[0] = refl_connect_listener(
        door, "opened",
        &(refl_listener){.callback = disconnect_two, .user = "a", .release = note_release});
    links[1] = refl_connect(door, "opened", record, "b", 0);
    assert_true(refl_connect(door, "opened", connect_and_emit, "c", REFL_ONE_SHOT));
    assert_true(refl_connect(door, "opened", record, "d", 0));
    assert_ok(refl_emit(door, "opened", 1));
    assert_trail("a 1 c 1 d 2 new 2 d 1 release:a ");
    assert_fails(refl_disconnect(door, links[0]), REFL_ERROR_NOT_FOUND, "has ended");
    assert_true(refl_connect(door, "opened", record, "e", 0));
    assert_false(refl_is_connected(door, links[0]) || refl_is_connected(door, links[1]));
}

TEST(a_listener_can_destroy_the_sender)
{
    door = refl_spawn(world, Door);
    assert_true(refl_connect(door, "destroying", record, "bye", 0));
    assert_true(refl_connect(door, "entered", destroy_sender, "a", 0));
    assert_true(refl_connect(door, "entered", record, "b", 0));
    assert_ok(refl_emit(door, "entered", NULL, door->entity.name));
    assert_trail("bye a nil nobody ");
    assert_fails(refl_emit(door, "entered", NULL), REFL_ERROR_STATE, "destroyed");
    assert_int_equal(refl_connect(door, "opened", record, "c", 0), 0);
}

TEST(endless_emitting_is_cut_off)
{
    int runs = 0;
    door = refl_spawn(world, Door);
    assert_true(refl_connect(door, "opened", emit_again, &runs, 0));
    assert_ok(refl_emit(door, "opened", 1));
    assert_int_equal(runs, REFL_MAX_NESTING);
}

TEST(connects_methods_until_the_receiver_dies)
{
    door = refl_spawn(world, Door);
    Entity *entity = refl_spawn(world, Entity);
    Entity *other = &refl_spawn(world, Door)->entity;
    links[0] = refl_connect_method(door, "opened", entity, "damage", 0);
    links[1] = refl_connect_method(door, "opened", other, "kind", 0);
    assert_true(refl_connect_listener(
        door, "opened",
        &(refl_listener){
            .callback = record, .user = "tied", .release = note_release, .receiver = entity}));
    assert_int_equal(
        refl_find_connection(door, "opened", &(refl_listener){.receiver = other, .method = "kind"}),
        links[1]);
    assert_ok(refl_emit(door, "opened", 5));
    assert_trail("nobody-5 door tied 5 ");
    assert_fails(refl_emit(door, "opened", 51), REFL_ERROR_RANGE, "Entity.damage.amount");
    assert_trail("door tied 51 ");
    assert_ok(refl_destroy(entity));
    assert_false(refl_is_connected(door, links[0]));
    assert_ok(refl_emit(door, "opened", 5));
    assert_trail("release:tied door ");
    assert_fails(refl_disconnect(other, links[1]), REFL_ERROR_NOT_FOUND, "not this Door's");
    assert_ok(refl_call(refl_object_ref(other), "flush_now", NULL));
    assert_trail("refused ");
}

TEST(refuses_connections_that_cannot_work)
{
    door = refl_spawn(world, Door);
    refl_world *elsewhere = refl_world_new();
    Entity *stranger = refl_spawn(elsewhere, Entity);
    assert_int_equal(refl_connect(door, "shut", record, "", 0), 0);
    assert_error(REFL_ERROR_NOT_FOUND, "no such signal");
    assert_int_equal(refl_connect(door, "opened", NULL, NULL, 0), 0);
    assert_error(REFL_ERROR_ARGUMENT, "either a callback or a method");
    assert_int_equal(refl_connect(door, "opened", record, "", 64), 0);
    assert_error(REFL_ERROR_ARGUMENT, "REFL_ONE_SHOT");
    assert_int_equal(refl_connect_method(door, "opened", door, "damge", 0), 0);
    assert_error(REFL_ERROR_NOT_FOUND, "did you mean \"damage\"");
    assert_int_equal(refl_connect_method(door, "destroying", door, "damage", 0), 0);
    assert_error(REFL_ERROR_TYPE, "needs 1 argument");
    assert_int_equal(refl_connect_method(door, "entered", door, "damage", 0), 0);
    assert_error(REFL_ERROR_TYPE, "takes amount as int, and the signal gives Entity *");
    assert_int_equal(refl_connect_method(door, "opened", stranger, "damage", 0), 0);
    assert_error(REFL_ERROR_ARGUMENT, "another world");
    assert_fails(refl_emit(door, "entered", refl_object_ref(stranger)), REFL_ERROR_ARGUMENT,
                 "Door.entered.who: the Entity belongs to another world");
    assert_ok(refl_world_free(elsewhere));
}

TEST(adds_signals_to_an_instance_and_to_a_type)
{
    door = refl_spawn(world, Door);
    const size_t declared = refl_list_object_signals(door, NULL, 0);
    assert_ok(refl_add_signal(door, "knocked", refl_typeof(Knock)));
    assert_ok(refl_add_signal(door, "rang", NULL));
    assert_fails(refl_add_signal(door, "rang", NULL), REFL_ERROR_DECLARATION, "already");
    assert_fails(refl_add_signal(door, "hurt", NULL), REFL_ERROR_DECLARATION, "already");
    assert_fails(refl_add_signal(door, "two words", NULL), REFL_ERROR_ARGUMENT, "identifier");
    assert_fails(refl_add_signal(door, "x", refl_typeof(int)), REFL_ERROR_TYPE, "struct");
    assert_int_equal(refl_list_object_signals(door, NULL, 0), declared + 2);
    assert_null(refl_find_object_signal(door, "knocked")->owner);
    assert_true(refl_connect(door, "knocked", record, "k", 0));
    assert_ok(refl_emit(door, "knocked"));
    assert_fails(refl_emit(door, "knocked", 4), REFL_ERROR_RANGE, "times");
    assert_fails(refl_emit(door, "rang", 4), REFL_ERROR_ARGUMENT, "no arguments");
    assert_fails(refl_emit(refl_spawn(world, Door), "knocked"), REFL_ERROR_NOT_FOUND, "no such");

    Lamp *lamp = refl_spawn(world, Lamp);
    assert_fails(refl_emit(lamp, "lit"), REFL_ERROR_NOT_FOUND, "no such");
    assert_ok(refl_declare_signal(refl_typeof(Lamp), "lit", refl_typeof(Knock)));
    assert_fails(refl_declare_signal(refl_typeof(refl_object), "lit", NULL), REFL_ERROR_DECLARATION,
                 "Lamp already");
    assert_true(refl_connect(lamp, "lit", record, "l", 0));
    assert_ok(refl_emit(lamp, "lit", 2));
    assert_trail("k 1 l 2 ");
}

TEST(checked_writes_emit_property_changed)
{
    door = refl_spawn(world, Door);
    const refl_ref ref = refl_object_ref(door);
    assert_true(refl_connect(door, "property_changed", record, "set", 0));
    assert_ok(refl_set(ref, "health", 5));
    assert_ok(refl_set(ref, refl_find_property(ref.type, "open"), (bool)true));
    assert_ok(refl_set(ref, "position.y", 1.5f));
    assert_fails(refl_set(ref, "health", 500), REFL_ERROR_RANGE, "health");
    *refl_ptr(int, ref, "health") = 6;
    assert_ok(refl_copy(ref, refl_object_ref(refl_spawn(world, Door))));
    assert_trail("set health set open set position set nil ");

    Lamp *lamp = refl_spawn(world, Lamp);
    assert_true(refl_connect(lamp, "property_changed", record, "set", 0));
    assert_true(refl_connect(lamp, "property_list_changed", record, "list", 0));
    assert_ok(refl_set(refl_object_ref(lamp), "team", "TEAM_BLUE"));
    assert_trail("hook:team set team list ");
}

REFL_VECTOR(Counts, int);
REFL_MAP(Stock, char *, int);
REFL_STRUCT(Chest,
    REFL_BASE(Entity, entity);
    REFL_PROPERTY(Counts, counts);
    REFL_PROPERTY(Stock, stock);
    REFL_BITS(unsigned, locked, 1);
);

TEST(every_kind_of_checked_write_emits_it_once)
{
    Chest *chest = refl_spawn(world, Chest);
    const refl_ref ref = refl_object_ref(chest);
    assert_true(refl_connect(chest, "property_changed", record, "set", 0));
    assert_ok(refl_set(refl_ref_of(Entity, &chest->entity), "health", 5));
    assert_ok(refl_set_text(ref, "locked", "1"));
    assert_ok(refl_set_later(chest, "name", "oak"));
    assert_ok(refl_world_flush(world));
    assert_trail("set health set locked set name ");
    assert_ok(refl_append_value(ref, "counts", 1));
    assert_ok(refl_set(ref, "counts[0]", 2));
    assert_ok(refl_remove(ref, "counts[0]"));
    assert_ok(refl_set(ref, "stock[\"rope\"]", 2));
    assert_trail("set counts set counts set counts set stock ");

    const char *patch = "[{\"op\": \"replace\", \"path\": \"/health\", \"value\": 9}]";
    assert_ok(refl_json_read(ref, "{}", 2, NULL));
    assert_fails(refl_json_read(ref, "{", 1, NULL), REFL_ERROR_SYNTAX, "");
    assert_trail("set nil ");
    assert_ok(refl_patch(ref, patch, strlen(patch)));
    assert_trail("set health ");
}

TEST(an_object_can_be_written_directly_until_it_is_watched)
{
    door = refl_spawn(world, Door);
    assert_true(refl_direct_access(refl_find_property(refl_typeof(Door), "open")) &
                REFL_DIRECT_WRITE);
    assert_true(refl_connect(door, "opened", record, "o", 0));
    assert_false(refl_is_watched(door) || refl_is_watched(NULL));
    const refl_connection link = refl_connect(door, "property_changed", record, "c", 0);
    assert_true(refl_is_watched(door));
    assert_ok(refl_disconnect(door, link));
    assert_false(refl_is_watched(door));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(lists_declared_and_inherited_signals),
        IN_WORLD(runs_listeners_in_order_without_allocating),
        IN_WORLD(checks_and_converts_arguments),
        IN_WORLD(listeners_can_disconnect_connect_and_emit),
        IN_WORLD(a_listener_can_destroy_the_sender),
        IN_WORLD(endless_emitting_is_cut_off),
        IN_WORLD(connects_methods_until_the_receiver_dies),
        IN_WORLD(refuses_connections_that_cannot_work),
        IN_WORLD(adds_signals_to_an_instance_and_to_a_type),
        IN_WORLD(checked_writes_emit_property_changed),
        IN_WORLD(an_object_can_be_written_directly_until_it_is_watched),
        IN_WORLD(every_kind_of_checked_write_emits_it_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
