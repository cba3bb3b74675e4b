#pragma once

#include <functional>
#include <string>
#include <vector>

#include "console/arguments.hpp"
#include "console/fields.hpp"
#include "game/session.hpp"

namespace karst::console {

/// What a session must have for a command to make sense in it.
enum class Needs { nothing, authority, player, own_clock, guests };

struct Command {
    std::string usage;  ///< Its name and arguments, as in Syntax.
    std::string help;
    Needs needs = Needs::nothing;
    std::function<Result<Fields>(game::Session&, Arguments&)> run;
    std::string settings;                 ///< Their keys, for the help. Empty: it takes none.
    std::string_view more;                ///< As in Syntax.
    std::vector<std::string_view> words;  ///< For completion: what its own arguments may be.

    std::string_view name() const { return std::string_view(usage).substr(0, usage.find(' ')); }
};

// The language, by topic. A new command is a function and a row in one of these.
std::vector<Command> edit_commands();
std::vector<Command> erosion_commands();
std::vector<Command> history_commands();
std::vector<Command> query_commands();
std::vector<Command> voxel_commands();
std::vector<Command> region_commands();
std::vector<Command> foliage_commands();
std::vector<Command> event_commands();
std::vector<Command> player_commands();
std::vector<Command> path_commands();
std::vector<Command> smoke_commands();
std::vector<Command> water_commands();
std::vector<Command> rule_commands();
std::vector<Command> mesh_commands();
std::vector<Command> volume_commands();
std::vector<Command> body_commands();
std::vector<Command> ground_commands();
std::vector<Command> tile_commands();
std::vector<Command> spline_commands();
std::vector<Command> save_commands();
std::vector<Command> server_commands();
std::vector<Command> world_commands();

/// Adds up the volumes' amounts of each material.
Counts counts_by_name(const Amounts& amounts);
/// The answer of every command that edits.
Result<Fields> edit_fields(const Result<EditResult>& result);
/// Reads the settings that every edit has, and makes or previews it.
Result<Fields> submit_edit(game::Session& session, Arguments& arguments, const Edit& edit);
Result<Fields> no_fields(const Result<>& result);
std::string name_of(SmokePhase phase);
inline std::string name_of(Stress stress) {
    return stress == Stress::tension ? "tension" : "compression";
}
/// Adds the names of a volume and, if there is one, of its material.
Fields with_material(Fields fields, const World& world, VolumeId volume, MaterialId material);

Result<Volume> find_volume(const World& world, std::string_view name);
/// The setting `player=NUMBER`.
std::optional<AuthorId> read_player(scene::Table& settings);

}  // namespace karst::console
