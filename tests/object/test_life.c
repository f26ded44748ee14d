#include "game.h"

REFL_STRUCT(Shape, REFL_TYPE(REFL_ABSTRACT); REFL_BASE(refl_object, object););
REFL_STRUCT(Wide, REFL_TYPE(REFL_ALIGNED(64)); REFL_BASE(refl_object, object); char bytes[300000];);

static REFL_CONSTRUCTOR_OF(Entity, named, REFL_PARAM(const char *, name),
                           REFL_PARAM(int, health, REFL_DEFAULT(7)))
{
    const refl_status status = refl_set(refl_object_ref(self), "name", name);
    return status == REFL_OK ? refl_set(refl_object_ref(self), "health", health) : status;
}

typedef struct Actor Actor;
typedef struct Hero Hero;
static bool actor_init(Actor *self);
static void actor_fini(Actor *self);
static refl_status actor_notify(Actor *self, int event);
static void hero_notify(Hero *self, int event);

REFL_STRUCT(Actor,
    REFL_TYPE(REFL_ON_INIT(actor_init), REFL_ON_FINI(actor_fini), REFL_ON_NOTIFY(actor_notify));
    REFL_BASE(refl_object, object);
    REFL_PROPERTY(refl_id, child);
    REFL_PROPERTY(refl_id, heir);
);
REFL_STRUCT(Knight, REFL_BASE(Actor, actor););
REFL_STRUCT(Hero, REFL_TYPE(REFL_ON_NOTIFY(hero_notify)); REFL_BASE(Knight, knight););

enum {
    REFUSED = REFL_EVENT_USER + 1,
    FATAL,
    FLUSH
};
static int refusing; // an event that hooks refuse, or -1 for the init hook

static bool actor_init(Actor *self)
{
    note("init:%s", refl_object_type(self)->name);
    return refusing != -1;
}

static void actor_fini(Actor *self)
{
    note("fini");
    void *heir = refl_find_object(refl_world_of(self), self->heir);
    if (heir)
        assert_ok(refl_destroy(heir));
}

static refl_status actor_notify(Actor *self, int event)
{
    note("actor:%d", event);
    if (event == REFL_EVENT_DESTROYING) {
        assert_fails(refl_destroy(self), REFL_ERROR_STATE, "being destroyed already");
        void *child = refl_find_object(refl_world_of(self), self->child);
        if (child)
            assert_ok(refl_destroy(child));
    }
    if (event == FLUSH)
        return refl_world_flush(refl_world_of(self));
    if (event == FATAL)
        return refl_destroy(self);
    return event == REFUSED || event == refusing ? refl_fail(REFL_ERROR_REJECTED, "no") : REFL_OK;
}

static void hero_notify(Hero *self, int event)
{
    assert_true(refl_is_alive(self));
    note("hero:%d", event);
}

TEST(spawns_with_defaults_by_type_descriptor_and_name)
{
    assert_true(sizeof(refl_object) <= 24);
    Door *doors[] = {refl_spawn(world, Door), refl_spawn_type(world, refl_typeof(Door)),
                     refl_spawn_named(world, "Door")};
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(doors[i]->entity.name, "nobody");
        assert_int_equal(doors[i]->entity.health, 100);
        assert_null(doors[i]->twin);
        assert_ptr_equal(refl_object_type(doors[i]), refl_typeof(Door));
        assert_ptr_equal(refl_world_of(doors[i]), world);
        assert_int_equal(refl_retain_count(doors[i]), 1);
    }
    for (int i = 0; i < 3; i++)
        assert_int_equal((uintptr_t)refl_spawn(world, Wide) % 64, 0);
    assert_non_null(refl_spawn(world, refl_object));
    assert_int_equal(refl_world_count(world, NULL), 7);
}

TEST(refuses_what_cannot_be_spawned)
{
    assert_null(refl_spawn(world, Vec2));
    assert_error(REFL_ERROR_TYPE, "Vec2 is not an object");
    assert_null(refl_spawn(world, Shape));
    assert_error(REFL_ERROR_TYPE, "Shape is abstract");
    assert_null(refl_spawn_named(world, "Dor"));
    assert_error(REFL_ERROR_NOT_FOUND, "did you mean \"Door\"");
    assert_null(refl_spawn(NULL, Door));
    assert_error(REFL_ERROR_ARGUMENT, "the world is NULL");
    assert_null(refl_new(refl_typeof(Door)).ptr);
    assert_int_equal(refl_world_count(world, NULL), 0);
}

TEST(runs_a_constructor)
{
    Entity *bob = refl_spawn_with(world, Entity, "named", "bob", 40);
    assert_string_equal(bob->name, "bob");
    assert_int_equal(bob->health, 40);
    assert_int_equal(refl_spawn_with(world, Entity, NULL, "al")->health, 7);
    assert_null(refl_spawn_with(world, Entity, "named", "weak", 101));
    assert_error(REFL_ERROR_RANGE, "health");
    assert_int_equal(refl_world_count(world, NULL), 2);
}

