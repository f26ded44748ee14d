#include "gen/side_file.h"

#include <string.h>

static const char *read_pattern(gen_scanner *in)
{
    const size_t length = strspn(in->at, GEN_WORD_CHARACTERS "*?[]!-");
    const char *pattern = gen_copy(in->at, length);
    if (length == 0)
        gen_refuse(in, in->place, "expected a name, as in Type.member: REFL_READONLY");
    else
        gen_advance(in, length);
    gen_skip_blanks(in, false);
    return pattern;
}

static bool accept(gen_scanner *in, char wanted)
{
    if (in->problem || *in->at != wanted)
        return false;
    gen_advance(in, 1);
    gen_skip_blanks(in, wanted == ':');
    return true;
}

static bool read_rule(gen_scanner *in, gen_rule *rule)
{
    rule->place = in->place;
    rule->owner = read_pattern(in);
    if (gen_is_among(rule->owner, "struct union enum"))
        rule->owner = gen_format("%s %s", rule->owner, read_pattern(in));
    if (accept(in, '.'))
        rule->member = read_pattern(in);
    if (!accept(in, ':'))
        return gen_refuse(in, in->place, "expected a colon, as in Type.member: REFL_READONLY");
    if (gen_read_attributes(in, &rule->attributes) && rule->attributes.count == 0)
        return gen_refuse(in, rule->place, "this entry has no attributes");
    return !in->problem;
}

const char *gen_parse_side_file(const char *path, const char *text, size_t size, gen_list *rules,
                                gen_place *place)
{
    const size_t readable = gen_valid_utf8(text, strlen(text));
    gen_scanner in = {.at = text, .place = {path, 1, 1}};
    if (readable < size) {
        gen_advance(&in, readable);
        gen_refuse(&in, in.place, "this is not UTF-8 text; save the file as UTF-8");
    } else if (gen_starts_with(text, "\xEF\xBB\xBF")) {
        in.at += 3;
    }
    for (gen_skip_blanks(&in, true); !in.problem && *in.at; gen_skip_blanks(&in, true)) {
        gen_rule *rule = GEN_NEW(gen_rule);
        if (read_rule(&in, rule))
            gen_push(rules, rule);
    }
    *place = in.place;
    return in.problem;
}
