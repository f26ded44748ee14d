#define _POSIX_C_SOURCE 200809L
#include "samples.h"

#include "refl/types.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ITEM_COUNT = 10000,
    ARTICLE_COUNT = 2000,
};

#define ONE_OF(array) (array)[below(sizeof(array) / sizeof *(array))]

static void require(bool good)
{
    if (!good) {
        fprintf(stderr, "bench: cannot make a sample: %s\n", refl_last_error()->message);
        exit(EXIT_FAILURE);
    }
}

static unsigned below(size_t limit)
{
    return random_bits() % (unsigned)limit;
}

static refl_string text_from(void (*print)(FILE *out), size_t count)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    require(out);
    random_restart();
    for (size_t i = 0; i < count; i++) {
        fputs(count == 1 ? "" : i ? "," : "[", out);
        print(out);
    }
    fputs(count == 1 ? "" : "]", out);
    require(fclose(out) == 0);
    return (refl_string){text, size};
}

static refl_string text_of_file(const char *name)
{
    char path[4096];
    char *text = NULL;
    size_t capacity = 0;
    snprintf(path, sizeof path, "%s/json-documents/%s", REFL_TEST_DATA, name);
    FILE *in = fopen(path, "rb");
    const ssize_t size = in ? getdelim(&text, &capacity, '\0', in) : 0;
    require(!in || (size > 0 && fclose(in) == 0));
    return (refl_string){text, (size_t)size};
}

/// One word in sixteen has an escape or is beyond ASCII.
static void print_words(FILE *out, size_t count)
{
    static const char *const usual[] = {"the", "harbour",        "of",   "council",
                                        "a",   "announced",      "in",   "yesterday",
                                        "and", "infrastructure", "that", "budget"};
    static const char *const rare[] = {"\\\"quoted\\\"", "end.\\n\\nNext", "caf\xC3\xA9",
                                       "\xE6\x9D\xB1\xE4\xBA\xAC", "\xE2\x80\x94"};
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? " " : "", below(16) ? ONE_OF(usual) : ONE_OF(rare));
}

static void print_strings(FILE *out)
{
    fputs("{\"title\":\"", out);
    print_words(out, 3 + below(8));
    fputs("\",\"author\":\"", out);
    print_words(out, 2);
    fprintf(out, "\",\"url\":\"https://example.com/news/local/%u.html\",\"body\":\"",
            random_bits());
    print_words(out, 20 + below(200));
    fputs("\"}", out);
}

static void print_message(FILE *out)
{
    fputs("{\"sequence\":48213,\"method\":\"unit.move\",\"sent_at\":1718029384512,"
          "\"x\":102.375,\"y\":-48.61,\"urgent\":false}",
          out);
}

static void print_enums(FILE *out)
{
    static const char *const names[] = ELEMENT_NAMES;
    fprintf(out, "{\"school\":\"%s\"", ONE_OF(names));
    fprintf(out, ",\"strong_against\":\"%s\"", ONE_OF(names));
    fprintf(out, ",\"weak_against\":\"%s\"}", ONE_OF(names));
}

static void print_nested(FILE *out)
{
    for (unsigned i = 0, count = 3 + below(4); i < count; i++)
        fprintf(out, "%c%u", i ? ',' : '[', below(50000));
    fputc(']', out);
}

static void print_maps(FILE *out)
{
    static const char *const goods[] = {"rope", "lantern", "healing_potion", "iron_sword"};
    for (unsigned i = 0, count = 5 + below(60); i < count; i++) {
        fprintf(out, "%c\"%s_%u\":", i ? ',' : '{', ONE_OF(goods), i);
        fprintf(out, "%u", below(1000));
    }
    fputc('}', out);
}

static void print_optional(FILE *out)
{
    fprintf(out, "{\"id\":%u", below(1000000));
    if (below(2))
        fprintf(out, ",\"nickname\":\"player_%u\"", below(10000));
    if (below(2))
        fprintf(out, ",\"rating\":%.2f", below(300000) / 100.0);
    if (below(2))
        fprintf(out, ",\"gold\":%u", 1 + below(5000));
    if (below(2))
        fprintf(out, ",\"lives\":%u", below(3));
    fputs(below(8) ? "}" : ",\"banned\":true}", out);
}

static void print_ranges(FILE *out)
{
    fprintf(out, "{\"percent\":%u", below(101));
    fprintf(out, ",\"port\":%u", 1 + below(65535));
    fprintf(out, ",\"latitude\":%.5f}", below(18000000) / 1e5 - 90);
}

