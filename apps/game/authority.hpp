#pragma once

#include <karst/digger.hpp>

#include "game/event_log.hpp"
#include "game/messages.hpp"

namespace karst::game {

/// What only the program that owns the world has. A player is known by the author of its edits.
class Authority {
public:
    virtual ~Authority() = default;

    /// Lets the world save, page and hand over its events, with no time passing.
    virtual void update() = 0;
    virtual bool has_save() const = 0;
    /// Null with no save.
    virtual Storage* storage() = 0;
    /// For a long command to ask now and then. Fails once the program is to stop.
    virtual Result<> check_interruption() const = 0;
    /// Call it last. Saves, if there is a save, and logs what is still to be told.
    virtual Result<> finish() = 0;
    /// The scene's palette.
    virtual std::span<const MaterialDef> materials() const = 0;

    /// The scene's [smoke].
    virtual const SmokeDef& smoke_def() const = 0;

    /// With all that has happened up to now.
    virtual EventLog& events() = 0;
    /// The tool of that player, or with none named, of the only one. Valid until the next step.
    virtual Result<Digger*> digger(AuthorId player) = 0;
    /// What that tool would hit.
    virtual Result<Target> target(AuthorId player, const ToolRequest& request) = 0;
    virtual Result<OtherPlayer> add_creature(WorldPos feet) = 0;
};

}  // namespace karst::game
