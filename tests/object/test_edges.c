// What each function does with something that is no living object, and other rare input.
#include "game.h"

static refl_status stop_at(void *kind, const refl_feature *feature)
{
    return feature->kind == *(refl_feature_kind *)kind ? REFL_ERROR_REJECTED : REFL_OK;
}

static void assert_refused(void *object, refl_status code)
{
    const refl_listener listener = {.callback = record};
    assert_fails(refl_notify(object, REFL_EVENT_USER), code, "");
    assert_fails(refl_destroy(object), code, "");
    assert_fails(refl_destroy_later(object), code, "");
    assert_fails(refl_retain(object), code, "");
    assert_fails(refl_release(object), code, "");
    assert_fails(refl_emit(object, "opened", 1), code, "");
    assert_fails(refl_call_later(object, "kind"), code, "");
    assert_fails(refl_add_signal(object, "rang", NULL), code, "");
    assert_fails(refl_set_metadata(object, "a", 1), code, "");
    assert_fails(refl_remove_metadata(object, "a"), code, "");
    assert_fails(refl_list_features(object, stop_at, NULL), code, "");
    assert_false(refl_connect_listener(object, "opened", &listener));
    assert_false(refl_connect_method(refl_spawn(world, Door), "opened", object, "kind", 0));
    assert_false(refl_is_alive(object) || refl_is_queued_for_destruction(object));
    assert_false(refl_is_watched(object) || refl_has_metadata(object, "a"));
    assert_false(refl_find_connection(object, "opened", &listener) || refl_is_connected(object, 1));
    assert_int_equal(refl_connection_count(object, "opened") + refl_retain_count(object), 0);
    assert_int_equal(refl_list_metadata(object, NULL, 0) + refl_id_of(object).world, 0);
    assert_int_not_equal(refl_disconnect(object, 1), REFL_OK);
}

TEST(only_living_objects_are_served)
{
    Door plain = {0};
    Door *door = refl_spawn(world, Door);
    assert_ok(refl_destroy(door));
    assert_refused(NULL, REFL_ERROR_ARGUMENT);
    assert_refused(&plain, REFL_ERROR_ARGUMENT);
    assert_refused(door, REFL_ERROR_STATE);
    assert_fails(refl_call(refl_object_ref(door), "kind", NULL), REFL_ERROR_STATE, "destroyed");
    assert_fails(
        refl_call(refl_object_ref(door), refl_find_method(refl_typeof(Door), "kind"), NULL),
        REFL_ERROR_STATE, "destroyed");
    assert_ok(refl_call(refl_ref_of(Door, &plain), "kind", NULL));
    assert_ok(refl_set(refl_ref_of(Door, &plain), "open", true));
    assert_ok(refl_emit(refl_spawn(world, Door), "entered", refl_ref_of(Door, &plain)));
    assert_null(refl_cast(Door, &plain));
    assert_trail("door ");
}

static refl_status do_nothing(void *user, refl_world *its_world)
{
    (void)user;
    (void)its_world;
    return REFL_OK;
}

