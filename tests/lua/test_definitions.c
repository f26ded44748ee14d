// The definitions file for the Lua language server. With an argument, it is also saved there.
#include "harness.h"

#include <stdio.h>

static const char *save_as;

REFL_STRUCT(table,
    REFL_TYPE(REFL_DOC("One\r@class Evil\n@field x\n]] os.exit() <b>*"));
    REFL_PROPERTY(int, end, REFL_DOC("| \"injected\""));
    REFL_PROPERTY(int, private);
);

static REFL_FUNCTION(int, repeat, REFL_PARAM(table, until))
{
    return until.end;
}

static REFL_FUNCTION(int, unlisted, REFL_HIDDEN)
{
    return 0;
}

static void assert_has(const refl_buffer *text, const char *part)
{
    if (!strstr(text->data, part))
        fail_msg("it lacks: %s", part);
}

TEST(types_and_functions_are_described)
{
    static const char *const parts[] = {
        "--- The player\n---@class Hero\n---@field position Vec3\n---@field health number\n",
        "---@field serial integer # Read-only\n",
        "---@field grid ((integer)[])[]\n---@field bag (Item)[]|refl.Sequence\n",
        "---@field chest table<string, Item>\n",
        "---@field pet (Item)|nil\n",
        "---@alias Team \"RED\"|\"BLUE\"|integer\n",
        "--- The visitors\n---@field BLUE integer\n",
        "---@class Door: Entity\n---@field open boolean\n---@field key refl_object|nil\n",
        "---@field heal fun(self: Hero, amount?: number): number\n",
        "---@field divide fun(a: integer, b: integer): integer, integer, Team\n",
        "---@field spell fun(size: integer): string, (integer)[]|refl.Sequence\n",
        "---@field plus fun(self: Vec3, other: Vec3|table): Vec3\n",
        "---@field stack fun(count: integer): Item\n",
        "---@field UP Vec3\n",
        "signal: \"hurt\", listener: fun(by: integer, team: Team), ",
        "---@field Hero refl.types.Hero\n",
    };
    refl_buffer text = {0};
    assert_ok(refl_lua_definitions(&text));
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_has(&text, parts[i]);
    assert_true(!strstr(text.data, "secret") && !strstr(text.data, "unlisted"));
    lua_pushlstring(L, text.data, text.size);
    lua_setglobal(L, "text");
    run("for name in pairs(refl) do\n"
        "    assert(text:find('@field ' .. name .. ' ') or text:find('refl.' .. name .. '%('), "
        "name)\n"
        "end");
    FILE *file = save_as ? fopen(save_as, "wb") : NULL;
    assert_true(!save_as || (fwrite(text.data, 1, text.size, file) == text.size && !fclose(file)));
    refl_buffer_free(&text);
}

static refl_status refuse(REFL_UNUSED void *user, REFL_UNUSED void *self,
                          REFL_UNUSED void *arguments, REFL_UNUSED void *result)
{
    return REFL_ERROR_REJECTED;
}

TEST(users_text_stays_text)
{
    refl_buffer text = {0};
    assert_non_null(refl_add_function(
        &(refl_function_options){.name = "gr\xC3\xB6\xC3\x9F$", .thunk = refuse}));
    assert_ok(refl_lua_definitions(&text));
    assert_has(&text, "--- One \\@class Evil\n--- \\@field x\n--- \\]\\] os.exit() \\<b\\>\\*\n"
                      "---@class table_\n--- \\| \"injected\"\n---@field [\"end\"] integer\n"
                      "---@field [\"private\"] integer\n");
    assert_has(&text, "---@field [\"repeat\"] fun(until_: table_|table): integer\n");
    assert_has(&text, "---@field [\"gr\\195\\182\\195\\159\\036\"] fun()\n");
    lua_pushlstring(L, text.data, text.size);
    lua_setglobal(L, "text");
    run("local defined = {}\n"
        "assert(load(text, 'definitions', 't', defined))()\n"
        "assert(next(defined) == 'refl' and next(defined, 'refl') == nil)");
    refl_buffer_free(&text);
}

static refl_status write_definitions(void *state)
{
    return refl_lua_definitions(state);
}

static size_t whole_size;

static void check_definitions(void *state, bool succeeded)
{
    refl_buffer *text = state;
    whole_size = whole_size ? whole_size : text->size;
    assert_int_equal(text->size, succeeded ? whole_size : 0);
    refl_buffer_free(text);
}

TEST(a_failure_leaves_the_buffer_as_it_was)
{
    refl_buffer text = {0};
    assert_true(run_sweep((sweep){NULL, write_definitions, check_definitions, NULL, &text}) > 10);
    assert_fails(refl_lua_definitions(NULL), REFL_ERROR_ARGUMENT, "NULL");
}

int main(int count, char **arguments)
{
    use_test_allocator();
    save_as = count > 1 ? arguments[1] : NULL;
    const struct CMUnitTest tests[] = {
        IN_LUA(types_and_functions_are_described),
        IN_LUA(users_text_stays_text),
        cmocka_unit_test(a_failure_leaves_the_buffer_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
