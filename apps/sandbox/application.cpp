#include "sandbox/application.hpp"

#include <imgui.h>
#include <chrono>
#include <thread>
#include <utility>

#include "editor/new_level.hpp"
#include "game/own_files.hpp"
#include "sandbox/ui/screen_text.hpp"

namespace karst::sandbox {
namespace {

using Clock = std::chrono::steady_clock;
using WishKind = Menu::Wish::Kind;

constexpr double longest_step = 0.25;  // Seconds. After a stall the game goes on where it was.
// A window that is hidden, or has no vertical sync, would otherwise draw as fast as it can.
constexpr std::chrono::milliseconds shortest_frame{4};

constexpr std::string_view keys_name = "keys.toml";

Result<Bindings> read_keys() {
    const Result<std::filesystem::path> folder = game::state_folder();
    return folder ? Bindings::read(*folder / keys_name) : Bindings();
}

Result<> write_keys(const Bindings& bindings) {
    const Result<std::filesystem::path> file = game::own_file(keys_name);
    return file ? bindings.write(*file) : file.error();
}

Result<> reset_world(World& world) {
    for (const Volume& volume : world.volumes()) {
        if (auto removed =
                volume.def().tag == "boulder" ? world.remove_volume(volume.id()) : Result<>();
            !removed)
            return removed;
    }
    const Result<EditResult> reset = world.reset();
    return reset ? Result<>() : reset.error();
}

void set_flag(ImGuiConfigFlags flag, bool is_on) {
    ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
    flags = is_on ? flags | flag : flags & ~flag;
}

}  // namespace

Application::Application(Window& window, SessionSettings launch)
    : window_(window), launch_(std::move(launch)), ui_(window), no_save_(launch_.options.no_save) {
    if (const Result<Bindings> bindings = read_keys()) {
        controls_.bindings() = *bindings;
    } else {
        notices_.add(bindings.error().message + "; the keys are the default ones");
    }
}

Result<> Application::start() {
    return launch_.options.edit ? enter_editor() : open_session(launch_);
}

Result<> Application::run() {
    std::optional<RenderTarget> canvas;
    for (auto last = Clock::now(); !is_done_;) {
        std::this_thread::sleep_until(last + shortest_frame);
        const auto now = Clock::now();
        const double seconds =
            std::min(std::chrono::duration<double>(now - last).count(), longest_step);
        last = now;

        const std::vector<SDL_Event> events = poll();
        ui_.begin_frame(window_.size());
        const Frame frame{window_, ui_, events, seconds, views_, canvas};
        Result<> drawn = play_ ? play_frame(frame) : edit_frame(frame);
        if (wish_.kind == WishKind::open && !wish_.options.join.empty())
            notices_.add("joining " + wish_.options.join);
        notices_.draw(seconds);
        ui_.end_frame();
        window_.present();
        if (drawn && !launch_.options.screen_text.empty())
            drawn = write_screen_text(launch_.options.screen_text, ImGui::GetFrameCount());
        if (!drawn) return drawn;
        if (editing_) replace_level();
        if (auto granted = grant(std::exchange(wish_, {})); !granted) return granted;
    }
    return {};
}

Result<> Application::finish() {
    const std::unique_ptr<PlayMode> play = std::move(play_ ? play_ : paused_);
    if (play) picture_ = play->viewpoint().stage.settings();
    game::Authority* authority = play ? play->session().authority() : nullptr;
    return authority != nullptr ? authority->finish() : Result<>();
}

std::vector<SDL_Event> Application::poll() {
    std::vector<SDL_Event> events;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (take(event)) continue;
        const bool is_press = event.type == SDL_KEYDOWN || event.type == SDL_TEXTINPUT ||
                              event.type == SDL_MOUSEBUTTONDOWN;
        if (!is_press || !play_ || focus_ != Focus::game) ui_.feed(event);
        events.push_back(event);
    }
    return events;
}