TEST(null_is_named_or_ignored)
{
    Door *door = refl_spawn(world, Door);
    const refl_id id = refl_id_of(door);
    assert_null(refl_spawn_type(world, NULL));
    assert_error(REFL_ERROR_ARGUMENT, "the type");
    assert_null(refl_spawn_named(world, NULL));
    assert_null(refl_spawn_with(NULL, Door, NULL, 1));
    assert_error(REFL_ERROR_ARGUMENT, "the world");
    assert_null(refl_spawn_values(world, refl_typeof(Door), NULL, NULL, 0));
    assert_fails(refl_post(NULL, do_nothing, NULL, NULL), REFL_ERROR_ARGUMENT, "the world");
    assert_fails(refl_post(world, NULL, NULL, NULL), REFL_ERROR_ARGUMENT, "the task");
    assert_fails(refl_post_call(world, id, NULL), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_post_call(world, id, "kind", (refl_ref){0}), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_defer((refl_work)9, door, "kind", NULL, 0), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_list_features(door, NULL, NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_set_metadata(door, NULL, 1), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_remove_metadata(door, NULL), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_world_add_root(world, (refl_ref){0}), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_add_signal(door, "", NULL), REFL_ERROR_ARGUMENT, "");
    assert_fails(refl_emit_values(door, "opened", NULL, 1), REFL_ERROR_ARGUMENT, "");
    assert_false(refl_connect_listener(door, "opened", NULL));
    assert_false(refl_connect_method(door, "opened", NULL, "kind", 0));
    assert_true(refl_connect(door, "opened", record, "a", 0));
    assert_false(refl_find_connection(door, "opened", NULL) || refl_connection_count(door, NULL));
    assert_false(refl_find_signal(NULL, "opened") || refl_find_signal(refl_typeof(Door), NULL));
    assert_false(refl_next_object(NULL) || refl_next_object(&(refl_objects){0}));
    assert_false(refl_world_count(NULL, NULL) || refl_find_object(NULL, id));
    assert_null(refl_find_object(world, (refl_id){id.world, 1000, 1}));
    assert_int_equal(refl_list_signals(refl_typeof(Door), NULL, 9), 7);
    refl_world_on_failure(NULL, NULL, NULL);
}

TEST(listing_features_stops_where_the_visitor_says)
{
    Door *door = refl_spawn(world, Door);
    const refl_signal *signals[8];
    assert_ok(refl_set_metadata(door, "a", 1));
    assert_ok(refl_add_signal(door, "rang", NULL));
    assert_ok(refl_add_signal(door, "knocked", NULL));
    assert_true(refl_connect(door, "opened", record, "a", 0));
    static refl_feature_kind kinds[] = {REFL_FEATURE_PROPERTY, REFL_FEATURE_METADATA,
                                        REFL_FEATURE_SIGNAL};
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(refl_list_features(door, stop_at, &kinds[i]), REFL_ERROR_REJECTED);
    assert_int_equal(refl_list_object_signals(door, NULL, 9), 9);
    assert_int_equal(refl_list_object_signals(door, signals, 8), 9);
    assert_string_equal(signals[7]->name, "rang");
    assert_int_equal(refl_list_metadata(door, NULL, 9), 1);
    assert_ok(refl_emit(door, "rang"));
    assert_fails(refl_emit(door, "rang", 1), REFL_ERROR_ARGUMENT, "no arguments");
    assert_fails(refl_emit(door, "rung"), REFL_ERROR_NOT_FOUND, "rang");
}

REFL_VECTOR(Scores, int);
REFL_SIGNAL(Door, sent, REFL_PARAM(Scores, scores), REFL_PARAM(Door *, door), REFL_PARAM(int, n));
REFL_STRUCT(Mixed, REFL_PROPERTY(char[8], word); REFL_PROPERTY(int, n); REFL_PROPERTY(double, x););

static REFL_METHOD(Door, void, receive, REFL_PARAM(refl_value, scores),
                   REFL_PARAM(Entity *, entity), REFL_PARAM(refl_value, n),
                   REFL_PARAM(int, extra, REFL_DEFAULT(4)))
{
    note("%d %s %d %d", (int)refl_length(scores.ref, ""), entity->name, (int)n.integer, extra);
}

static REFL_CONSTRUCTOR_OF(Door, doomed, REFL_PARAM(bool, refuses))
{
    assert_ok(refl_destroy(self));
    return refuses ? REFL_ERROR_REJECTED : REFL_OK;
}

static refl_status note_call(void *user, void *self, void *arguments, void *result)
{
    (void)self;
    (void)arguments;
    (void)result;
    note("%s", (const char *)user);
    return REFL_OK;
}

TEST(methods_listen_while_they_exist)
{
    Door *door = refl_spawn(world, Door);
    Door *other = refl_spawn(world, Door);
    const refl_function *brief =
        refl_add_function(&(refl_function_options){.name = "brief",
                                                   .owner = refl_typeof(Door),
                                                   .flags = REFL_FUNCTION_METHOD,
                                                   .thunk = note_call,
                                                   .user = "brief"});
    assert_true(refl_connect_method(door, "sent", other, "receive", 0));
    assert_ok(refl_emit(door, "sent", refl_ref_of(Scores, &(Scores){0}), refl_object_ref(door), 3));
    assert_trail("0 nobody 3 4 ");
    assert_false(refl_connect_method(door, "opened", other, "doomed", 0));
    assert_error(REFL_ERROR_TYPE, "constructor");
    assert_true(refl_connect_method(door, "opened", other, "brief", 0));
    assert_false(refl_find_connection(door, "opened", &(refl_listener){.receiver = other}));
    assert_false(refl_find_connection(door, "opened",
                                      &(refl_listener){.receiver = other, .method = "kind"}));
    assert_false(refl_find_connection(door, "opened",
                                      &(refl_listener){.receiver = door, .method = "brief"}));
    assert_ok(refl_emit(door, "opened", 1));
    assert_trail("brief ");
    assert_ok(refl_call_later(door, "brief"));
    assert_ok(refl_remove_function(brief));
    assert_fails(refl_emit(door, "opened", 1), REFL_ERROR_NOT_FOUND, "brief");
    assert_fails(refl_world_flush(world), REFL_ERROR_NOT_FOUND, "brief");

    assert_ok(refl_add_signal(door, "mixed", refl_typeof(Mixed)));
    assert_false(refl_connect_method(door, "mixed", other, "damage", 0));
    assert_error(REFL_ERROR_TYPE, "char[8]");
}

TEST(an_object_that_destroys_itself_is_never_spawned)
{
    assert_null(refl_spawn_with(world, Door, "doomed", false));
    assert_error(REFL_ERROR_STATE, "destroyed");
    assert_null(refl_spawn_with(world, Door, "doomed", true));
    assert_error(REFL_ERROR_REJECTED, "doomed");
    assert_int_equal(refl_world_count(world, NULL), 0);
}

REFL_STRUCT(Bulky, REFL_BASE(refl_object, object); REFL_PROPERTY(char[20000], bulk););

TEST(large_objects_have_a_pool_each)
{
    Bulky *first = refl_spawn(world, Bulky);
    Bulky *second = refl_spawn(world, Bulky);
    assert_ok(refl_destroy(first));
    refl_objects all = refl_world_objects(world, NULL);
    assert_ptr_equal(refl_next_object(&all), second);
    assert_ok(refl_release(second));
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 0);
}

