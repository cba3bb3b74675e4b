#include "sandbox/play/controls.hpp"

#include <SDL.h>

namespace karst::sandbox {
namespace {

constexpr double radians_per_count = 0.0025;

std::optional<Button> button_of(Uint8 button) {
    if (button == SDL_BUTTON_LEFT) return Button::left;
    if (button == SDL_BUTTON_RIGHT) return Button::right;
    return {};
}

}  // namespace

Intent Controls::poll() {
    Intent intent;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) {
            intent.quit = true;
        } else if (event.type == SDL_KEYDOWN) {
            on_key(event, intent);
        } else {
            on_mouse(event, intent);
        }
    }
    // By scancode, so that the keys lie together on every layout.
    const Uint8* down = SDL_GetKeyboardState(nullptr);
    intent.ahead = down[SDL_SCANCODE_W] - down[SDL_SCANCODE_S];
    intent.right = down[SDL_SCANCODE_D] - down[SDL_SCANCODE_A];
    intent.run = down[SDL_SCANCODE_LSHIFT] != 0 || down[SDL_SCANCODE_RSHIFT] != 0;
    intent.jump = intent.jump || down[SDL_SCANCODE_SPACE] != 0;
    intent.held = held_;
    return intent;
}

void Controls::capture_mouse(bool capture) {
    SDL_SetRelativeMouseMode(capture ? SDL_TRUE : SDL_FALSE);
    captured_ = capture;
    held_.reset();
}

void Controls::on_key(const SDL_Event& event, Intent& intent) {
    if (event.key.repeat != 0) return;
    const SDL_Scancode key = event.key.keysym.scancode;
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) intent.material = key - SDL_SCANCODE_1;
    switch (key) {
        case SDL_SCANCODE_SPACE: intent.jump = true; break;  // A tap may be shorter than a frame.
        case SDL_SCANCODE_Z: intent.tool = Tool::dig; break;
        case SDL_SCANCODE_X: intent.tool = Tool::build; break;
        case SDL_SCANCODE_C: intent.tool = Tool::paint; break;
        case SDL_SCANCODE_V: intent.tool = Tool::sculpt; break;
        case SDL_SCANCODE_B: ++intent.brush_steps; break;
        case SDL_SCANCODE_U: intent.history = Tool::undo; break;
        case SDL_SCANCODE_R: intent.history = Tool::redo; break;
        case SDL_SCANCODE_G: intent.act = game::Act::grenade; break;
        case SDL_SCANCODE_H: intent.act = game::Act::smoke_grenade; break;
        case SDL_SCANCODE_F: intent.act = game::Act::shot; break;
        case SDL_SCANCODE_O: intent.act = game::Act::boulder; break;
        case SDL_SCANCODE_I: intent.teleport = true; break;
        case SDL_SCANCODE_T: intent.restyle = true; break;
        default: break;
    }
    if (event.key.keysym.sym == SDLK_ESCAPE) {
        intent.quit = intent.quit || !captured_;
        capture_mouse(false);
    }
}

void Controls::on_mouse(const SDL_Event& event, Intent& intent) {
    if (!captured_) {
        if (event.type == SDL_MOUSEBUTTONDOWN) capture_mouse(true);
        return;
    }
    switch (event.type) {
        case SDL_MOUSEMOTION:
            intent.turn_right += event.motion.xrel * radians_per_count;
            intent.turn_up -= event.motion.yrel * radians_per_count;
            break;
        case SDL_MOUSEWHEEL: intent.material_steps -= event.wheel.y; break;
        case SDL_MOUSEBUTTONDOWN:
            if (const auto button = button_of(event.button.button)) intent.clicked = held_ = button;
            break;
        case SDL_MOUSEBUTTONUP:
            if (held_ == button_of(event.button.button)) held_.reset();
            break;
        default: break;
    }
}

}  // namespace karst::sandbox