static void print_long_keys(FILE *out)
{
    fprintf(out, "{\"maximum_concurrent_connections_per_upstream_host\":%u", below(1000));
    fprintf(out, ",\"idle_connection_timeout_in_milliseconds\":%u", below(100000));
    fprintf(out, ",\"retry_on_connection_failure\":%s}", below(2) ? "true" : "false");
}

static const Sample *make(Sample *sample, const refl_type *type, refl_string text)
{
    if (!text.text) {
        bench_skip();
        return NULL;
    }
    *sample = (Sample){text.text, text.length, refl_new(type)};
    require(refl_json_read(sample->value, text.text, text.length,
                           &(refl_read_options){.ignore_unknown = text.text == workload.json}) ==
            REFL_OK);
    return sample;
}

#define DEFINE_SAMPLE(id, Type, text)                                          \
    const Sample *sample_##id(void)                                            \
    {                                                                          \
        static Sample sample;                                                  \
        return sample.json ? &sample : make(&sample, refl_typeof(Type), text); \
    }

DEFINE_SAMPLE(strings, Articles, text_from(print_strings, ARTICLE_COUNT))
DEFINE_SAMPLE(twitter, Twitter, text_of_file("twitter.json"))
DEFINE_SAMPLE(citm, CitmCatalog, text_of_file("citm_catalog.json"))
DEFINE_SAMPLE(canada, Canada, text_of_file("canada.json"))
DEFINE_SAMPLE(enums, Spells, text_from(print_enums, ITEM_COUNT))
DEFINE_SAMPLE(nested, Faces, text_from(print_nested, ITEM_COUNT))
DEFINE_SAMPLE(maps, Shops, text_from(print_maps, ITEM_COUNT / 20))
DEFINE_SAMPLE(optional, Updates, text_from(print_optional, ITEM_COUNT))
DEFINE_SAMPLE(ranges, Readings, text_from(print_ranges, ITEM_COUNT))
DEFINE_SAMPLE(long_keys, Policies, text_from(print_long_keys, ITEM_COUNT))
DEFINE_SAMPLE(message, Message, text_from(print_message, 1))
DEFINE_SAMPLE(skipped, Roster, ((refl_string){workload.json, workload.json_size}))

bool sample_matches(const Sample *sample, void *made)
{
    const refl_ref ref = {sample->value.type, made};
    const bool same = refl_equal(ref, sample->value);
    refl_fini(ref);
    return same;
}

bool json_holds(const char *json, size_t size, refl_ref value)
{
    const refl_ref copy = refl_new(value.type);
    const bool same = refl_json_read(copy, json, size, NULL) == REFL_OK && refl_equal(copy, value);
    refl_delete(copy);
    return same;
}

/* ---- The scene ---- */

refl_string scene_indented(void)
{
    static refl_buffer text;
    if (!text.data)
        require(refl_json_write(refl_ref_of(Scene, &workload.scene), &text,
                                &(refl_write_options){.indent = 2}) == REFL_OK);
    return (refl_string){text.data, text.size};
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/// Prints the object at `at`, whose strings hold no punctuation, and returns its end.
static const char *print_reordered(FILE *out, const char *at, bool sorted)
{
    const char *members[ACTOR_MEMBER_COUNT];
    size_t count = 0;
    for (int depth = 0; count == 0 || depth > 0; at++) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 1 && (*at == '{' || *at == ',')) {
            const size_t place = below(count + 1);
            members[count] = at + 1;
            members[count++] = members[place];
            members[place] = at + 1;
        }
    }
    if (sorted)
        qsort(members, count, sizeof *members, by_text);
    for (size_t i = 0; i < count; i++) {
        const size_t length = strcspn(members[i], ",{}");
        fprintf(out, "%c%.*s", i ? ',' : '{', (int)length, members[i]);
        if (members[i][length] == '{')
            print_reordered(out, members[i] + length, sorted);
    }
    fputc('}', out);
    return at;
}

static void print_scene(FILE *out, bool sorted)
{
    const char *at = strchr(workload.json, '[');
    for (fputs("{\"actors\":", out); *at != ']'; at = print_reordered(out, at + 1, sorted))
        fputc(*at, out);
    fputs(at, out);
}

static void print_shuffled(FILE *out)
{
    print_scene(out, false);
}

static void print_sorted(FILE *out)
{
    print_scene(out, true);
}

refl_string scene_shuffled(void)
{
    static refl_string text;
    return text.text ? text : (text = text_from(print_shuffled, 1));
}

refl_string scene_sorted(void)
{
    static refl_string text;
    return text.text ? text : (text = text_from(print_sorted, 1));
}