TEST(retains_are_counted_up_to_a_limit)
{
    Door *door = refl_spawn(world, Door);
    door->entity.object.detail.retains = (1U << 27) - 2;
    assert_ok(refl_retain(door));
    assert_fails(refl_retain(door), REFL_ERROR_LIMIT, "");
}

TEST(ids_are_saved_as_null)
{
    Door *door = refl_spawn(world, Door);
    refl_id id = refl_id_of(door);
    refl_buffer text = {0};
    assert_ok(refl_json_write(refl_ref_of(refl_id, &id), &text, NULL));
    assert_non_null(strstr(text.data, "null"));
    assert_fails(refl_json_read(refl_ref_of(refl_id, &id), "7", 1, NULL), REFL_ERROR_TYPE, "null");
    assert_ok(refl_json_read(refl_ref_of(refl_id, &id), text.data, text.size, NULL));
    assert_int_equal(id.world, 0);
    refl_buffer_free(&text);
}

static refl_status fail_silently(void *user, refl_world *its_world)
{
    assert_fails(refl_world_flush(its_world), REFL_ERROR_STATE, "");
    return *(refl_status *)user;
}

TEST(a_task_fails_with_its_own_status)
{
    refl_status status = REFL_ERROR_IO;
    assert_ok(refl_post(world, fail_silently, &status, NULL));
    assert_fails(refl_world_flush(world), REFL_ERROR_IO, "");
    status = REFL_ERROR_STATE;
    assert_ok(refl_post(world, fail_silently, &status, NULL));
    assert_fails(refl_world_flush(world), REFL_ERROR_STATE, "flush");
}

static void go_deeper(void *door, const refl_value *args, size_t count)
{
    (void)args;
    (void)count;
    if (refl_emit(door, "opened", 1) == REFL_OK)
        return;
    assert_fails(refl_destroy(door), REFL_ERROR_LIMIT, "");
    assert_fails(refl_list_features(door, stop_at, NULL), REFL_ERROR_LIMIT, "");
    note("deepest");
}