bool Application::take(const SDL_Event& event) {
    // The letter of the key that opens the console comes after the key.
    if (event.type == SDL_TEXTINPUT) return std::exchange(swallows_text_, false);
    if (event.type == SDL_KEYDOWN) swallows_text_ = false;
    if (event.type == SDL_QUIT) {
        wish_ = {WishKind::quit};
        return true;
    }
    const bool was_rebinding = controls_.awaited().has_value();
    const std::optional<Action> action = controls_.take(event);
    if (was_rebinding && !controls_.awaited()) {
        tell(write_keys(controls_.bindings()));
        return true;
    }
    const bool is_typing = ImGui::GetIO().WantTextInput;
    if (action == Action::edit &&
        (play_ ? focus_ == Focus::game : !is_typing && !editing_->is_asking())) {
        if (!play_ && event.type == SDL_KEYDOWN && (event.key.keysym.mod & KMOD_SHIFT) != 0)
            editing_->play_from_camera();
        else
            wish_ = {play_ ? WishKind::edit : WishKind::resume};
        return true;
    }
    if (!play_) return false;
    const bool is_escape =
        event.type == SDL_KEYDOWN && event.key.repeat == 0 && event.key.keysym.sym == SDLK_ESCAPE;
    if (is_escape || (action == Action::menu && !is_typing)) {
        set_focus(focus_ == Focus::game ? Focus::menu : Focus::game);
    } else if (action == Action::console && focus_ != Focus::menu) {
        set_focus(focus_ == Focus::game ? Focus::console : Focus::game);
        swallows_text_ = true;
    } else {
        return false;
    }
    return true;
}

void Application::set_focus(Focus focus) {
    focus_ = focus;
    const bool captures = play_ && focus == Focus::game;
    SDL_SetRelativeMouseMode(captures ? SDL_TRUE : SDL_FALSE);

    // While walking, a held key would bring up an input method's accents.
    captures ? SDL_StopTextInput() : SDL_StartTextInput();
    set_flag(ImGuiConfigFlags_NoMouse, captures);
    set_flag(ImGuiConfigFlags_NavEnableGamepad | ImGuiConfigFlags_NavEnableKeyboard,
             focus == Focus::menu);
    controls_.let_go();
    controls_.await({});
    ui_.await_field(focus == Focus::console);
    if (focus == Focus::menu) menu_.open();
}

Result<> Application::play_frame(const Frame& frame) {
    PlayerInput intent = controls_.finish_frame(frame.seconds);
    if (focus_ != Focus::game) intent = {};
    if (intent.has(Action::keys)) shows_keys_ = !shows_keys_;
    if (intent.has(Action::overlay))
        tell(views_.set(DebugViews::master, !views_.is_on(DebugViews::master)));
    if (auto played = play_->frame(frame, intent); !played) return played;
    for (const std::string& warning : play_->viewpoint().stage.take_warnings())
        notices_.add(warning);

    if (focus_ != Focus::menu) draw_hud(*play_, controls_);
    if (focus_ == Focus::game) draw_keys(*play_, controls_, shows_keys_);
    if (views_.is_on(DebugViews::master)) draw_overlay(*play_);
    if (focus_ == Focus::console) console_.draw(play_->console());
    if (play_->console().quit_requested()) wish_ = {WishKind::quit};
    if (focus_ == Focus::menu && wish_.kind == WishKind::stay)
        wish_ = menu_.draw(launch_, *play_, controls_);

    constexpr std::array focus_names = {"", "menu | ", "console | "};
    window_.set_title(std::string("Karst | ") + focus_names[static_cast<std::size_t>(focus_)] +
                      (controls_.awaited() ? "press a key" : play_->hand().status()));
    return {};
}

Result<> Application::edit_frame(const Frame& frame) {
    controls_.let_go();
    // Guests play on. Their host stands still.
    if (paused_ && paused_->session().hosting() != nullptr &&
        tell(paused_->session().step({}, frame.seconds)))
        tell(finish());
    const Result<EditMode::Wish> wish = editing_->frame(frame);
    if (!wish) return wish.error();
    if (*wish == EditMode::Wish::play) wish_ = {WishKind::resume};
    if (*wish != EditMode::Wish::quit) {
        if (!editing_->is_asking()) after_editing_ = {};
        return {};
    }
    close_editor();
    wish_ = after_editing_.kind == WishKind::open ? std::exchange(after_editing_, {})
                                                  : Menu::Wish{WishKind::quit};
    return {};
}

Result<> Application::grant(const Menu::Wish& wish) {
    const bool leaves_level =
        wish.kind == WishKind::quit ||
        (wish.kind == WishKind::open &&
         (!is_trial_ || !wish.options.join.empty() || wish.choice.file != launch_.choice.file));
    if (leaves_level && editing_ && !editing_->is_saved()) {
        after_editing_ = wish;
        if (!tell(enter_editor())) editing_->ask_to_quit();
        return {};
    }
    switch (wish.kind) {
        case WishKind::stay: break;
        case WishKind::resume: play_ ? set_focus(Focus::game) : leave_editor(); break;
        case WishKind::edit: tell(enter_editor()); break;
        case WishKind::quit: is_done_ = true; break;
        case WishKind::open:
            if (leaves_level) close_editor();
            return open(wish);
        case WishKind::reset:
            return tell(reset_world(play_->session().world())) ? Result<>()
                                                               : replace_session(launch_);
        case WishKind::default_keys:
            controls_.bindings() = {};
            tell(write_keys(controls_.bindings()));
    }
    return {};
}

