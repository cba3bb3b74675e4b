#include "sandbox/edit/input.hpp"

#include <SDL.h>
#include <karst/import.hpp>

#include "sandbox/edit/gizmo.hpp"
#include "sandbox/edit/panels.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

void Input::take(std::span<const SDL_Event> events, SDL_Window* window, double seconds) {
    const bool is_typing = ImGui::GetIO().WantTextInput || studio_.dialog != Studio::Dialog::none;
    studio_.confirms = false;
    seconds_ += seconds;
    for (const SDL_Event& event : events) {
        const bool is_button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        if (event.type == SDL_MOUSEMOTION)
            mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
        if (is_button)
            mouse_ = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
            shift_ = (event.key.keysym.mod & KMOD_SHIFT) != 0;
        if (event.type == SDL_DROPFILE) {
            // The window hears of no motion while a file is dragged over it.
            SDL_Point global, corner;
            SDL_GetGlobalMouseState(&global.x, &global.y);
            SDL_GetWindowPosition(window, &corner.x, &corner.y);
            mouse_ = {static_cast<float>(global.x - corner.x),
                      static_cast<float>(global.y - corner.y)};
        }
        const bool is_inside = is_in_picture(mouse_);
        if (studio_.navigator.take(event, {Lens(studio_.navigator.camera()), mouse_, shift_},
                                   is_inside))
            continue;
        if (event.type == SDL_KEYDOWN && is_typing) {
            const SDL_Keycode key = event.key.keysym.sym;
            studio_.confirms = studio_.confirms || key == SDLK_RETURN || key == SDLK_KP_ENTER;
            if (key == SDLK_ESCAPE) studio_.dialog = Studio::Dialog::none;
        } else if (is_button || event.type == SDL_KEYDOWN || event.type == SDL_DROPFILE) {
            waiting_.push_back({event, mouse_, shift_, is_inside,
                                event.type == SDL_DROPFILE ? event.drop.file : ""});
        }
        if (event.type == SDL_DROPFILE) SDL_free(event.drop.file);
    }
    if (!is_typing) studio_.navigator.fly(seconds);
}

void Input::work() {
    Desk& desk = studio_.desk;
    for (; !waiting_.empty() && !desk.has_posted(); waiting_.pop_front()) handle(waiting_.front());
    const Pointer pointer{Lens(studio_.navigator.camera()), mouse_, shift_};
    if (!desk.has_posted()) {
        if (dragging_ != nullptr) dragging_->drag(pointer, seconds_);
        seconds_ = 0;
    }
    const bool hovers =
        dragging_ != nullptr || (is_in_picture(mouse_) && !studio_.navigator.is_dragging());
    studio_.toolbox.tool().hover(hovers ? &pointer : nullptr);
    if (!studio_.navigator.is_dragging())
        studio_.navigator.set_focus(length(studio_.ahead() - pointer.lens.eye()));
}

void Input::handle(const Waiting& waiting) {
    const SDL_Event& event = waiting.event;
    const Pointer pointer{Lens(studio_.navigator.camera()), waiting.at, waiting.shift};
    if (event.type == SDL_MOUSEBUTTONDOWN && studio_.desk.is_complaint()) studio_.desk.say("");
    if (event.type == SDL_DROPFILE) {
        end_drag();
        drop(path_from_text(waiting.file), pointer);
    } else if (event.type == SDL_KEYDOWN) {
        const SDL_Keysym& key = event.key.keysym;
        if (key.scancode == SDL_SCANCODE_LEFTBRACKET || key.sym == SDLK_LEFTBRACKET)
            studio_.toolbox.resize(0.8);
        if (key.scancode == SDL_SCANCODE_RIGHTBRACKET || key.sym == SDLK_RIGHTBRACKET)
            studio_.toolbox.resize(1.25);
        if (dragging_ != nullptr || event.key.repeat != 0) return;
        (key.mod & KMOD_CTRL) != 0 ? press_with_control(key.sym, waiting.shift) : press(key);
    } else if (event.button.button != SDL_BUTTON_LEFT) {
        return;
    } else if (event.type == SDL_MOUSEBUTTONDOWN && waiting.is_in_picture) {
        end_drag();
        dragging_ = &studio_.toolbox.tool();
        dragging_->press(pointer);
        seconds_ = 0;
    } else if (dragging_ != nullptr) {
        dragging_->hover(&pointer);
        dragging_->drag(pointer, std::exchange(seconds_, 0));
        end_drag();
    }
}

void Input::end_drag() {
    if (dragging_ != nullptr) std::exchange(dragging_, nullptr)->release();
}

void Input::drop(const std::filesystem::path& file, const Pointer& pointer) {
    Desk& desk = studio_.desk;
    const int tool = studio_.toolbox.chosen;
    if (is_mesh_file(file) && tool >= Toolbox::dig && tool <= Toolbox::paint) {
        desk.conclude(load_stamp(studio_.toolbox.brush, file),
                      "Stamping " + printable_path(file.filename()));
        return;
    }
    const auto hit = pointer.hit(desk.world());
    studio_.import(file, hit ? hit->point : studio_.ahead(),
                   pick(desk, pointer) == desk.selected() && takes_file(desk.selected(), file));
}

void Input::press_with_control(SDL_Keycode key, bool shift) {
    Desk& desk = studio_.desk;
    if (key == SDLK_z && !shift) desk.undo();
    if (key == SDLK_y || (key == SDLK_z && shift)) desk.redo();
    if (key == SDLK_s && !shift) studio_.save();
    if (key == SDLK_s && shift) studio_.dialog = Studio::Dialog::save_as;
    if (key == SDLK_i) studio_.dialog = Studio::Dialog::import;
    if (key == SDLK_d) duplicate_selection(desk);
    if (key == SDLK_q) studio_.ask_to_quit();
}

void Input::press(const SDL_Keysym& key) {
    Toolbox& toolbox = studio_.toolbox;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_8)
        toolbox.chosen = key.scancode - SDL_SCANCODE_1;
    switch (key.sym) {
        case SDLK_ESCAPE: studio_.desk.select(nullptr); break;
        case SDLK_f: studio_.frame_selection(); break;
        case SDLK_b: toolbox.next_brush(); break;
        case SDLK_m: toolbox.next_material(); break;
        case SDLK_p: toolbox.brush.shows_preview = !toolbox.brush.shows_preview; break;
        case SDLK_g: studio_.desk.snap.is_on = !studio_.desk.snap.is_on; break;
        case SDLK_DELETE:
            if (!toolbox.tool().remove()) remove_selection(studio_.desk);
            break;
        default: break;
    }
}

}  // namespace karst::sandbox::edit
