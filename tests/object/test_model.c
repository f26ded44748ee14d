/// Random operations on a world and on a simple model of it, some under a failing allocator.
#include "game.h"

enum {
    STEPS = 1500,
    RECENT = 12, // operations pick among the latest objects and connections
    NONE = -1
};

typedef struct model_object {
    Door *door;
    refl_id id;
    bool alive, queued, reached;
    int retains, twin, friend;
} model_object;

typedef struct model_link {
    refl_connection connection;
    int sender, receiver, releases;
    unsigned flags;
    bool connected, cancelled;
} model_link;

/// A deferred emit of `target`, or else a deferred run of `link`. `argument` is an object.
typedef struct model_job {
    int target, link, argument;
} model_job;

static struct {
    model_object objects[STEPS];
    model_link links[STEPS];
    model_job jobs[STEPS * 16];
    int object_count, link_count, job_count, first_job;
    uint64_t random;
    uint64_t expected, heard; // digests of the listeners' runs, in order
    bool starved;             // every allocation fails
    bool swept;               // no reference to a destroyed object is left
} m;

static int below(int limit)
{
    m.random = m.random * 6364136223846793005U + 1442695040888963407U;
    return (int)((m.random >> 33) % (uint64_t)limit);
}

static int recent(int count)
{
    return count - 1 - below(count < RECENT ? count : RECENT);
}

static bool lives(int object)
{
    return object != NONE && m.objects[object].alive;
}

static uint64_t digest(uint64_t so_far, int link, int argument)
{
    return (so_far * 1000003 + (uint64_t)link) * 1000003 + (uint64_t)(argument + 2);
}

static void hear(void *link, const refl_value *args, size_t count)
{
    assert_int_equal(count, 2);
    const Entity *who = args[0].kind == REFL_VALUE_NIL ? NULL : args[0].ref.ptr;
    m.heard = digest(m.heard, (int)((model_link *)link - m.links),
                     refl_is_alive(who) ? (int)who->position.y : NONE);
}

static void count_release(void *link)
{
    ((model_link *)link)->releases++;
}

static void expect_run(int link, int argument)
{
    m.expected = digest(m.expected, link, lives(argument) ? argument : NONE);
}

static void model_destroy(int object)
{
    m.objects[object].alive = m.swept = false;
    for (model_link *link = m.links; link < m.links + m.link_count; link++) {
        link->cancelled |= link->receiver == object;
        link->connected &= link->receiver != object && link->sender != object;
    }
}

static void model_emit(int sender, int argument)
{
    for (int i = 0; i < m.link_count; i++) {
        model_link *link = &m.links[i];
        const bool deferred = link->flags & REFL_DEFERRED;
        if (!link->connected || link->sender != sender || (deferred && m.starved))
            continue;
        link->connected = !(link->flags & REFL_ONE_SHOT);
        if (deferred)
            m.jobs[m.job_count++] = (model_job){NONE, i, argument};
        else
            expect_run(i, argument);
    }
}

static void model_flush(void)
{
    for (const int end = m.job_count; m.first_job < end; m.first_job++) {
        const model_job job = m.jobs[m.first_job];
        if (lives(job.target))
            model_emit(job.target, job.argument);
        else if (job.link != NONE && !m.links[job.link].cancelled)
            expect_run(job.link, job.argument);
    }
    for (int i = 0; i < m.object_count; i++)
        if (lives(i) && m.objects[i].queued)
            model_destroy(i);
}

static void model_reach(int object)
{
    if (!lives(object) || m.objects[object].reached)
        return;
    m.objects[object].reached = true;
    model_reach(m.objects[object].twin);
    model_reach(m.objects[object].friend);
}

static void model_collect(void)
{
    for (int i = 0; i < m.object_count; i++)
        m.objects[i].reached = false;
    for (int i = 0; i < m.object_count; i++)
        model_reach(m.objects[i].retains > 0 ? i : NONE);
    for (int i = m.first_job; i < m.job_count; i++)
        model_reach(m.jobs[i].argument);
    for (int i = 0; i < m.object_count; i++)
        if (lives(i) && !m.objects[i].reached)
            model_destroy(i);
}

/// Whether an operation took effect; only a lack of memory may keep it from that.
static bool took(refl_status status)
{
    if (status != REFL_OK) {
        assert_error(REFL_ERROR_MEMORY, "out of memory");
        assert_true(allocations_recover());
    }
    return status == REFL_OK;
}

static void spawn(void)
{
    Door *door = refl_spawn(world, Door);
    if (!took(door ? REFL_OK : REFL_ERROR_MEMORY))
        return;
    door->entity.position.y = (float)m.object_count;
    m.objects[m.object_count++] = (model_object){.door = door,
                                                 .id = refl_id_of(door),
                                                 .alive = true,
                                                 .retains = 1,
                                                 .twin = NONE,
                                                 .friend = NONE};
}

static void connect(int sender, int receiver)
{
    model_link *link = &m.links[m.link_count];
    *link = (model_link){
        .sender = sender, .receiver = receiver, .flags = (unsigned)below(4), .connected = true};
    const refl_listener listener = {
        hear, link,       count_release, receiver == NONE ? NULL : m.objects[receiver].door,
        NULL, link->flags};
    link->connection = refl_connect_listener(m.objects[sender].door, "entered", &listener);
    m.link_count += took(link->connection ? REFL_OK : REFL_ERROR_MEMORY);
}

