// The grammar of side files.
#include "gen/side_file.h"
#include "support/testing.h"

#include <string.h>

/// Each rule as `owner.member=attribute|attribute;`, or `line:column problem`.
static const char *parse(const char *text, size_t size)
{
    gen_list rules = {0};
    gen_place place;
    const char *problem = gen_parse_side_file("side", text, size, &rules, &place);
    if (problem)
        return gen_format("%u:%u %s", place.line, place.column, problem);
    const char *result = "";
    for (size_t i = 0; i < rules.count; i++) {
        const gen_rule *rule = rules.items[i];
        result = gen_format("%s%s.%s", result, rule->owner, rule->member ? rule->member : "");
        for (size_t j = 0; j < rule->attributes.count; j++)
            result = gen_format("%s%c%s", result, j == 0 ? '=' : '|',
                                ((const gen_attribute *)rule->attributes.items[j])->text);
        result = gen_format("%s;", result);
    }
    return result;
}

#define assert_parses(text, expected) assert_string_equal(parse(text, sizeof(text) - 1), expected)
#define assert_refused(text, start) \
    assert_true(gen_starts_with(parse(text, sizeof(text) - 1), start))

static void entries_are_read(void **state)
{
    (void)state;
    assert_parses("", "");
    assert_parses("A.b: X, Y(1, (2))\nstruct C*: Z", "A.b=X|Y(1, (2));struct C*.=Z;");
    assert_parses("A: X,\n  Y(1, # one\n 2) // two\n/* B: Z */", "A.=X|Y(1, 2);");
    assert_parses("A:\n  X", "A.=X;");
    assert_parses("A: X(\"#,)\\\"\", ')')", "A.=X(\"#,)\\\"\", ')');");
    assert_parses("A: X(\"?\?/\")", "A.=X(\"?\\?/\");");
}

static void files_may_be_saved_in_any_usual_way(void **state)
{
    (void)state;
    assert_parses("\xEF\xBB\xBF"
                  "A.b: X\r\n\r\nC: Y\r\n",
                  "A.b=X;C.=Y;");
    assert_parses("A.b: X\rC: Y\r", "A.b=X;C.=Y;");
    assert_parses("\tA . b\xC2\xA0:X (1)  \n", "A.b=X(1);");
}

static void mistakes_have_a_position(void **state)
{
    (void)state;
    assert_refused("A: X\nA.b X", "2:5 expected a colon");
    assert_refused("A.: X", "1:3 expected a name");
    assert_refused("A:", "1:1 this entry has no attributes");
    assert_refused("A: X Y", "1:6 expected a comma");
    assert_refused("A: X,, Y", "1:6 expected an attribute");
    assert_refused("A: X(1\r\nB: Y(2)", "1:5 this parenthesis is not closed");
    assert_refused("A: X(\"a)\n", "1:6 this quote is not closed");
    assert_refused("A: X(1); int y", "1:8 expected a comma");
    assert_refused("A: X(1; 2)", "1:7 an attribute cannot hold");
    assert_refused("A: X(\xE2\x80\x9C"
                   "a)",
                   "1:6 this character is not ASCII");
    assert_refused("/* A: X", "1:1 this comment does not end");
    assert_refused("A: X\n# \xE9", "2:3 this is not UTF-8");
    assert_refused("A\0:\0", "1:2 this is not UTF-8");
}

static void a_parenthesis_may_be_left_open_before_much_text(void **state)
{
    (void)state;
    static char text[1 << 20] = "A: X(";
    memset(text + strlen(text), 'x', sizeof text - 1 - strlen(text));
    assert_refused(text, "1:5 this parenthesis is not closed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_are_read),
        cmocka_unit_test(files_may_be_saved_in_any_usual_way),
        cmocka_unit_test(mistakes_have_a_position),
        cmocka_unit_test(a_parenthesis_may_be_left_open_before_much_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
