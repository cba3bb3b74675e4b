#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "console/console.hpp"
#include "sandbox/world_presenter.hpp"

namespace karst::sandbox {

using Script = std::vector<std::string>;  ///< Its lines.

/// What the sandbox's own commands act on.
struct Viewpoint {
    WorldPresenter& stage;
    DebugViews& views;
    Camera camera = {};
    std::optional<WorldPos> eye = {};  ///< Where `camera` has put it. None: with the player.
};

struct ScriptOutcome {
    bool ok = true;  ///< No command failed.
    bool quit = false;
};

/// At the player's eye, and turned to the scene's `look_at`.
Camera first_camera(const game::Session& session);

/// Adds `camera`, `look`, `show`, `render` and `render-stats`.
void add_view_commands(console::Console& console, Viewpoint& viewpoint);

/// Waits for the ground, and draws what the viewpoint shows of a session in which no time passes.
Result<> draw_still(game::Session& session, Viewpoint& viewpoint, const RenderTarget& canvas);

Result<Script> read_script(const std::filesystem::path& file);

/// Runs the console's commands, with those above and `frame`, and prints the answers.
ScriptOutcome run_script(const Script& script, game::Session& session, Viewpoint& viewpoint,
                         Extent size, console::Format format);

}  // namespace karst::sandbox
