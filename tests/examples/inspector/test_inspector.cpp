/// Edits made with real mouse and key events reach the structs.
#include "editor.hpp"
#include "user.hpp"
#include "workshop.h"

#include "support/testing.h"

static Window *window;

/// An instance with its defaults.
template <class T> struct Instance : T {
    explicit Instance(const refl_type *type) : T(), ref(refl_ref_from(type, static_cast<T *>(this)))
    {
        assert_ok(refl_init(ref));
    }
    ~Instance()
    {
        refl_fini(ref);
    }
    refl_ref ref; // NOLINT(misc-non-private-member-variables-in-classes): as those of T are
};

static Scene &filled(Scene &scene)
{
    assert_ok(scene_fill(&scene));
    return scene;
}

/// The example as it runs, with its first emitter selected.
struct Example {
    Instance<Scene> scene{refl_typeof(Scene)};
    Editor editor{filled(scene), "saved.json"};
    User user{*window, editor.panel(), [this] {
                  scene_advance(&scene, 0.001f);
                  editor.draw();
              }};
};

/// A panel on its own.
struct Shop {
    Instance<Workshop> shop{refl_typeof(Workshop)};
    refl_imgui::Panel panel{shop.ref};
    User user{*window, panel, [this] { panel.draw(); }};
};

static void assert_says(const refl_imgui::Panel &panel, const char *text)
{
    if (panel.message().find(text) == std::string::npos)
        fail_msg("the message is \"%s\"", panel.message().c_str());
}

static void edits_the_scene_and_saves_it(void ** /*state*/)
{
    Example example;
    auto &[scene, editor, user] = example;
    const Emitter &fountain = scene.emitters.items[0];
    user.click("emitters[0].enabled value");
    user.enter("emitters[0].name value", "100%s ###1");
    user.enter("emitters[0].position.y value", "2.5");
    user.click("emitters[0].forces FORCE_WIND");
    user.click("emitters[0].shape.form value");
    user.click("emitters[0].shape.form FORM_BOX");
    assert_false(fountain.enabled);
    assert_string_equal(fountain.name, "100%s ###1");
    assert_true(fountain.position.y == 2.5f && fountain.forces == FORCE_GRAVITY);
    assert_true(fountain.shape.form == FORM_BOX && fountain.shape.size.x == 2);
    assert_true(user.sees("emitters[0].shape.size.x value"));
    assert_false(user.sees("emitters[0].shape.radius value"));

    remove("saved.json");
    user.click("emitters[0].position.x value");
    user.type("3"); // and no Return
    user.press("ctrl+s");
    const Instance<Scene> loaded(refl_typeof(Scene));
    assert_ok(refl_load(loaded.ref, "saved.json", nullptr));
    assert_string_equal(loaded.emitters.items[0].name, "100%s ###1");
    assert_true(loaded.emitters.items[0].position.x == 3);
}

static void a_drag_is_one_step_to_undo(void ** /*state*/)
{
    Example example;
    auto &[scene, editor, user] = example;
    const Emitter &fountain = scene.emitters.items[0];
    const std::string slider = "emitters[0].rate value";
    user.drag({user.find(slider, 0.1f), user.find(slider, 0.3f), user.find(slider, 0.9f)});
    assert_int_equal(fountain.rate, 800);
    scene.wind = 5; // the program's own change is not the panel's to undo
    user.press("ctrl+z");
    assert_true(fountain.rate == 480 && scene.wind == 5);
    assert_false(refl_history_can_undo(editor.panel().history()));
    user.click(" Redo");
    assert_int_equal(fountain.rate, 800);
    user.click("emitters[0].rate reset");
    assert_int_equal(fountain.rate, 200);
    assert_false(user.sees("emitters[0].rate reset"));
}

static void adds_picks_and_removes_colours(void ** /*state*/)
{
    Example example;
    auto &[scene, editor, user] = example;
    const Colors &colors = scene.emitters.items[0].colors;
    user.click("emitters[0].colors add");
    user.click("emitters[0].colors[0] remove");
    assert_true(colors.count == 3 && colors.items[0].g == 107 && colors.items[2].g == 255);
    user.click("emitters[0].colors[2] value");
    user.click("emitters[0].colors[2] picker");
    assert_in_range(colors.items[2].g, 1, 200);
    user.click("emitters[0].enabled label"); // closes the picker
    user.click(" Undo");
    assert_int_equal(colors.items[2].g, 255);
}

static void searches_and_folds(void ** /*state*/)
{
    Example example;
    auto &[scene, editor, user] = example;
    user.click("emitters[0] category Motion");
    assert_false(user.sees("emitters[0].speed value"));
    user.enter(" search", "spe");
    assert_true(user.sees("emitters[0].speed value"));
    assert_false(user.sees("emitters[0].rate value") || user.sees("emitters[0] call burst"));
}