TEST(knows_its_real_type)
{
    Entity *entity = &refl_spawn(world, Door)->entity;
    assert_ptr_equal(refl_cast(Door, entity), entity);
    assert_null(refl_cast(Actor, entity));
    assert_error(REFL_ERROR_TYPE, "the object is a Door, not a Actor");
    assert_null(refl_cast(Door, NULL));
    const char *kind = NULL;
    assert_ok(refl_call(refl_ref_of(Entity, entity), "kind", &kind));
    assert_string_equal(kind, "door");
    assert_ok(refl_set(refl_ref_of(Entity, entity), "open", 1));
}

TEST(an_id_never_leads_to_a_later_object)
{
    Door *door = refl_spawn(world, Door);
    const refl_id id = refl_id_of(door);
    assert_ptr_equal(refl_resolve(world, id), door);
    assert_ok(refl_destroy(door));
    assert_null(refl_cast(Door, refl_resolve(world, id)));
    assert_error(REFL_ERROR_NOT_FOUND, "stale");
    assert_true(refl_id_equal(refl_id_of(door), (refl_id){0}));
    assert_ok(refl_world_flush(world));
    Door *later = refl_spawn(world, Door);
    assert_int_equal(refl_id_of(later).slot, id.slot);
    assert_null(refl_find_object(world, id));
    assert_null(refl_resolve(world, (refl_id){0}));
    assert_error(REFL_ERROR_NOT_FOUND, "empty");

    assert_ok(refl_world_free(world));
    world = refl_world_new();
    assert_int_equal(refl_id_of(refl_spawn(world, Door)).slot, id.slot);
    assert_null(refl_resolve(world, id));
    assert_error(REFL_ERROR_ARGUMENT, "another world");
}

TEST(a_slot_is_retired_when_its_generations_run_out)
{
    Door *door = refl_spawn(world, Door);
    const uint32_t slot = refl_id_of(door).slot;
    refl_slot_at(&world->objects, slot)->generation = UINT32_MAX - 1;
    assert_ok(refl_destroy(door));
    assert_ok(refl_world_flush(world));
    assert_int_not_equal(refl_id_of(refl_spawn(world, Door)).slot, slot);
}

TEST(says_what_is_wrong_with_an_object)
{
    Door *door = refl_spawn(world, Door);
    Door copy = *door, plain = {0};
    assert_fails(refl_destroy(NULL), REFL_ERROR_ARGUMENT, "NULL");
    assert_fails(refl_destroy(&plain), REFL_ERROR_ARGUMENT, "refl_spawn");
    assert_fails(refl_destroy(&copy), REFL_ERROR_ARGUMENT, "a copy of a Door");
    assert_ok(refl_set(refl_ref_of(Door, &plain), "health", 5));
    assert_ok(refl_release(door));
    assert_fails(refl_release(door), REFL_ERROR_STATE, "not retained");
    assert_ok(refl_destroy(door));
    assert_string_equal(door->entity.name, "nobody");
    assert_fails(refl_destroy(door), REFL_ERROR_STATE, "the Door has been destroyed");
    assert_fails(refl_destroy_later(door), REFL_ERROR_STATE, "destroyed");
    assert_fails(refl_retain(door), REFL_ERROR_STATE, "destroyed");
    assert_fails(refl_call(refl_object_ref(door), "damage", NULL, 1), REFL_ERROR_STATE,
                 "destroyed");
}

TEST(copying_an_object_keeps_both_identities)
{
    Door *a = refl_spawn(world, Door), *b = refl_spawn(world, Door);
    const refl_id id = refl_id_of(b);
    a->key = refl_id_of(a);
    a->entity.health = 3;
    assert_ok(refl_copy(refl_object_ref(b), refl_object_ref(a)));
    assert_int_equal(b->entity.health, 3);
    assert_true(refl_id_equal(b->key, a->key));
    assert_true(refl_id_equal(refl_id_of(b), id));
    assert_ok(refl_set(refl_object_ref(a), "key", refl_ref_of(refl_id, &id)));
    assert_ptr_equal(refl_resolve(world, a->key), b);
}

TEST(queues_for_destruction)
{
    Door *door = refl_spawn(world, Door), *early = refl_spawn(world, Door);
    assert_false(refl_is_queued_for_destruction(door));
    assert_ok(refl_destroy_later(door));
    assert_ok(refl_destroy_later(door));
    assert_ok(refl_destroy_later(early));
    assert_ok(refl_destroy(early));
    assert_true(refl_is_queued_for_destruction(door) && refl_is_alive(door));
    assert_ok(refl_call_later(door, "damage", 1));
    assert_ok(refl_world_flush(world));
    assert_trail("nobody-1 ");
    assert_int_equal(refl_world_count(world, NULL), 0);
}

