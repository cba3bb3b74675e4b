#include "sandbox/window.hpp"

#include <algorithm>
#include <string_view>

#include <SDL.h>
#include <epoxy/gl.h>

namespace karst::sandbox {
namespace {

Error sdl_error(const std::string& what) { return {ErrorCode::io, what + ": " + SDL_GetError()}; }

bool is_software(std::string_view renderer) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"llvmpipe", "softpipe", "SwiftShader", "Software",
                                                "Basic Render"},
        [&](std::string_view name) { return renderer.find(name) != std::string_view::npos; });
}

/// Without a display SDL falls back to a driver whose windows nobody can see.
bool has_display() {
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(Extent size) {
    std::unique_ptr<Window> window(new Window);
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || !has_display()) {
        return Error{ErrorCode::io,
                     "there is no display to open a window on; --screenshot FILE.png needs none"};
    }
    const auto created =
        window->create_context(size, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!created) return created.error();
    window->shown_ = true;
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);  // If it fails, there is the keyboard.
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();  // Or a held key would bring up an input method's accents.
    return window;
}

Result<std::unique_ptr<Window>> Window::open_off_screen() {
    // Nothing reads SDL's events here, so Ctrl+C has to keep its usual effect.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetMainReady();
    Error failure;
    // The offscreen driver needs EGL. Where that is missing, a hidden window does as well.
    for (const char* driver : {"offscreen", static_cast<const char*>(nullptr)}) {
        std::unique_ptr<Window> window(new Window);
        const Result<> created = SDL_VideoInit(driver) == 0
                                     ? window->create_context({16, 16}, SDL_WINDOW_HIDDEN)
                                     : sdl_error("cannot draw off screen");
        if (created) return window;
        if (failure.message.empty()) failure = created.error();
    }
    return failure;
}

Result<> Window::create_context(Extent size, unsigned flags) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window_ = SDL_CreateWindow("Karst", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width,
                               size.height, SDL_WINDOW_OPENGL | flags);
    if (window_ != nullptr) context_ = SDL_GL_CreateContext(window_);
    if (context_ == nullptr) return sdl_error("cannot start OpenGL 3.3, which Mesa provides");
    software_ = is_software(reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    return {};
}

Window::~Window() {
    if (context_ != nullptr) SDL_GL_DeleteContext(context_);
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_VideoQuit();
    SDL_Quit();
}

Extent Window::size() const {
    Extent size;
    SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
    return {std::max(size.width, 1), std::max(size.height, 1)};
}

void Window::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_)) SDL_SetWindowTitle(window_, title.c_str());
}

void Window::present() { SDL_GL_SwapWindow(window_); }

}  // namespace karst::sandbox
