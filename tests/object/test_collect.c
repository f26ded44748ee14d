#include "game.h"
#include "object/referrers.h"

REFL_STRUCT(Link, REFL_PROPERTY(Entity *, to););
REFL_VECTOR(Links, Link);
REFL_MAP(Roster, char *, Entity *);

REFL_STRUCT(Holder,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Link, nested);
    REFL_PROPERTY(Entity *[2], pair);
    REFL_PROPERTY(Link *, child, REFL_OWNED);
    REFL_PROPERTY(Links, links);
    REFL_PROPERTY(Roster, roster);
    REFL_PROPERTY(refl_value, anything);
    REFL_PROPERTY(Team, team);
    union {
        REFL_PROPERTY(Entity *, red, REFL_WHEN(team, TEAM_RED));
        REFL_PROPERTY(uintptr_t, blue, REFL_WHEN(team, TEAM_BLUE));
    };
);

REFL_STRUCT(Camera,
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(Vec2 *, looks_at);
    REFL_PROPERTY(Link *, reads);
);

REFL_STRUCT(Spark, REFL_BASE(refl_object, object); REFL_PROPERTY(float, age););

static const char *const places[] = {"nested.to",     "pair[1]",  "child.to", "links[0].to",
                                     "roster[\"a\"]", "anything", "red"};
enum {
    PLACES = sizeof places / sizeof *places
};

static Entity *loose_entity(void)
{
    Entity *entity = refl_spawn(world, Entity);
    assert_ok(refl_release(entity));
    return entity;
}

static refl_ref new_holder(void)
{
    const refl_ref holder = refl_object_ref(refl_spawn(world, Holder));
    assert_non_null(refl_emplace(holder, "child", NULL).ptr);
    assert_non_null(refl_append(holder, "links").ptr);
    return holder;
}

TEST(follows_and_clears_references_wherever_they_are)
{
    for (size_t i = 0; i < PLACES; i++) {
        const refl_ref holder = new_holder();
        Entity *entity = loose_entity();
        const refl_id id = refl_id_of(entity), garbage = refl_id_of(loose_entity());
        assert_ok(refl_set(holder, places[i], refl_object_ref(entity)));
        assert_ok(refl_world_collect(world));
        assert_ptr_equal(refl_find_object(world, id), entity);
        assert_null(refl_find_object(world, garbage));
        assert_ok(refl_destroy(entity));
        assert_ok(i % 2 ? refl_world_flush(world) : refl_world_collect(world));
        refl_value left = {0};
        assert_ok(refl_get(holder, places[i], &left));
        assert_int_equal(left.kind, REFL_VALUE_NIL);
    }
}

TEST(follows_lists_in_values_metadata_queued_arguments_and_roots)
{
    const refl_ref holder = new_holder();
    Holder *raw = holder.ptr;
    Door *door = refl_spawn(world, Door);
    Entity *kept[] = {loose_entity(), loose_entity(), loose_entity(), loose_entity()};
    Link root = {kept[3]}, boxed = {kept[1]};
    assert_ok(refl_value_new_list(&raw->anything));
    assert_ok(refl_append_value(holder, "anything", refl_object_ref(kept[0])));
    assert_ok(refl_set_metadata(door, "link", refl_ref_of(Link, &boxed)));
    assert_ok(refl_emit_later(door, "entered", refl_object_ref(kept[2])));
    assert_ok(refl_world_add_root(world, refl_ref_of(Link, &root)));
    assert_true(refl_connect(door, "entered", record, "e", 0));
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 6);
    for (size_t i = 0; i < 4; i++)
        assert_ok(refl_destroy(kept[i]));
    assert_ok(refl_world_collect(world));
    assert_int_equal(((refl_list *)raw->anything.ref.ptr)->items[0].kind, REFL_VALUE_NIL);
    assert_null(((Link *)refl_get_metadata(door, "link", NULL).ref.ptr)->to);
    assert_null(root.to);
    assert_ok(refl_world_flush(world));
    assert_trail("e nil hi ");
    assert_ok(refl_world_remove_root(world, refl_ref_of(Link, &root)));
    assert_fails(refl_world_remove_root(world, refl_ref_of(Link, &root)), REFL_ERROR_NOT_FOUND,
                 "root");
}

TEST(ignores_ids_and_union_members_that_are_not_live)
{
    Holder *holder = new_holder().ptr;
    Entity *entity = loose_entity();
    const uintptr_t address = (uintptr_t)entity;
    holder->team = TEAM_BLUE;
    holder->blue = address;
    refl_spawn(world, Door)->key = refl_id_of(entity);
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 2);
    assert_true(holder->blue == address);
}

TEST(frees_a_long_cycle_once_it_is_released)
{
    Door *first = refl_spawn(world, Door), *last = first;
    for (int i = 1; i < 50000; i++) {
        last = last->twin = refl_spawn(world, Door);
        assert_ok(refl_release(last));
    }
    last->twin = first;
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 50000);
    assert_ok(refl_release(first));
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 0);
}

