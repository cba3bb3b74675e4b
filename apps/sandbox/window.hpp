#pragma once

#include <memory>
#include <string>

#include <karst/result.hpp>

#include "sandbox/render/camera.hpp"

struct SDL_Window;

namespace karst::sandbox {

/// An OpenGL 3.3 context, current for as long as this lives, and the window that goes with it.
/// A program has one at a time.
class Window {
public:
    static Result<std::unique_ptr<Window>> open(Extent size);
    /// Shows nothing, and needs no display.
    static Result<std::unique_ptr<Window>> open_off_screen();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    Extent size() const;
    bool is_shown() const { return shown_; }
    SDL_Window* handle() const { return window_; }
    bool draws_in_software() const { return software_; }
    void set_title(const std::string& title);
    void present();

private:
    Window() = default;
    Result<> create_context(Extent size, unsigned flags);

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    bool software_ = false, shown_ = false;
};

}  // namespace karst::sandbox