TEST(nothing_nests_past_the_limit)
{
    Door *door = refl_spawn(world, Door);
    assert_true(refl_connect(door, "opened", go_deeper, door, 0));
    assert_true(refl_connect(door, "destroying", record, "destroying", 0));
    assert_ok(refl_emit(door, "opened", 1));
    assert_trail("deepest ");
}

REFL_STRUCT(Tailed, REFL_BASE(refl_object, object); int count; REFL_PROPERTY(int[], tail, REFL_COUNT(count)););
REFL_STRUCT(Squeezed, REFL_TYPE(REFL_PACKED); REFL_BASE(refl_object, object); REFL_PROPERTY(char, last););
REFL_STRUCT(Giant, REFL_BASE(refl_object, object); REFL_PROPERTY(const char *, word); REFL_PROPERTY(void *, anything); REFL_PROPERTY(char[3000000], bulk););
REFL_STRUCT(Counted, int count; REFL_PROPERTY(int *, numbers, REFL_COUNT(count)););

TEST(some_layouts_cannot_be_objects_or_signals)
{
    assert_null(refl_spawn(world, Tailed));
    assert_null(refl_spawn(world, Squeezed));
    assert_fails(refl_add_signal(refl_spawn(world, Door), "counted", refl_typeof(Counted)),
                 REFL_ERROR_DECLARATION, "counted");
    assert_fails(refl_declare_signal(refl_typeof(Entity), "opened", NULL), REFL_ERROR_DECLARATION,
                 "opened");
    assert_ok(refl_declare_signal(refl_typeof(Bulky), "opened", NULL));
}

TEST(text_and_foreign_pointers_are_left_alone)
{
    Giant *giant = refl_spawn(world, Giant);
    Giant *other = refl_spawn(world, Giant);
    giant->word = "word";
    giant->anything = other;
    other->anything = &world;
    assert_ok(refl_set_metadata(giant, "friend", refl_object_ref(other)));
    assert_ok(refl_world_collect(world));
    assert_ptr_equal(other->anything, &world);
    assert_ok(refl_destroy(other));
    assert_ok(refl_world_collect(world));
    assert_null(giant->anything);
    assert_string_equal(giant->word, "word");
    assert_false(refl_has_metadata(giant, NULL) || refl_list_metadata(giant, NULL, 0));
    assert_ok(refl_list_features(giant, stop_at, &(refl_feature_kind){REFL_FEATURE_METADATA}));
}

TEST(a_root_is_known_by_address_and_type)
{
    Door plain[2] = {0};
    assert_ok(refl_world_add_root(world, refl_ref_of(Door *, &plain[0].twin)));
    assert_fails(refl_world_remove_root(world, refl_ref_of(Door *, &plain[1].twin)),
                 REFL_ERROR_NOT_FOUND, "");
    assert_fails(refl_world_remove_root(world, refl_ref_from(refl_typeof(int), &plain[0].twin)),
                 REFL_ERROR_NOT_FOUND, "");
    plain[0].twin = &plain[1];
    assert_fails(refl_world_collect(world), REFL_ERROR_ARGUMENT, "root");
    assert_ok(refl_world_remove_root(world, refl_ref_of(Door *, &plain[0].twin)));
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(only_living_objects_are_served),
        IN_WORLD(null_is_named_or_ignored),
        IN_WORLD(listing_features_stops_where_the_visitor_says),
        IN_WORLD(methods_listen_while_they_exist),
        IN_WORLD(an_object_that_destroys_itself_is_never_spawned),
        IN_WORLD(large_objects_have_a_pool_each),
        IN_WORLD(retains_are_counted_up_to_a_limit),
        IN_WORLD(ids_are_saved_as_null),
        IN_WORLD(a_task_fails_with_its_own_status),
        IN_WORLD(nothing_nests_past_the_limit),
        IN_WORLD(some_layouts_cannot_be_objects_or_signals),
        IN_WORLD(text_and_foreign_pointers_are_left_alone),
        IN_WORLD(a_root_is_known_by_address_and_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
