// Any side file is refused with a position, or gives attributes that are safe to write out as C.
#include "fuzz/fuzz.h"
#include "gen/side_file.h"

#include <string.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

/// It is one line of UTF-8 without trigraphs, and reads back as one attribute: itself.
static void check_attribute(const gen_attribute *attribute)
{
    const char *text = attribute->text;
    require(!strpbrk(text, "\r\n") && !strstr(text, "?\?"));
    require(gen_valid_utf8(text, strlen(text)) == strlen(text));
    require(strlen(gen_attribute_argument(attribute)) < strlen(text));
    gen_scanner in = {.at = text};
    gen_list again = {0};
    require(gen_read_attributes(&in, &again) && again.count == 1 && *in.at == '\0');
    require(gen_equal(((const gen_attribute *)again.items[0])->text, text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1); // not from the arena, so that a read past it is seen
    require(text != NULL);
    memcpy(text, data, size);
    gen_list rules = {0};
    gen_place place = {0};
    if (gen_parse_side_file("side", text, size, &rules, &place))
        require(place.line >= 1 && place.column >= 1 && place.line + place.column <= size + 2);
    for (size_t i = 0; i < rules.count; i++) {
        const gen_rule *rule = rules.items[i];
        require(*rule->owner && rule->attributes.count > 0);
        for (size_t j = 0; j < rule->attributes.count; j++)
            check_attribute(rule->attributes.items[j]);
    }
    free(text);
    gen_free_all();
    return 0;
}
