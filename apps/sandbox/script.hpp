#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "console/console.hpp"
#include "sandbox/debug/debug_views.hpp"
#include "sandbox/render/camera.hpp"

namespace karst::sandbox {

using Script = std::vector<std::string>;  ///< Its lines.

struct ScriptOutcome {
    bool ok = true;  ///< No command failed.
    bool quit = false;
    Camera camera;  ///< At the player's eye, unless the script has put it elsewhere.
};

Result<Script> read_script(const std::filesystem::path& file);

/// Runs the console's commands, with `camera`, `look` and `show` added, and prints the answers.
ScriptOutcome run_script(const Script& script, game::Session& session, DebugViews& views,
                         console::Format format);

}  // namespace karst::sandbox