static void shows_why_an_edit_is_refused(void ** /*state*/)
{
    Shop fixture;
    auto &[shop, panel, user] = fixture;
    user.enter("code value", "toolong");
    assert_says(panel, "Workshop.code");
    user.enter("heat value", "1.5");
    assert_says(panel, "Workshop.heat: 1.5");
    assert_true(shop.heat == 0 && shop.code[0] == '\0');
    user.click(" dismiss");
    assert_true(panel.message().empty());

    user.click("licensed value");
    assert_true(!shop.licensed && panel.message().empty());
    assert_true(user.sees("founded text"));
    assert_false(user.sees("founded value") || user.sees("secret label"));
    user.point_at(user.find("heat label"));
    user.wait_to_see("100%s hot ##really tooltip");
}

static void text_is_written_when_its_field_lets_go(void ** /*state*/)
{
    Shop fixture;
    auto &[shop, panel, user] = fixture;
    user.click("diary value");
    user.type("a\rb");
    assert_null(shop.diary);
    user.click("code value");
    assert_string_equal(shop.diary, "a\nb");
    user.type("no");
    user.press("Escape");
    assert_string_equal(shop.code, "");
}

static void calls_methods(void ** /*state*/)
{
    Shop fixture;
    auto &[shop, panel, user] = fixture;
    user.click(" call stoke");
    user.enter(" call stoke logs", "6");
    user.click(" call stoke");
    assert_int_equal(shop.heat, 7);
    assert_says(panel, "Stoke: 7");
    user.click(" Undo");
    assert_int_equal(shop.heat, 1);
}

static void creates_children_and_chooses_types(void ** /*state*/)
{
    Shop fixture;
    auto &[shop, panel, user] = fixture;
    user.click("spare value");
    user.click("spare Tool");
    assert_true(shop.spare && user.sees("spare.wear value"));
    user.click("spare remove");
    assert_null(shop.spare);
    user.click("makes value");
    user.click("makes Tool");
    assert_ptr_equal(shop.makes, refl_typeof(Tool));
}

static void keys_are_only_text(void ** /*state*/)
{
    Shop fixture;
    auto &[shop, panel, user] = fixture;
    assert_ok(refl_set(shop.ref, "prices[\"a###%n\"]", 1));
    user.click("prices add");
    user.type("b###%n\r");
    user.click("prices[\"b###%n\"] remove"); // as Dear ImGui ids, the two keys would be one
    assert_int_equal(refl_length(shop.ref, "prices"), 1);
    assert_non_null(refl_at(shop.ref, "prices[\"a###%n\"]").ptr);
    user.click("ingots add");
    user.click("ingots METAL_IRON");
    assert_non_null(refl_map_find(Ingots, &shop.ingots, METAL_IRON));
}

static void a_long_vector_costs_no_more_than_its_page(void ** /*state*/)
{
    Shop fixture;
    auto &[shop, panel, user] = fixture;
    panel.page_size = 10;
    assert_ok(refl_resize(shop.ref, "tools", 100000));
    assert_ok(refl_set(shop.ref, "tools[12345].name", "awl"));
    user.click("tools label");
    user.click("tools next");
    assert_true(user.sees("tools[10] label") && !user.sees("tools[9] label"));
    user.enter("tools jump", "99995");
    assert_true(user.sees("tools[99999] label"));
    assert_in_range(user.control_count(), 10, 100);

    panel.write("Wear", "tools[99999].wear", refl_value_of(1)); // the history catches up
    const size_t before = allocation_count();
    panel.write("Wear", "tools[99999].wear", refl_value_of(2));
    assert_true(shop.tools.items[99999].wear == 2 && allocation_count() - before < 200);
    user.enter(" search", "awl");
    user.wait_to_see("tools[12345] label");
}

static void edits_without_undo_what_cannot_be_saved(void ** /*state*/)
{
    Kiln kiln = {};
    refl_imgui::Panel panel(refl_ref_of(Kiln, &kiln));
    User user(*window, panel, [&] { panel.draw(); });
    user.click("lit value");
    user.click(" Undo");
    assert_true(kiln.lit && !panel.history());
}

static void frees_all_that_it_takes(void ** /*state*/)
{
    const size_t before = live_blocks();
    calls_methods(nullptr);
    assert_int_equal(live_blocks(), before);
}

int main()
{
    use_test_allocator();
    Window shown("test", 900, 1000);
    window = &shown;
    const CMUnitTest tests[] = {
        cmocka_unit_test(edits_the_scene_and_saves_it),
        cmocka_unit_test(a_drag_is_one_step_to_undo),
        cmocka_unit_test(adds_picks_and_removes_colours),
        cmocka_unit_test(searches_and_folds),
        cmocka_unit_test(shows_why_an_edit_is_refused),
        cmocka_unit_test(text_is_written_when_its_field_lets_go),
        cmocka_unit_test(calls_methods),
        cmocka_unit_test(creates_children_and_chooses_types),
        cmocka_unit_test(keys_are_only_text),
        cmocka_unit_test(a_long_vector_costs_no_more_than_its_page),
        cmocka_unit_test(edits_without_undo_what_cannot_be_saved),
        cmocka_unit_test(frees_all_that_it_takes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
