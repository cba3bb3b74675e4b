#pragma once

#include "sandbox/edit/edit_mode.hpp"
#include "sandbox/ui/console_panel.hpp"
#include "sandbox/ui/hud.hpp"
#include "sandbox/ui/menu.hpp"

namespace karst::sandbox {

/// The window's loop. It plays or edits, and goes from one session to the next.
class Application {
public:
    Application(Window& window, SessionSettings launch);

    /// Opens the session or the editor, as the launch says.
    Result<> start();
    /// Null while editing.
    PlayMode* play() { return play_.get(); }
    /// Until the user quits.
    Result<> run();
    /// Ends the session, and saves it.
    Result<> finish();

private:
    /// What has the keyboard while playing.
    enum class Focus { game, menu, console };

    std::vector<SDL_Event> poll();
    /// Gives whether the event is used up.
    bool take(const SDL_Event& event);
    void set_focus(Focus focus);
    Result<> play_frame(const Frame& frame);
    Result<> edit_frame(const Frame& frame);
    /// Between two frames, since it may take long and replace what they draw.
    Result<> grant(const Menu::Wish& wish);
    Result<> open(const Menu::Wish& wish);
    /// Goes back to the last launch if this one fails. An error leaves nothing to show.
    Result<> replace_session(SessionSettings launch);
    Result<> open_session(const SessionSettings& launch);
    Result<> enter_editor();
    void leave_editor();
    /// Puts the level that the user has chosen in the editor, if any.
    void replace_level();
    void resume_paused();
    void close_editor();
    /// Whether a failure was told to the player.
    bool tell(const Result<>& result);
    game::Log log() {
        return [this](std::string_view line) { notices_.add(line); };
    }

    Window& window_;
    SessionSettings launch_;
    Ui ui_;
    Controls controls_;
    DebugViews views_;
    RenderSettings picture_;  ///< Goes from one session to the next.
    Notices notices_;
    Menu menu_;
    ConsolePanel console_;
    std::unique_ptr<EditMode> editing_;  ///< It stays while its level is tried out.
    std::unique_ptr<PlayMode> play_;
    /// Behind the editor. It goes on if the level is as it was when this began.
    std::unique_ptr<PlayMode> paused_;
    std::uint64_t played_version_ = 0;  ///< Of the level, when the session began.
    bool is_trial_ = false;  ///< The session is of the editor's level, and not of a file.
    Focus focus_ = Focus::game;
    Menu::Wish wish_;
    Menu::Wish after_editing_;  ///< Waits for an answer about unsaved work.
    bool shows_keys_ = false, swallows_text_ = false, is_done_ = false;
    bool no_save_;  ///< As the command line has it.
};

}  // namespace karst::sandbox