static void disconnect(int index)
{
    model_link *link = &m.links[index];
    if (!lives(link->sender))
        return;
    bool waiting = false;
    for (int i = m.first_job; i < m.job_count; i++)
        waiting |= m.jobs[i].link == index;
    const refl_status status = refl_disconnect(m.objects[link->sender].door, link->connection);
    if (!link->cancelled)
        assert_int_equal(status, link->connected || waiting ? REFL_OK : REFL_ERROR_NOT_FOUND);
    link->connected = false;
    link->cancelled = true;
}

/// The model can follow an operation of many steps only if they all get memory or none does.
static void feed_all_or_nothing(void)
{
    m.starved = below(8) == 0;
    allocations_recover();
    if (m.starved)
        fail_allocation(1, true);
}

static void act_on(int a, int b)
{
    model_object *object = &m.objects[a];
    const refl_value other = refl_object_value(b == NONE ? NULL : m.objects[b].door);
    const int choice = below(14);
    if (choice < 2 && took(refl_set(refl_object_ref(object->door), "twin", other))) {
        object->twin = b;
    } else if (choice == 2 && took(refl_set_metadata(object->door, "friend", other))) {
        object->friend = b;
    } else if (choice >= 3 && choice <= 5) {
        connect(a, below(2) ? b : NONE);
    } else if (choice >= 6 && choice <= 8) {
        feed_all_or_nothing();
        took(refl_emit(object->door, "entered", other));
        model_emit(a, b);
    } else if (choice == 9 && took(refl_emit_later(object->door, "entered", other))) {
        m.jobs[m.job_count++] = (model_job){a, NONE, b};
    } else if (choice == 10 || choice == 11) {
        const bool releases = object->retains > 0;
        assert_ok(releases ? refl_release(object->door) : refl_retain(object->door));
        object->retains += releases ? -1 : 1;
    } else if (choice == 12 && took(refl_destroy_later(object->door))) {
        object->queued = true;
    } else if (choice == 13) {
        assert_ok(refl_destroy(object->door));
        model_destroy(a);
    }
}

static void step(void)
{
    const int choice = m.object_count > 0 ? below(24) : 0;
    if (choice < 3) {
        spawn();
    } else if (choice == 3 && m.link_count > 0) {
        disconnect(recent(m.link_count));
    } else if (choice == 4 || choice == 5) {
        feed_all_or_nothing();
        const bool whole = took(choice == 4 ? refl_world_flush(world) : refl_world_collect(world));
        (choice == 4 ? model_flush : model_collect)();
        m.swept = whole;
    } else {
        const int a = recent(m.object_count), b = recent(m.object_count);
        if (lives(a))
            act_on(a, lives(b) ? b : NONE);
    }
}

static void check_reference(const void *pointer, int target)
{
    if (lives(target))
        assert_ptr_equal(pointer, m.objects[target].door);
    else if (target == NONE || m.swept)
        assert_null(pointer);
    else
        assert_false(refl_is_alive(pointer));
}

static void compare(void)
{
    size_t alive = 0;
    for (const model_object *object = m.objects; object < m.objects + m.object_count; object++) {
        assert_ptr_equal(refl_find_object(world, object->id), object->alive ? object->door : NULL);
        if (!object->alive)
            continue;
        alive++;
        assert_int_equal(refl_retain_count(object->door), object->retains);
        assert_int_equal(refl_is_queued_for_destruction(object->door), object->queued);
        check_reference(object->door->twin, object->twin);
        check_reference(refl_get_metadata(object->door, "friend", NULL).ref.ptr, object->friend);
    }
    for (const model_link *link = m.links; link < m.links + m.link_count; link++) {
        assert_true(link->releases <= !link->connected);
        if (lives(link->sender))
            assert_int_equal(refl_is_connected(m.objects[link->sender].door, link->connection),
                             link->connected);
    }
    assert_int_equal(refl_world_count(world, NULL), alive);
    assert_int_equal(refl_world_pending(world), m.job_count - m.first_job);
    assert_true(m.heard == m.expected);
}

static void play(uint64_t seed, bool with_failures)
{
    memset(&m, 0, sizeof m);
    m.random = seed;
    world = refl_world_new();
    for (int i = 0; i < STEPS; i++) {
        if (with_failures && below(4) == 0)
            fail_allocation(1 + (size_t)below(3), below(2));
        step();
        allocations_recover();
        compare();
    }
    assert_true(m.heard != 0);
    fail_allocation(1, true);
    assert_ok(refl_world_free(world));
    allocations_recover();
    for (int i = 0; i < m.link_count; i++)
        assert_int_equal(m.links[i].releases, 1);
}

static void agrees_with_the_model(REFL_UNUSED void **state)
{
    play(0, false);
    const size_t blocks = live_blocks();
    for (uint64_t seed = 1; seed <= 40; seed++) {
        play(seed, seed % 4 != 0);
        assert_int_equal(live_blocks(), blocks);
    }
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
