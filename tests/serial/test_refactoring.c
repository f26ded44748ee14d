// Old files load after their types have changed.
#include "serial/formats.h"

#include <stdio.h>

REFL_ENUM(OldClass, REFL_CONSTANT(OLD_MAGE, REFL_KEY("mage")), REFL_CONSTANT(THIEF));
REFL_VECTOR(OldScores, uint8_t);
REFL_STRUCT(OldHero,
    REFL_PROPERTY(char[8], name);
    REFL_PROPERTY(int8_t, hp);
    REFL_PROPERTY(float, speed);
    REFL_PROPERTY(OldClass, class);
    REFL_PROPERTY(OldScores, scores);
    REFL_PROPERTY(short[2], place);
    REFL_PROPERTY(uint8_t[2], mana);
);

REFL_ENUM(Class,
    REFL_CONSTANT(KNIGHT),
    REFL_CONSTANT(ROGUE, REFL_FORMERLY("THIEF"), REFL_FORMERLY("BURGLAR")),
    REFL_CONSTANT(MAGE, REFL_KEY("mage"))
);
REFL_VECTOR(Scores, int64_t);
REFL_STRUCT(Living, REFL_TYPE(REFL_RETIRED("mana"));
    REFL_PROPERTY(double, health, REFL_FORMERLY("hp"), REFL_FORMERLY("life"));
);
REFL_STRUCT(Hero,
    REFL_BASE(Living, living);
    REFL_PROPERTY(int, level, REFL_DEFAULT(1));
    REFL_PROPERTY(int[3], place);
    REFL_PROPERTY(Scores, scores);
    REFL_PROPERTY(Class, class);
    REFL_PROPERTY(double, speed);
    REFL_PROPERTY(char *, name, REFL_OWNED);
);

static void members_are_added_moved_widened_renamed_and_retired(void **state)
{
    (void)state;
    OldHero old = {"Ann", -5, 1.5F, THIEF, {(uint8_t[]){1, 255}, 2, 2}, {3, 4}, {9, 9}};
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        Hero hero = {0};
        assert_ok(send(way, refl_ref_of(OldHero, &old), refl_ref_of(Hero, &hero),
                       (refl_read_options){.strict = true}));
        assert_json(refl_ref_of(Hero, &hero),
                    "{'health':-5.0,'level':1,'place':[3,4,0],"
                    "'scores':[1,255],'class':'ROGUE','speed':1.5,'name':'Ann'}");
        refl_fini(refl_ref_of(Hero, &hero));
    }
    assert_reads(Class, "'BURGLAR'", "'ROGUE'");
    assert_reads(Class, "'mage'", "'mage'");
    assert_reads(Living, "{'life':2,'mana':{'a':[1,{}]}}", "{'health':2.0}");
    assert_refuses(Living, "{'health':1,'hp':2}", REFL_ERROR_SYNTAX,
                   "hp: repeated key: it is a former name of \"health\"");
    assert_refuses(Living, "{'hp':1,'health':2}", REFL_ERROR_SYNTAX, "health: repeated key");
}

REFL_MAP(Party, char *, Living);
REFL_VECTOR(Parties, Party);
REFL_STRUCT(World, REFL_PROPERTY(Parties, parties););

static void note(void *user, const char *path)
{
    assert_ok(refl_buffer_append(user, path, strlen(path)));
    assert_ok(refl_buffer_append(user, " ", 1));
}

static void the_caller_learns_what_was_skipped(void **state)
{
    (void)state;
    const char *text =
        "{'new':[1,{'a':'\\n'}],'parties':[{},{'ann':{'a\\u0067e':3,'mana':1,'hp':2}}]}";
    assert_refuses(World, text, REFL_ERROR_NOT_FOUND, "new: unknown key");
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        World world = {0};
        refl_buffer skipped = {0};
        const refl_ref ref = refl_ref_of(World, &world);
        assert_ok(read_by(
            way, ref, text,
            (refl_read_options){.ignore_unknown = true, .on_unknown = note, .user = &skipped}));
        assert_string_equal(skipped.data, "new parties[1][\"ann\"].age ");
        assert_json(ref, "{'parties':[{},{'ann':{'health':2.0}}]}");
        assert_ok(read_by(way, ref, "{'new':1}", (refl_read_options){.ignore_unknown = true}));
        assert_json(ref, "{'parties':[]}");
        refl_buffer_free(&skipped);
    }
    const refl_read_options lax = {.ignore_unknown = true};
    const refl_ref living = refl_ref_of(Living, &(Living){0});
    assert_fails(read_with(living, "{'new':[1 2]}", lax), REFL_ERROR_SYNTAX, "1:11: new: expected");
    assert_fails(read_with(living, "{'hp':1,'hp':2}", lax), REFL_ERROR_SYNTAX, "repeated key");
}

static size_t migrations;

/// Version 0 had whole `seconds`. Version 1 cannot be read any more.
static refl_status migrate_timer(refl_value *document, unsigned version)
{
    const refl_ref ref = refl_value_ref(document);
    int seconds = 0;
    migrations++;
    if (version == 1)
        return refl_fail(REFL_ERROR_REJECTED, "that was a preview");
    if (refl_get(ref, "seconds", &seconds) != REFL_OK)
        return REFL_OK;
    const refl_status status = refl_remove(ref, "seconds");
    return status == REFL_OK ? refl_set(ref, "ms", seconds * 1000) : status;
}

