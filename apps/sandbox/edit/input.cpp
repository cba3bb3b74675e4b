#include "sandbox/edit/input.hpp"

#include <SDL.h>
#include <karst/import.hpp>

#include "sandbox/edit/panels.hpp"
#include "sandbox/edit/selecting.hpp"
#include "sandbox/edit/selection_commands.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

void Input::take(std::span<const SDL_Event> events, SDL_Window* window, double seconds) {
    const bool is_typing =
        (ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive()) || editor_state_.is_asking();
    const bool has_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    seconds_ += seconds;
    for (const SDL_Event& event : events) {
        const bool is_button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        if (event.type == SDL_MOUSEMOTION)
            mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
        if (is_button)
            mouse_ = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
            shift_ = (event.key.keysym.mod & KMOD_SHIFT) != 0;
            control_ = (event.key.keysym.mod & KMOD_CTRL) != 0;
        }
        if (event.type == SDL_DROPFILE) {
            // The window hears of no motion while a file is dragged over it.
            SDL_Point global, corner;
            SDL_GetGlobalMouseState(&global.x, &global.y);
            SDL_GetWindowPosition(window, &corner.x, &corner.y);
            mouse_ = {static_cast<float>(global.x - corner.x),
                      static_cast<float>(global.y - corner.y)};
        }
        const bool is_inside = is_in_picture(mouse_);
        if (editor_state_.navigator.take(
                event, {ViewportOverlay(editor_state_.navigator.camera()), mouse_, shift_},
                is_inside))
            continue;
        const bool is_shortcut = event.type == SDL_KEYDOWN &&
                                 (!is_typing || (control_ && event.key.keysym.sym == SDLK_s &&
                                                 !editor_state_.is_asking())) &&
                                 !(has_menu && event.key.keysym.sym == SDLK_ESCAPE);
        if (is_button || is_shortcut || event.type == SDL_DROPFILE) {
            waiting_.push_back({event, mouse_, shift_, control_, is_inside,
                                event.type == SDL_DROPFILE ? event.drop.file : ""});
        }
        if (event.type == SDL_DROPFILE) SDL_free(event.drop.file);
    }
    if (!is_typing) editor_state_.navigator.fly(seconds);
}

void Input::work() {
    EditorContext& context = editor_state_.context;
    for (; !waiting_.empty() && !context.has_posted(); waiting_.pop_front())
        handle(waiting_.front());
    const Pointer pointer = pointer_at(mouse_, shift_, control_);
    if (!context.has_posted()) {
        if (dragging_ != nullptr) dragging_->drag(pointer, seconds_);
        seconds_ = 0;
    }
    const bool hovers =
        dragging_ != nullptr || (is_in_picture(mouse_) && !editor_state_.navigator.is_dragging());
    editor_state_.toolbox.tool().hover(hovers ? &pointer : nullptr);
    if (!editor_state_.navigator.is_dragging())
        editor_state_.navigator.set_focus(length(editor_state_.ahead() - pointer.lens.eye()));
}

Pointer Input::pointer_at(ImVec2 at, bool shift, bool control) const {
    return {ViewportOverlay(editor_state_.navigator.camera()), at, shift, control,
            editor_state_.context.shown_volumes()};
}

void Input::handle(const Waiting& waiting) {
    const SDL_Event& event = waiting.event;
    const Pointer pointer = pointer_at(waiting.at, waiting.shift, waiting.control);
    if (event.type == SDL_MOUSEBUTTONDOWN && editor_state_.context.is_complaint())
        editor_state_.context.say("");
    if (event.type == SDL_DROPFILE) {
        end_drag();
        drop(path_from_text(waiting.file), pointer);
    } else if (event.type == SDL_KEYDOWN) {
        const SDL_Keysym& key = event.key.keysym;
        if (dragging_ == nullptr && event.key.repeat == 0 &&
            editor_state_.toolbox.tool().take_key(key))
            return;
        if (key.scancode == SDL_SCANCODE_LEFTBRACKET || key.sym == SDLK_LEFTBRACKET)
            editor_state_.toolbox.resize(0.8);
        if (key.scancode == SDL_SCANCODE_RIGHTBRACKET || key.sym == SDLK_RIGHTBRACKET)
            editor_state_.toolbox.resize(1.25);
        if (dragging_ == nullptr && event.key.repeat == 0) press_key(waiting, pointer);
    } else if (event.button.button != SDL_BUTTON_LEFT) {
        return;
    } else if (event.type == SDL_MOUSEBUTTONDOWN && waiting.is_in_picture) {
        end_drag();
        dragging_ = &editor_state_.toolbox.tool();
        dragging_->press(pointer);
        seconds_ = 0;
    } else if (dragging_ != nullptr) {
        dragging_->hover(&pointer);
        dragging_->drag(pointer, std::exchange(seconds_, 0));
        end_drag();
    }
}

