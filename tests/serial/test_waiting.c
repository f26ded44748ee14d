// What waits for the end of a read, and what a merge keeps: results, and the places of errors.
#include "serial/formats.h"

#include <time.h>

struct Knob;
struct Port;
static int get_level(const struct Knob *knob);
static bool set_level(struct Knob *knob, int level);
static const char *get_label(const struct Knob *knob);
static bool set_label(struct Knob *knob, const char *label);
static bool port_loaded(struct Port *port);
static refl_status encode_time(const struct timespec *time, refl_value *form);
static refl_status decode_time(struct timespec *time, const refl_value *form);

// clang-format off
REFL_STRUCT(Knob,
    REFL_ACCESSOR(int, level, get_level, set_level, REFL_KEY("dB"), REFL_DEFAULT(3));
    REFL_ACCESSOR(const char *, label, get_label, set_label, REFL_DEFAULT("none"));
    int stored;
    char text[8];
);
REFL_VECTOR(Knobs, Knob);
REFL_STRUCT(Port,
    REFL_TYPE(REFL_ON_LOAD(port_loaded));
    REFL_PROPERTY(int, number);
    REFL_PROPERTY(struct Port *, peer);
    REFL_PROPERTY(struct timespec, idle, REFL_CODEC(encode_time, decode_time));
    int sum;
);
REFL_MAP(Ports, char *, Port);
REFL_VECTOR(PortList, Port);
REFL_STRUCT(Rack,
    REFL_PROPERTY(Knob, main, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Knobs, knobs, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(Ports, ports, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(PortList, list, REFL_OMIT_DEFAULT);
    REFL_PROPERTY(refl_value, any);
);
// clang-format on

static int get_level(const Knob *knob)
{
    return knob->stored;
}

static bool set_level(Knob *knob, int level)
{
    knob->stored = level < 12 ? level : knob->stored;
    return level < 12;
}

static const char *get_label(const Knob *knob)
{
    return knob->text;
}

static bool set_label(Knob *knob, const char *label)
{
    if (!label || strlen(label) >= sizeof knob->text)
        return false;
    memcpy(knob->text, label, strlen(label) + 1);
    return true;
}

static bool port_loaded(Port *port)
{
    port->sum = port->number + (port->peer ? port->peer->number : 0);
    return port->sum != 13;
}

static refl_status encode_time(const struct timespec *time, refl_value *form)
{
    return refl_value_set(form, (long long)time->tv_sec);
}

static refl_status decode_time(struct timespec *time, const refl_value *form)
{
    int seconds = 0;
    const refl_status status = refl_value_get(form, &seconds);
    time->tv_sec = seconds;
    return status;
}

static void a_late_failure_has_its_place(void **state)
{
    (void)state;
    static const struct {
        const char *text, *place, *message;
        refl_status code;
    } cases[] = {
        {"{'main':{'dB':12}}", "1:15:", "main.dB: a hook", REFL_ERROR_REJECTED},
        {"{'knobs':[{},{'dB':12}]}", "1:20:", "knobs[1].dB: a hook", REFL_ERROR_REJECTED},
        {"{'knobs':[{'label':null}]}", "1:20:", "knobs[0].label: a hook", REFL_ERROR_REJECTED},
        {"{'list':[{},{'peer':'/list/2'}]}", "1:21:", "list[1].peer: the ref",
         REFL_ERROR_NOT_FOUND},
        {"{'ports':{'a':{'number':6,'peer':'/list/0'}},'list':[{'number':7}]}",
         "1:15:", "ports[\"a\"]: a hook", REFL_ERROR_REJECTED},
        {"{'any':[{'$type':'Port','$value':{'peer':'/x'}}]}", "1:42:", "any[0].peer: the ref",
         REFL_ERROR_NOT_FOUND},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Rack rack = {0};
        assert_refuses(Rack, cases[i].text, cases[i].code, cases[i].message);
        assert_fails(read_json(refl_ref_of(Rack, &rack), cases[i].text), cases[i].code,
                     cases[i].place);
    }
}

static void a_mistake_found_by_looking_ahead_has_its_path(void **state)
{
    (void)state;
    Rack rack = {0};
    assert_fails(
        read_json(refl_ref_of(Rack, &rack), "{'list':[{},{'peer':null,'n\\u0075mber':True}]}"),
        REFL_ERROR_SYNTAX, "1:40: list[1].number: JSON writes true");
}

static void an_editors_schema_key_is_skipped(void **state)
{
    (void)state;
    Rack rack = {0};
    const refl_ref ref = refl_ref_of(Rack, &rack);
    const char *text = "{'$schema':'rack.json','main':{'dB':4}}";
    assert_fails(read_with(ref, text, (refl_read_options){.strict = true}), REFL_ERROR_NOT_FOUND,
                 "$schema");
    assert_fails(read_json(ref, "{'main':{'$schema':''}}"), REFL_ERROR_NOT_FOUND, "main.$schema");
    assert_ok(read_json(ref, text));
    assert_int_equal(rack.main.stored, 4);
}

static void a_long_agenda_is_done_in_full(void **state)
{
    (void)state;
    enum {
        COUNT = 700
    };
    refl_buffer text = {0}, key = {0};
    Rack rack = {0};
    repeat(&key, "k", 1500);
    repeat(&text, "{'ports':{'", 1);
    repeat(&text, key.data, 1);
    repeat(&text, "':{'number':20}},'knobs':[", 1);
    repeat(&text, "{'label':'a','dB':-5},{},", COUNT);
    repeat(&text, "],'list':[", 1);
    repeat(&text, "{'number':1,'peer':'/list/0'},", COUNT);
    repeat(&text, "{'peer':'/ports/", 1);
    repeat(&text, key.data, 1);
    repeat(&text, "'}]}", 1);
    assert_ok(refl_json_read(refl_ref_of(Rack, &rack), text.data, text.size, NULL));
    for (route way = BY_JSON; way < ROUTE_COUNT; way++) {
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(rack.knobs.items[2 * i].stored == -5 && rack.list.items[i].sum == 2);
            assert_string_equal(rack.knobs.items[2 * i + 1].text, "none");
        }
        assert_ok(
            send(way, refl_ref_of(Rack, &rack), refl_ref_of(Rack, &rack), (refl_read_options){0}));
        assert_int_equal(rack.list.items[COUNT].sum, 20);
    }
    refl_fini(refl_ref_of(Rack, &rack));
    refl_buffer_free(&text);
    refl_buffer_free(&key);
}

#define RACK(number)                                                                              \
    "{'main':{'dB':1,'label':'m'},'knobs':[{'dB':2,'label':'k'}],'ports':{'a':{'number':" #number \
    ",'peer':'/list/0','idle':5},'b':{'number':2,'idle':6}},'list':[{'number':4,'idle':7}]}"

static void fill_rack(void *rack)
{
    *(Rack *)rack = (Rack){0};
    assert_ok(read_json(refl_ref_of(Rack, (Rack *)rack), RACK(1)));
}

static refl_status merge_into_rack(void *rack)
{
    return read_with(refl_ref_of(Rack, (Rack *)rack), "{'ports':{'a':{'number':3}}}",
                     (refl_read_options){.merge = true});
}

static refl_status reload_rack(void *rack)
{
    return read_json(refl_ref_of(Rack, (Rack *)rack), RACK(3));
}

static void check_rack(void *state, bool succeeded)
{
    Rack *rack = state;
    assert_json(refl_ref_of(Rack, rack), succeeded ? RACK(3) : RACK(1));
    assert_int_equal(rack->list.items[0].sum, 4);
    assert_int_equal(refl_map_find(Ports, &rack->ports, "a")->sum, succeeded ? 7 : 5);
    assert_int_equal(refl_map_find(Ports, &rack->ports, "b")->sum, 2);
    refl_fini(refl_ref_of(Rack, rack));
}

static void what_a_merge_keeps_is_whole(void **state)
{
    (void)state;
    Rack rack;
    assert_true(run_sweep((sweep){fill_rack, merge_into_rack, check_rack, NULL, &rack}) > 0);
    assert_true(run_sweep((sweep){fill_rack, reload_rack, check_rack, NULL, &rack}) > 0);
}

int main(void)
{
    use_test_allocator();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_failure_has_its_place),
        cmocka_unit_test(a_mistake_found_by_looking_ahead_has_its_path),
        cmocka_unit_test(an_editors_schema_key_is_skipped),
        cmocka_unit_test(a_long_agenda_is_done_in_full),
        cmocka_unit_test(what_a_merge_keeps_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