TEST(iterates_by_type_while_objects_come_and_go)
{
    for (int i = 0; i < 100; i++) {
        refl_spawn(world, Door)->entity.health = i;
        assert_non_null(refl_spawn(world, Entity));
        assert_non_null(refl_spawn(world, refl_object));
    }
    assert_int_equal(refl_world_count(world, refl_typeof(Entity)), 200);
    int seen = 0;
    refl_objects doors = refl_world_objects(world, refl_typeof(Door));
    for (Door *door; (door = refl_next_object(&doors));) {
        assert_int_equal(door->entity.health, seen++);
        assert_ok(refl_destroy(door));
        assert_ok(refl_world_flush(world));
    }
    assert_int_equal(seen, 100);
    for (refl_objects all = refl_world_objects(world, NULL); refl_next_object(&all);)
        seen++;
    assert_int_equal(seen, 300);
}

TEST(notifies_along_the_bases)
{
    Hero *hero = refl_spawn(world, Hero);
    assert_trail("init:Hero actor:1 hero:1 ");
    assert_ok(refl_notify(hero, REFL_EVENT_USER));
    assert_ok(refl_notify_reversed(hero, REFL_EVENT_USER));
    assert_trail("actor:1000 hero:1000 hero:1000 actor:1000 ");
    assert_fails(refl_notify(hero, REFUSED), REFL_ERROR_REJECTED, "Actor: no");
    assert_fails(refl_notify(hero, FLUSH), REFL_ERROR_STATE, "a flush cannot run during");
    assert_trail("actor:1001 actor:1003 ");
    assert_ok(refl_notify(hero, FATAL));
    assert_trail("actor:1002 hero:2 actor:2 ");
    assert_ok(refl_world_flush(world));
    assert_trail("fini ");
}

TEST(a_hook_can_refuse_a_spawn_but_not_a_destruction)
{
    refusing = -1;
    assert_null(refl_spawn(world, Hero));
    assert_trail("init:Hero ");
    refusing = REFL_EVENT_SPAWNED;
    assert_null(refl_spawn(world, Actor));
    assert_error(REFL_ERROR_REJECTED, "Actor: no");
    assert_trail("init:Actor actor:1 actor:2 ");
    refusing = REFL_EVENT_DESTROYING;
    assert_ok(refl_destroy(refl_spawn(world, Actor)));
    refusing = 0;
    assert_int_equal(refl_world_count(world, NULL), 0);
}

TEST(hooks_can_destroy_other_objects)
{
    Actor *parent = refl_spawn(world, Actor);
    parent->child = refl_id_of(refl_spawn(world, Actor));
    parent->heir = refl_id_of(refl_spawn(world, Actor));
    trail[0] = '\0';
    assert_ok(refl_destroy(parent));
    assert_trail("actor:2 actor:2 ");
    assert_ok(refl_world_flush(world));
    assert_trail("fini fini actor:2 ");
    assert_ok(refl_world_flush(world));
    assert_trail("fini ");
}

TEST(freeing_a_world_ends_everything)
{
    assert_non_null(refl_spawn(world, Actor));
    assert_ok(refl_world_free(world));
    assert_trail("init:Actor actor:1 actor:2 fini ");
    world = NULL;
}

TEST(gives_memory_back)
{
    assert_ok(refl_destroy(refl_spawn(world, Door)));
    assert_ok(refl_world_flush(world));
    const size_t before = live_blocks();
    for (int i = 0; i < 20000; i++)
        assert_ok(refl_release(refl_spawn(world, Door)));
    assert_ok(refl_world_collect(world));
    assert_int_equal(live_blocks(), before);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        IN_WORLD(spawns_with_defaults_by_type_descriptor_and_name),
        IN_WORLD(refuses_what_cannot_be_spawned),
        IN_WORLD(runs_a_constructor),
        IN_WORLD(knows_its_real_type),
        IN_WORLD(an_id_never_leads_to_a_later_object),
        IN_WORLD(a_slot_is_retired_when_its_generations_run_out),
        IN_WORLD(says_what_is_wrong_with_an_object),
        IN_WORLD(copying_an_object_keeps_both_identities),
        IN_WORLD(queues_for_destruction),
        IN_WORLD(iterates_by_type_while_objects_come_and_go),
        IN_WORLD(notifies_along_the_bases),
        IN_WORLD(a_hook_can_refuse_a_spawn_but_not_a_destruction),
        IN_WORLD(hooks_can_destroy_other_objects),
        IN_WORLD(freeing_a_world_ends_everything),
        IN_WORLD(gives_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