Result<> Application::open(const Menu::Wish& wish) {
    // A level that is being tried out is played as it is in the editor, not as it is in its file.
    Result<SessionSettings> launch =
        editing_ ? SessionSettings{wish.options, wish.choice, launch_.scene}
                 : SessionSettings::prepare(wish.options, wish.choice, log());
    if (!launch) {
        notices_.add(launch.error().message);
        return play_ ? Result<>() : open_session(launch_);
    }
    launch->options.no_save = no_save_ || editing_;
    return replace_session(*std::move(launch));
}

Result<> Application::replace_session(SessionSettings launch) {
    // A new world may need the old one's save or port. A guest needs neither.
    if (launch.options.join.empty()) tell(finish());
    if (tell(open_session(launch))) return play_ ? Result<>() : open_session(launch_);
    launch_ = std::move(launch);
    return {};
}

Result<> Application::open_session(const SessionSettings& launch) {
    Result<std::unique_ptr<PlayMode>> opened =
        PlayMode::open(launch, quality_for(launch.options, window_), views_, log());
    if (!opened) return opened.error();
    tell(finish());
    play_ = *std::move(opened);
    play_->viewpoint().stage.settings() = picture_;
    set_focus(Focus::game);
    return {};
}

Result<> Application::enter_editor() {
    if (!launch_.options.join.empty())
        return Error{ErrorCode::not_authority,
                     "a server's world cannot be edited; open a scene from the menu"};
    if (launch_.choice.is_baked())
        return Error{ErrorCode::not_allowed,
                     "a pack cannot be edited; open the scene that it was baked from"};
    if (!editing_) {
        const Result<std::filesystem::path> file = launch_.choice.file_to_edit();
        if (!file) return file.error();
        const bool is_blank = !play_ && editor::is_blank_level(launch_.choice.file);
        auto opened =
            EditMode::open({launch_.scene, *file,
                            is_blank ? LevelToEdit::Origin::blank : LevelToEdit::Origin::scene},
                           sandbox_world_options(), quality_for(launch_.options, window_),
                           play_ ? std::optional(play_->viewpoint().camera) : std::nullopt);
        if (!opened) return opened.error();
        editing_ = *std::move(opened);
        played_version_ = 0;
    }
    if (play_) {
        paused_ = std::move(play_);
        // Nothing saves it while it waits.
        game::Session& session = paused_->session();
        if (session.authority()->has_save()) tell(session.world().save());
    }
    set_focus(Focus::game);
    window_.set_title("Karst | editing");
    return {};
}

void Application::leave_editor() {
    after_editing_ = {};
    const std::optional<WorldPos> start = editing_->take_start();
    const std::uint64_t version = editing_->version();
    if (paused_ && !start && version == played_version_) return resume_paused();
    Result<Scene> scene = editing_->playable();
    if (!scene) return notices_.add(scene.error().message);
    SessionSettings trial{launch_.options, SceneChoice::of_file(editing_->text_file()),
                          *std::move(scene)};
    if (start) trial.scene.spawn = start;
    trial.options.listen.clear();
    trial.options.save = {};
    trial.options.no_save = true;
    if (tell(open_session(trial))) return;
    launch_ = std::move(trial);
    is_trial_ = true;
    played_version_ = version;
    play_->viewpoint().camera.look_along(editing_->camera().ahead());
    notices_.add("trying out the level; digs are not kept");
}

void Application::resume_paused() {
    play_ = std::move(paused_);
    set_focus(Focus::game);
}

void Application::close_editor() {
    editing_.reset();
    is_trial_ = false;
    if (paused_) resume_paused();
}

void Application::replace_level() {
    std::optional<LevelToEdit> level = editing_->take_next_level();
    if (!level) return;
    for (const std::string& warning : level->scene.warnings) notices_.add(warning);
    auto opened = EditMode::open(*std::move(level), sandbox_world_options(),
                                 quality_for(launch_.options, window_));
    if (!opened) return notices_.add(opened.error().message);
    tell(finish());
    editing_ = *std::move(opened);
}

bool Application::tell(const Result<>& result) {
    if (!result) notices_.add(result.error().message);
    return !result;
}

}  // namespace karst::sandbox
