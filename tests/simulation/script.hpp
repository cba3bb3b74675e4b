#pragma once

#include <string>

#include <karst/world.hpp>

#include "simulation/text.hpp"

// A run in the words of docs/commands.md and docs/scenes.md.
namespace karst::simulation {

/// Whether lines go to standard output. Each goes at once, so a crash loses none.
void print_script(bool is_on);
void print_line(const std::string& line);

template <class... Parts>
void command(const Parts&... parts) {
    print_line(text(parts...));
}

/// For what the console cannot say.
template <class... Parts>
void comment(const Parts&... parts) {
    print_line(text("# ", parts...));
}

/// A list in a setting: "1,2,3".
std::string listed(Vec3 v);
std::string listed(WorldPos p);
std::string listed(Rotation rotation);

std::string command_of(const Edit& edit);
std::string command_of(const ToolRequest& request);
/// Each setting has a space before it.
std::string settings_of(const VolumeDef& volume);
std::string settings_of(const DiggerDef& rules);
std::string scene_of(const Layout& layout);

}  // namespace karst::simulation
