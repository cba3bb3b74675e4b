#pragma once

#include <karst/digger.hpp>

#include "game/event_log.hpp"

namespace karst::game {

/// What only the program that owns the world has. A player is known by the author of its edits.
class Authority {
public:
    virtual ~Authority() = default;

    /// With all that has happened up to now.
    virtual EventLog& events() = 0;
    /// The tool of that player, or with none named, of the only one. Valid until the next step.
    virtual Result<Digger*> digger(AuthorId player) = 0;
    /// What that tool would hit.
    virtual Result<Target> target(AuthorId player, const ToolRequest& request) = 0;
};

}  // namespace karst::game
