#pragma once

#include <functional>
#include <string>
#include <vector>

#include "console/arguments.hpp"
#include "console/fields.hpp"
#include "game/session.hpp"

namespace karst::console {

/// What a session must have for a command to make sense in it.
enum class Needs { nothing, authority, player, own_clock };

struct Command {
    std::string usage;  ///< Its name and arguments, in the form that Arguments::parse reads.
    std::string help;
    Needs needs = Needs::nothing;
    std::function<Result<Fields>(game::Session&, const Arguments&)> run;

    std::string_view name() const { return std::string_view(usage).substr(0, usage.find(' ')); }
};

// The language, by topic. A new command is a function and a row in one of these.
std::vector<Command> edit_commands();
std::vector<Command> query_commands();
std::vector<Command> player_commands();
std::vector<Command> world_commands();

/// Adds up the volumes' amounts of each material.
Counts counts_by_name(const Amounts& amounts);
/// The answer of every command that edits.
Result<Fields> edit_fields(const Result<EditResult>& result);

}  // namespace karst::console