REFL_STRUCT(Timer,
    REFL_TYPE(REFL_VERSION(3, migrate_timer));
    REFL_PROPERTY(int, ms, REFL_RANGE(0, 60000));
    REFL_PROPERTY(struct Timer *, next, REFL_OWNED);
    REFL_PROPERTY(refl_value, extra);
);
REFL_STRUCT(Alarm, REFL_BASE(Timer, timer); REFL_PROPERTY(float, volume););
REFL_VECTOR(Timers, Timer);

static void versions(void **state)
{
    (void)state;
    migrations = 0;
    assert_reads(Timer, "{'ms':5,'$version':3}", "{'$version':3,'ms':5}");
    assert_int_equal(migrations, 0);
    assert_reads(Timer, "{'seconds':2}", "{'$version':3,'ms':2000}");
    assert_int_equal(migrations, ROUTE_COUNT);
    assert_reads(Timers, "[{'$version':2,'ms':1},{'seconds':1,'$version':0},{'$version':3}]",
                 "[{'$version':3,'ms':1},{'$version':3,'ms':1000},{'$version':3,'ms':0}]");
    assert_reads(Timer, "{'next':{'$version':3,'next':{'$version':0,'seconds':1}},'seconds':2}",
                 "{'$version':3,'ms':2000,'next':{'$version':3,'ms':0,'next':{'$version':3,"
                 "'ms':1000}}}");
    assert_reads(Alarm, "{'seconds':1,'volume':'NaN','extra':{'$type':'Class','$value':'THIEF'}}",
                 "{'$version':3,'ms':1000,'extra':{'$type':'Class','$value':'ROGUE'},"
                 "'volume':'NaN'}");
}

static void versions_that_cannot_be_read(void **state)
{
    (void)state;
    assert_refuses(Timer, "{'$version':4,'later':1}", REFL_ERROR_RANGE,
                   "this is version 4 of Timer, and the program knows only up to version 3");
    assert_refuses(Timers, "[{'$version':1}]", REFL_ERROR_REJECTED,
                   "[0]: cannot migrate Timer from version 1: that was a preview");
    assert_refuses(Timer, "{'$version':'3'}", REFL_ERROR_TYPE, "$version: ");
    assert_refuses(Timer, "{'$version':-1}", REFL_ERROR_RANGE, "$version: -1");
    assert_refuses(Timer, "{'seconds':61}", REFL_ERROR_RANGE, "ms: 61000 is outside");
    assert_refuses(Timer, "{'secs':1}", REFL_ERROR_NOT_FOUND, "secs: unknown key");
    assert_refuses(Timer, "[]", REFL_ERROR_TYPE, "expected an object, found an array");
    assert_refuses(Living, "{'$version':1}", REFL_ERROR_NOT_FOUND, "$version: unknown key");

    const refl_ref timers = refl_ref_of(Timers, &(Timers){0});
    assert_fails(read_json(timers, "[{'$version':3,'$version':3}]"), REFL_ERROR_SYNTAX, "repeated");
    assert_fails(read_json(timers, "[{'ms':1,'ms':2}]"), REFL_ERROR_SYNTAX, "repeated key");
    assert_fails(read_json(timers, "[{},\n {'next':{'ms':-1}}]"), REFL_ERROR_RANGE,
                 "2:2: [1].next.ms: -1 is outside");
}

static void a_migration_leaves_the_callers_document_alone(void **state)
{
    (void)state;
    const char *text = "{'seconds':1,'next':{'seconds':2,'next':{'seconds':3}}}";
    refl_value document = {0};
    Timer timer = {0};
    assert_ok(read_json(refl_value_ref(&document), text));
    assert_ok(refl_document_read(refl_ref_of(Timer, &timer), &document, NULL));
    assert_int_equal(timer.next->next->ms, 3000);
    assert_json(refl_value_ref(&document), text);
    refl_value_fini(&document);
    refl_fini(refl_ref_of(Timer, &timer));
}

static void nested_migrations_copy_nothing_twice(void **state)
{
    (void)state;
    enum {
        DEPTH = REFL_DEFAULT_MAX_DEPTH - 1
    };
    refl_buffer text = {0};
    Timer timer = {0};
    repeat(&text, "{'next':", DEPTH);
    repeat(&text, "{}", 1);
    repeat(&text, "}", DEPTH);
    const size_t before = allocation_count();
    assert_ok(refl_json_read(refl_ref_of(Timer, &timer), text.data, text.size, NULL));
    assert_in_range(allocation_count() - before, DEPTH, 10 * DEPTH);
    refl_fini(refl_ref_of(Timer, &timer));
    refl_buffer_free(&text);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_are_added_moved_widened_renamed_and_retired),
        cmocka_unit_test(the_caller_learns_what_was_skipped),
        cmocka_unit_test(versions),
        cmocka_unit_test(versions_that_cannot_be_read),
        cmocka_unit_test(a_migration_leaves_the_callers_document_alone),
        cmocka_unit_test(nested_migrations_copy_nothing_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
