#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <karst/result.hpp>

#include "game/hosted_world.hpp"
#include "game/hosting.hpp"
#include "sandbox/render/camera.hpp"

namespace karst::sandbox {

/// The command line. What is empty was not given.
struct Options {
    std::filesystem::path scene, script, screenshot, screen_text;
    game::SaveDef save;
    bool no_save = false, edit = false;
    std::string join, listen;
    std::filesystem::path identity;
    game::ServeDef serving;  ///< The password is for `join` too.
    bool predicts = true;
    double lag_milliseconds = 0, loss_percent = 0;
    std::string quality;  ///< One of quality_presets.
    Extent size = {1280, 720};
    std::optional<double> view_distance;  ///< Metres.
    bool json = false;
    std::string help;  ///< If it was asked for; then there is nothing else to do.
};

Result<Options> parse_options(int argc, const char* const* argv);

}  // namespace karst::sandbox
