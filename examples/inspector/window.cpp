#include "window.hpp"

#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl2.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>
#include <stb_image_write.h>
#include <stdexcept>
#include <string>
#include <vector>

static void paint(unsigned rgb, std::initializer_list<ImGuiCol> parts)
{
    for (const ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] =
            ImColor(IM_COL32(rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF, 0xFF));
}

static void set_theme(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {10, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {10, 4};
    style.ItemInnerSpacing = {5, 4};
    style.FrameRounding = style.GrabRounding = 4;
    style.PopupRounding = 6;
    style.ScrollbarSize = 11;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);
    paint(0xE4E7EE, {ImGuiCol_Text});
    paint(0x8890A2, {ImGuiCol_TextDisabled});
    paint(0x1E2129, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(0x272B36, {ImGuiCol_PopupBg});
    paint(0x13151B, {ImGuiCol_FrameBg});
    paint(0x181B23, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(0x2D323F, {ImGuiCol_Header});
    paint(0x373D4D, {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
    paint(0x464E63, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint(0x3558A8, {ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(0x74A2FF, {ImGuiCol_CheckMark});

    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
#ifdef INSPECTOR_FONT
    fonts->AddFontFromFileTTF(INSPECTOR_FONT, 16 * scale);
#else
    ImFontConfig config;
    config.SizePixels = 13 * scale;
    fonts->AddFontDefault(&config);
#endif
}

Window::Window(const char *title, int width, int height, float scale)
{
    const auto scaled = [&](int size) {
        return static_cast<int>(static_cast<float>(size) * scale);
    };
    const bool has_video = SDL_Init(SDL_INIT_VIDEO) == 0;
    if (has_video && std::string(SDL_GetCurrentVideoDriver()) == "offscreen") // SDL's last resort
        throw std::runtime_error("cannot open a window: there is no display");
    if (has_video)
        window_ =
            SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, scaled(width),
                             scaled(height), SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    context_ = window_ ? SDL_GL_CreateContext(window_) : nullptr;
    if (!context_)
        throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    set_theme(scale);
    ImGui_ImplSDL2_InitForOpenGL(window_, context_);
    ImGui_ImplOpenGL2_Init();
}

Window::~Window()
{
    ImGui_ImplOpenGL2_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_GL_DeleteContext(context_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

/// Dear ImGui 1.86 sees only the state at each frame, so a slow frame would lose a quick key press
/// or its modifiers. Returns whether the events after this one must wait for the next frame.
static bool pass_on(const SDL_Event &event)
{
    ImGui_ImplSDL2_ProcessEvent(&event);
    if (event.type == SDL_KEYDOWN) {
        ImGui::GetIO().KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
        ImGui::GetIO().KeyShift = (event.key.keysym.mod & KMOD_SHIFT) != 0;
    }
    return event.type == SDL_KEYDOWN || event.type == SDL_TEXTINPUT;
}

bool Window::begin_frame()
{
    bool stays_open = true;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        stays_open &= event.type != SDL_QUIT;
        if (pass_on(event))
            break;
    }
    ImGui_ImplOpenGL2_NewFrame();
    ImGui_ImplSDL2_NewFrame(window_);
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("main", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse);
    return stays_open;
}

static void save_picture(const char *path, int width, int height)
{
    std::vector<unsigned char> pixels(static_cast<size_t>(width) * static_cast<size_t>(height) * 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    stbi_flip_vertically_on_write(1);
    if (!stbi_write_png(path, width, height, 3, pixels.data(), 0))
        throw std::runtime_error(std::string("cannot write ") + path);
}

void Window::end_frame(const char *picture)
{
    ImGui::End();
    ImGui::Render();
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
    int width = 0, height = 0;
    SDL_GL_GetDrawableSize(window_, &width, &height);
    if (picture)
        save_picture(picture, width, height);
    SDL_GL_SwapWindow(window_);
}

void Window::drop_frame()
{
    ImGui::End();
    ImGui::EndFrame();
}