TEST(a_destroyed_object_keeps_nothing_alive)
{
    Door *door = refl_spawn(world, Door);
    door->twin = refl_spawn(world, Door);
    assert_ok(refl_release(door->twin));
    assert_ok(refl_destroy(door));
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 0);
}

TEST(handles_references_into_objects_and_into_what_they_own)
{
    Camera *camera = refl_spawn(world, Camera);
    Holder *holder = new_holder().ptr;
    Entity *entity = loose_entity();
    camera->looks_at = &entity->position;
    camera->reads = &holder->links.items[0];
    assert_ok(refl_world_collect(world));
    assert_true(refl_is_alive(entity));
    assert_ok(refl_destroy(entity));
    assert_ok(refl_world_flush(world));
    assert_null(camera->looks_at);
    assert_non_null(camera->reads);
    assert_ok(refl_destroy(holder));
    assert_ok(refl_world_flush(world));
    assert_null(camera->reads);
}

TEST(reports_a_reference_to_another_world_without_following_it)
{
    refl_world *elsewhere = refl_world_new();
    refl_spawn(world, Door)->twin = refl_spawn(elsewhere, Door);
    loose_entity(); // first, or it may get the memory of the other world
    assert_ok(refl_world_free(elsewhere));
    assert_fails(refl_world_collect(world), REFL_ERROR_ARGUMENT,
                 "a Door refers to a Door that is not in this world");
    assert_int_equal(refl_world_count(world, NULL), 1);
}

static void rescue(void *user, REFL_UNUSED const refl_value *args, REFL_UNUSED size_t count)
{
    assert_ok(refl_retain(user));
    assert_ok(refl_release(refl_spawn(world, Spark)));
}

TEST(what_a_dying_object_retains_or_spawns_survives)
{
    Door *first = refl_spawn(world, Door), *second = refl_spawn(world, Door);
    second->twin = first;
    assert_true(refl_connect(first, "destroying", rescue, second, 0));
    assert_ok(refl_release(first));
    assert_ok(refl_release(second));
    assert_ok(refl_world_collect(world));
    assert_int_equal(refl_world_count(world, NULL), 2);
    assert_null(second->twin);
}

static bool needs_search(void *object)
{
    bool any = false;
    assert_ok(refl_destroy(object));
    assert_ok(refl_choose_referrers(world, &any));
    assert_ok(refl_world_flush(world));
    return any;
}

TEST(searches_only_types_that_can_refer_to_the_dead)
{
    assert_non_null(refl_spawn(world, Door));
    assert_non_null(refl_spawn(world, Camera));
    assert_false(needs_search(refl_spawn(world, Spark)));
    assert_true(needs_search(refl_spawn(world, Door)));
    Holder *holder = refl_spawn(world, Holder);
    assert_true(needs_search(refl_spawn(world, Spark)));
    assert_true(needs_search(holder));
    assert_false(needs_search(refl_spawn(world, Spark)));
}

TEST(a_freed_world_leaves_no_pointer_in_its_roots_and_watches)
{
    refl_world *brief = refl_world_new();
    Link root = {refl_spawn(brief, Entity)}, foreign = {refl_spawn(world, Entity)};
    assert_false(refl_world_has_root(brief, &root));
    assert_ok(refl_world_add_root(brief, refl_ref_of(Link, &root)));
    assert_true(refl_world_has_root(brief, &root));
    assert_false(refl_world_has_root(brief, &root + 1));
    assert_false(refl_world_has_root(NULL, &root));
    assert_ok(refl_world_add_root(brief, refl_ref_of(Link, &foreign)));
    refl_world_watch watches[3] = {0};
    for (size_t i = 0; i < 3; i++)
        refl_watch_world(&watches[i], brief);
    refl_watch_world(&watches[1], world);
    assert_ptr_equal(watches[0].world, brief);
    assert_ok(refl_world_free(brief));
    assert_null(root.to);
    assert_non_null(foreign.to);
    assert_true(!watches[0].world && watches[1].world == world && !watches[2].world);
    refl_watch_world(&watches[1], NULL);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(follows_and_clears_references_wherever_they_are),
        IN_WORLD(follows_lists_in_values_metadata_queued_arguments_and_roots),
        IN_WORLD(ignores_ids_and_union_members_that_are_not_live),
        IN_WORLD(frees_a_long_cycle_once_it_is_released),
        IN_WORLD(a_destroyed_object_keeps_nothing_alive),
        IN_WORLD(handles_references_into_objects_and_into_what_they_own),
        IN_WORLD(reports_a_reference_to_another_world_without_following_it),
        IN_WORLD(what_a_dying_object_retains_or_spawns_survives),
        IN_WORLD(a_freed_world_leaves_no_pointer_in_its_roots_and_watches),
        IN_WORLD(searches_only_types_that_can_refer_to_the_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
