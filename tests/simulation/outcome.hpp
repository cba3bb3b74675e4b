#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <karst/world.hpp>

namespace karst::simulation {

/// What is true of each subject, in words: "land: ground" -> "12 chunks, ...". Before the colon
/// stands its owner: a volume, a key of the game's data, a region or a player.
using Facts = std::map<std::string, std::string>;

/// What another program has done to the save.
struct ForeignChange {
    std::set<std::string> owners;   ///< Of all the facts that it may have changed.
    std::optional<Facts> expected;  ///< Their ground and fragments now, if that is known.
    bool must_be_kept = false;  ///< Whether it has overtaken changes that the game was promised.
};

/// What a player asked for, and under which rules.
struct Act {
    std::string player;
    AuthorId author;
    DiggerDef rules;
    ToolRequest request;  ///< Of an edit in the player's name, only the tool that it stands for.
    /// Where the tool was used from. None for an edit in the player's name, or beside a teleport.
    std::optional<WorldPos> eye;
    bool is_thrown = false;  ///< Whether it is a PlayerAction, which changes no ground.
};

/// A call that may change what is saved.
struct Call {
    Result<EditResult> result;
    std::optional<Act> act;  ///< None for the game's own.
};

/// What the game was told in one step.
struct Outcome {
    std::vector<Call> calls;
    /// What every call and query gave, in words.
    std::string answers;
    bool has_error = false;
    /// Errors that nothing but a failure of storage excuses.
    std::vector<std::string> unexpected_errors;

    std::set<std::string> replaced;  ///< Volumes that were given other ground.
    bool is_dig = false;             ///< Whether the step was a dig or an explosion.
    /// Cubic metres that the step has added to the water. Unset if its call does not say.
    std::optional<double> poured = 0;
    std::optional<ForeignChange> foreign;

    std::optional<Events> events;  ///< If the world was updated.
    /// Volumes whose rock has broken or fallen in that update, of which only events tell.
    std::set<std::string> changed_by_update;
    double seconds = 0;
    bool are_jobs_done = false;  ///< Whether the workers kept up with that update.

    bool is_saved = false;  ///< Whether the game was told that all so far would survive a crash.
    SaveId save_begun;
    bool has_restarted = false;
};

}  // namespace karst::simulation
