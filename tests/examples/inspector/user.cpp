#include "user.hpp"

#include "support/testing.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void xdotool(std::vector<std::string> words)
{
    words.insert(words.begin(), XDOTOOL);
    std::vector<char *> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(),
                   [](std::string &word) { return word.data(); });
    pid_t child = 0;
    int status = -1;
    assert_int_equal(posix_spawn(&child, XDOTOOL, nullptr, nullptr, arguments.data(), environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

User::User(Window &window, refl_imgui::Panel &panel, std::function<void()> draw)
    : window_(window), draw_(std::move(draw))
{
    // Nothing may depend on how much time passes between two events.
    ImGui::GetIO().MouseDoubleClickTime = 0;
    ImGui::GetIO().KeyRepeatDelay = 1e6f;
    panel.on_control = [this](const std::string &path, const std::string &control) {
        controls_[path + " " + control] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    };
    wait_for("the keyboard", [] { return SDL_GetKeyboardFocus() != nullptr; });
}

void User::run_frame()
{
    controls_.clear();
    window_.begin_frame();
    draw_();
    Window::drop_frame();
}

/// Dear ImGui takes a few frames to move the focus and to size a popup.
void User::settle()
{
    for (int i = 0; i < 4; i++)
        run_frame();
}

void User::wait_for(const std::string &what, const std::function<bool()> &condition)
{
    const Uint64 deadline = SDL_GetTicks64() + 60000;
    for (run_frame(); !condition(); run_frame()) {
        if (SDL_GetTicks64() > deadline)
            fail_msg("gave up waiting for %s", what.c_str());
        SDL_Delay(1);
    }
    settle();
}

void User::wait_to_see(const std::string &control)
{
    wait_for(control, [&] { return sees(control); });
}

bool User::sees(const std::string &control) const
{
    return controls_.count(control) > 0;
}

size_t User::control_count() const
{
    return controls_.size();
}

ImVec2 User::find(const std::string &control, float across)
{
    settle();
    if (!sees(control))
        fail_msg("there is no \"%s\"", control.c_str());
    const auto [start, end] = controls_[control];
    return {start.x + (end.x - start.x) * across, (start.y + end.y) / 2};
}

void User::point_at(ImVec2 place)
{
    int left = 0, top = 0;
    const int x = static_cast<int>(place.x), y = static_cast<int>(place.y);
    SDL_GetWindowPosition(SDL_GetKeyboardFocus(), &left, &top);
    // The first move only warps the pointer. SDL looks for it again once the device has moved.
    xdotool({"mousemove", std::to_string(left + x - 1), std::to_string(top + y),
             "mousemove_relative", "1", "0"});
    wait_for("the mouse", [&] {
        const ImVec2 at = ImGui::GetMousePos();
        return at.x == static_cast<float>(x) && at.y == static_cast<float>(y);
    });
}

void User::set_button(bool down)
{
    xdotool({down ? "mousedown" : "mouseup", "1"});
    wait_for("the button", [&] { return ImGui::IsMouseDown(ImGuiMouseButton_Left) == down; });
}

void User::click(const std::string &control)
{
    drag({find(control)});
}

void User::drag(std::initializer_list<ImVec2> places)
{
    for (const ImVec2 &place : places) {
        point_at(place);
        if (&place == places.begin())
            set_button(true);
    }
    set_button(false);
}

/// Keys arrive in order, so an idle one at the end tells when the rest have.
void User::send_keys(std::vector<std::string> command)
{
    command.insert(command.end(), {"key", "--delay", "0", "F9"});
    xdotool(std::move(command));
    wait_for("the keys", [] { return ImGui::IsKeyPressed(SDL_SCANCODE_F9, false); });
}

void User::press(const std::string &key)
{
    send_keys({"key", "--delay", "0", key});
}

void User::type(const std::string &text)
{
    send_keys({"type", "--delay", "0", "--args", "1", "--", text});
}

void User::enter(const std::string &control, const std::string &text)
{
    click(control);
    press("ctrl+a");
    type(text + "\r");
}
