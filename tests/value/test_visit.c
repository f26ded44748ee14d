/// refl_visit.
#include "support/sample.h"
#include "support/testing.h"

#include <stdio.h>

REFL_STRUCT(Trip,
    REFL_PROPERTY(Vec2, start);
    REFL_PROPERTY(Route, route);
    REFL_PROPERTY(Names, names);
    REFL_PROPERTY(Trip *, next, REFL_OWNED);
);

/// Notes each event, and answers `action` when it is at `path`.
typedef struct diary {
    const char *path;
    refl_visit_action action;
    char text[512];
} diary;

static refl_visit_action note(void *user, const refl_visited *at)
{
    diary *d = user;
    const size_t used = strlen(d->text);
    const char marks[] = {
        [REFL_VISIT_VALUE] = '=', [REFL_VISIT_ENTER] = '<', [REFL_VISIT_LEAVE] = '>'};
    snprintf(d->text + used, sizeof d->text - used, "%c%s ", marks[at->event], at->path);
    return d->path && strcmp(at->path, d->path) == 0 ? d->action : REFL_VISIT_CONTINUE;
}

static refl_status take_trip(const char *path, refl_visit_action action, const char *expected)
{
    Trip trip = {0};
    const refl_ref ref = refl_ref_of(Trip, &trip);
    diary d = {path, action, ""};
    assert_ok(refl_set_text(ref, "", "{route: [{}], names: {-7: x}}"));
    const refl_status status = refl_visit(ref, note, &d);
    assert_string_equal(d.text, expected);
    assert_ok(refl_fini(ref));
    return status;
}

static void events_come_in_order(void **state)
{
    (void)state;
    assert_ok(take_trip(NULL, REFL_VISIT_CONTINUE,
                        "< <start =start.x =start.y >start <route <route[0] =route[0].x "
                        "=route[0].y >route[0] >route <names =names[-7] >names =next > "));
}

static void skipping_stopping_and_failing(void **state)
{
    (void)state;
    assert_ok(
        take_trip("route", REFL_VISIT_SKIP,
                  "< <start =start.x =start.y >start <route <names =names[-7] >names =next > "));
    assert_ok(take_trip("", REFL_VISIT_SKIP, "< "));
    assert_ok(take_trip("start.x", REFL_VISIT_STOP, "< <start =start.x "));
    assert_fails(take_trip("route[0]", REFL_VISIT_FAIL,
                           "< <start =start.x =start.y >start <route <route[0] "),
                 REFL_ERROR_REJECTED, "Trip.route[0]: the visitor refused");
}

typedef struct census {
    refl_ref root;
    size_t parts[8]; // seen so far at each depth
    size_t values, temporaries;
} census;

static refl_visit_action check_against_paths(void *user, const refl_visited *at)
{
    census *c = user;
    if (at->event == REFL_VISIT_LEAVE) {
        assert_int_equal(c->parts[at->depth + 1], at->length);
        return REFL_VISIT_CONTINUE;
    }
    assert_int_equal(at->index, c->parts[at->depth]++);
    c->parts[at->depth + 1] = 0;
    c->values += at->event == REFL_VISIT_VALUE;
    c->temporaries += at->temporary;
    if (at->parent) {
        assert_int_equal(at->depth, at->parent->depth + 1);
        assert_ptr_equal(at->parent->path, at->path);
        assert_int_equal(at->property != NULL, at->parent->ref.type->kind == REFL_KIND_STRUCT);
    }
    if (at->temporary)
        return REFL_VISIT_CONTINUE;
    const refl_ref by_path = refl_at(c->root, at->path);
    assert_ptr_equal(by_path.type, at->declared);
    assert_ptr_equal(at->ref.type == at->declared ? by_path.ptr : refl_value_view(by_path).ref.ptr,
                     at->ref.ptr);
    if (at->parent)
        assert_ptr_equal(refl_at(at->parent->ref, refl_steps(&at->key, 1)).ptr, by_path.ptr);
    return REFL_VISIT_CONTINUE;
}

static void paths_and_keys_lead_to_what_is_visited(void **state)
{
    (void)state;
    census c = {.root = refl_new(refl_typeof(Sample))};
    assert_ok(refl_set_text(c.root, "", SAMPLE_TEXT));
    assert_ok(refl_set(c.root, "target", refl_at(c.root, "position")));
    assert_ok(refl_visit(c.root, check_against_paths, &c));
    assert_int_equal(c.temporaries, 4); // a bit-field and a getter, also in the child
    assert_int_equal(c.values, 73);
    assert_ok(refl_delete(c.root));
}

static refl_visit_action refuse_negatives(void *user, const refl_visited *at)
{
    (void)user;
    if (at->ref.type != refl_typeof(int) || *(int *)at->ref.ptr >= 0)
        return REFL_VISIT_CONTINUE;
    refl_fail(REFL_ERROR_RANGE, "%d is negative", *(int *)at->ref.ptr);
    return REFL_VISIT_FAIL;
}

static void an_error_gets_its_path(void **state)
{
    (void)state;
    const refl_ref sample = refl_new(refl_typeof(Sample));
    assert_ok(refl_set_text(sample, "child", "{bits: -3}"));
    assert_fails(refl_visit(sample, refuse_negatives, NULL), REFL_ERROR_RANGE,
                 "Sample.child.bits: -3 is negative");
    assert_fails(refl_visit(sample, NULL, NULL), REFL_ERROR_ARGUMENT, "the visitor is NULL");
    assert_ok(refl_delete(sample));
}

REFL_STRUCT(Link, REFL_PROPERTY(Link *, next, REFL_OWNED););

static refl_visit_action measure_depth(void *user, const refl_visited *at)
{
    size_t *deepest = user;
    *deepest = at->depth > *deepest ? at->depth : *deepest;
    return REFL_VISIT_CONTINUE;
}

static void depth_has_a_limit(void **state)
{
    (void)state;
    static Link chain[REFL_MAX_VISIT_DEPTH + 1];
    size_t deepest = 0;
    for (size_t i = 0; i < REFL_MAX_VISIT_DEPTH; i++)
        chain[i].next = &chain[i + 1];
    assert_ok(refl_visit(refl_ref_of(Link, &chain[1]), measure_depth, &deepest));
    assert_int_equal(deepest, REFL_MAX_VISIT_DEPTH);
    assert_fails(refl_visit(refl_ref_of(Link, chain), measure_depth, &deepest), REFL_ERROR_LIMIT,
                 "more than 512 deep");
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_in_order),
        cmocka_unit_test(skipping_stopping_and_failing),
        cmocka_unit_test(paths_and_keys_lead_to_what_is_visited),
        cmocka_unit_test(an_error_gets_its_path),
        cmocka_unit_test(depth_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
