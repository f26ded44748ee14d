// Edits a live scene with the panel of refl_imgui.hpp.
//
//     inspector [scene.json]           opens the file if there is one, and saves to it
//     inspector --picture shot.png     writes a picture of the window, and exits
#include "editor.hpp"
#include "window.hpp"

#include <filesystem>

static const int WIDTH = 840, HEIGHT = 566;

static void edit(Scene &scene, const std::string &file)
{
    Window window("refl inspector", WIDTH, HEIGHT);
    Editor editor(scene, file);
    for (bool running = true; running; window.end_frame()) {
        const bool closing = !window.begin_frame();
        scene_advance(&scene, std::min(ImGui::GetIO().DeltaTime, 0.1f));
        running = editor.draw(closing);
    }
}

static void take_picture(Scene &scene, const char *path)
{
    Window window("refl inspector", WIDTH, HEIGHT, 2);
    Editor editor(scene, "scene.json");
    for (int step = 0; step < 600; step++)
        scene_advance(&scene, 1.0f / 240);
    for (int frames_left = 2; frames_left >= 0; frames_left--) { // a layout takes time to settle
        window.begin_frame();
        editor.draw();
        window.end_frame(frames_left == 0 ? path : nullptr);
    }
}

static void run(Scene &scene, const std::vector<std::string> &arguments)
{
    const bool for_picture = arguments.size() == 2 && arguments[0] == "--picture";
    const std::string file = arguments.size() == 1 ? arguments[0] : "scene.json";
    if (!for_picture && (arguments.size() > 1 || file[0] == '-'))
        throw std::runtime_error("expected a scene's file, or --picture and a PNG file");
    const refl_ref ref = refl_ref_of(Scene, &scene);
    const bool loads = !for_picture && std::filesystem::exists(file);
    if (refl_init(ref) != REFL_OK ||
        (loads ? refl_load(ref, file.c_str(), nullptr) : scene_fill(&scene)) != REFL_OK)
        throw std::runtime_error(refl_last_error()->message);
    for_picture ? take_picture(scene, arguments[1].c_str()) : edit(scene, file);
}

int main(int argc, char **argv)
{
    Scene scene = {};
    int status = EXIT_SUCCESS;
    try {
        run(scene, {argv + 1, argv + argc});
    } catch (const std::exception &error) {
        fprintf(stderr, "inspector: %s\n", error.what());
        status = EXIT_FAILURE;
    }
    refl_fini(refl_ref_of(Scene, &scene));
    return status;
}
