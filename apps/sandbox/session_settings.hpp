#pragma once

#include "game/session.hpp"
#include "sandbox/options.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/scene_choice.hpp"
#include "sandbox/window.hpp"
#include "sandbox/world_presenter.hpp"

namespace karst::sandbox {

/// All that a session is started from. The command line gives the first, and the menu changes it.
struct SessionSettings {
    /// Reads the scene, unless the options join a server.
    static Result<SessionSettings> prepare(Options options, SceneChoice choice,
                                           const game::Log& log);

    Result<std::unique_ptr<game::Session>> open(const game::Log& log) const;
    /// What the scene's files are relative to.
    std::filesystem::path folder() const { return choice.file.parent_path(); }

    Options options;
    SceneChoice choice;
    Scene scene;
};

/// With its viewer at the player.
Result<WorldPresenter> stage_for(game::Session& session, const SessionSettings& launch,
                                 const Quality& quality);
WorldOptions sandbox_world_options();
/// The preset that the options name, or else what suits the window.
Quality quality_for(const Options& options, const Window& window);
void log_line(std::string_view text);

}  // namespace karst::sandbox
