/// An SDL window with Dear ImGui in it, and its theme. Nothing here concerns reflection.
#ifndef EXAMPLES_INSPECTOR_WINDOW_HPP
#define EXAMPLES_INSPECTOR_WINDOW_HPP

#include <SDL.h>

class Window
{
  public:
    /// `scale` enlarges the window and all that is in it. Throws std::runtime_error on failure.
    Window(const char *title, int width, int height, float scale = 1);
    ~Window();
    Window(const Window &) = delete;
    Window &operator=(const Window &) = delete;

    /// Starts a Dear ImGui window that fills this one. False if the user has asked to close it.
    bool begin_frame();

    /// Ends the frame and shows it. With a path, it also writes it there as a PNG file, or throws.
    void end_frame(const char *picture = nullptr);

    /// Ends the frame without drawing it.
    static void drop_frame();

  private:
    SDL_Window *window_ = nullptr;
    SDL_GLContext context_ = nullptr;
};

#endif
