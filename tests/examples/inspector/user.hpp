/// Works a panel through the X server with xdotool. Each action runs frames until the program has
/// seen it, so the machine's speed does not matter.
#ifndef REFL_TESTS_EXAMPLES_INSPECTOR_USER_HPP
#define REFL_TESTS_EXAMPLES_INSPECTOR_USER_HPP

#include "refl_imgui.hpp"
#include "window.hpp"

#include <map>

class User
{
  public:
    /// `draw` draws a frame that has `panel` in it. A control's name is "<path> <control>".
    User(Window &window, refl_imgui::Panel &panel, std::function<void()> draw);

    /// Fails the test if the condition is still false after a minute.
    void wait_for(const std::string &what, const std::function<bool()> &condition);
    void wait_to_see(const std::string &control);
    bool sees(const std::string &control) const;
    size_t control_count() const;

    /// A point in a control; `across` goes from 0 at its left to 1 at its right.
    ImVec2 find(const std::string &control, float across = 0.5f);

    void point_at(ImVec2 place);
    void click(const std::string &control);
    void drag(std::initializer_list<ImVec2> places);

    /// Presses a key such as "ctrl+z".
    void press(const std::string &key);
    void type(const std::string &text);

    /// Clicks a field, replaces its text and presses Return.
    void enter(const std::string &control, const std::string &text);

  private:
    void run_frame();
    void settle();
    void set_button(bool down);
    void send_keys(std::vector<std::string> command);

    Window &window_;
    std::function<void()> draw_;
    std::map<std::string, std::pair<ImVec2, ImVec2>> controls_;
};

#endif
