/// The scene beside its panel, with a bar to choose what the panel shows and to save.
#ifndef EXAMPLES_INSPECTOR_EDITOR_HPP
#define EXAMPLES_INSPECTOR_EDITOR_HPP

#include "refl_imgui.hpp"
#include "scene.h"

class Editor
{
  public:
    /// It borrows the scene, and saves it to `file`.
    Editor(Scene &scene, std::string file);

    /// Draws into the current window. Returns false once the user wants to leave, which `closing`
    /// asks for, and has said what becomes of unsaved changes.
    bool draw(bool closing = false);

    refl_imgui::Panel &panel()
    {
        return panel_;
    }

  private:
    void draw_tabs();
    void draw_save_button(float end);
    void draw_view(ImVec2 size);
    void draw_handle(size_t index, ImVec2 at, float metre);
    bool confirm_leaving(bool closing);
    bool is_saved() const;
    bool save();

    Scene &scene_;
    std::string file_;
    refl_imgui::Panel panel_;
    uint64_t saved_revision_;
    size_t selected_ = 0; // an emitter, or past the last one for the whole scene
};

#endif