void Input::press_key(const Waiting& waiting, const Pointer& pointer) {
    const SDL_Keysym& key = waiting.event.key.keysym;
    if (key.sym == SDLK_DELETE && editor_state_.toolbox.tool().remove()) return;
    waiting.control ? press_with_control(key.sym, waiting.shift) : press(key);
    const std::optional<Hit> hit =
        waiting.is_in_picture ? pointer.hit(editor_state_.context.world()) : std::nullopt;
    press_selection_key(editor_state_, key.sym, waiting.control, waiting.shift,
                        hit ? std::optional(hit->point) : std::nullopt);
}

void Input::end_drag() {
    if (dragging_ != nullptr) std::exchange(dragging_, nullptr)->release();
}

void Input::drop(const std::filesystem::path& file, const Pointer& pointer) {
    EditorContext& context = editor_state_.context;
    const int tool = editor_state_.toolbox.chosen;
    if (editor::is_scene_file(file)) {
        editor_state_.commands.open_file(file);
        return;
    }
    if (is_mesh_file(file) && tool >= Toolbox::dig && tool <= Toolbox::paint) {
        context.conclude(load_stamp(editor_state_.toolbox.brush, file),
                         "Stamping " + printable_path(file.filename()));
        return;
    }
    const auto hit = pointer.hit(context.world());
    editor_state_.import(
        file, hit ? hit->point : editor_state_.ahead(),
        pick(context, pointer) == context.selected() && takes_file(context.selected(), file));
}

void Input::press_with_control(SDL_Keycode key, bool shift) {
    EditorContext& context = editor_state_.context;
    if (key == SDLK_z && !shift) context.undo();
    if (key == SDLK_y || (key == SDLK_z && shift)) context.redo();
    if (key == SDLK_s && !shift) editor_state_.commands.save();
    if (key == SDLK_s && shift) editor_state_.commands.ask_to_save_as();
    if (key == SDLK_n) editor_state_.commands.ask_for_new();
    if (key == SDLK_o) editor_state_.commands.ask_to_open();
    if (key == SDLK_i) editor_state_.ask_to_import();
    if (key == SDLK_e) context.asks_to_erode = true;
    if (key == SDLK_q) editor_state_.commands.ask_to_quit();
}

void Input::press(const SDL_Keysym& key) {
    Toolbox& toolbox = editor_state_.toolbox;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        toolbox.chosen = key.scancode - SDL_SCANCODE_1;
    if (key.scancode == SDL_SCANCODE_0) toolbox.chosen = Toolbox::spline;
    switch (key.sym) {
        case SDLK_ESCAPE: editor_state_.context.select(nullptr); break;
        case SDLK_f: editor_state_.frame_selection(); break;
        case SDLK_v: editor_state_.navigator.switch_top_view(); break;
        case SDLK_b: toolbox.next_brush(); break;
        case SDLK_m: toolbox.next_material(); break;
        case SDLK_r: toolbox.chosen = Toolbox::region; break;
        case SDLK_p: toolbox.brush.shows_preview = !toolbox.brush.shows_preview; break;
        case SDLK_g: editor_state_.context.snap.is_on = !editor_state_.context.snap.is_on; break;
        case SDLK_t: toolbox.chosen = Toolbox::scale; break;
        default: break;
    }
}

}  // namespace karst::sandbox::edit
