#pragma once

#include <map>
#include <span>
#include <vector>

#include <karst/shapes.hpp>

#include "rules/undo_step.hpp"

namespace karst::detail {

/// The bodies that rock must not close on.
class Characters {
public:
    void place(AuthorId player, const Capsule& body) { players_[player] = body; }
    void remove(AuthorId player) { players_.erase(player); }
    /// Those without a digger.
    Result<> set_others(std::span<const Capsule> bodies);

    std::vector<Capsule> all() const;
    /// Whether the change's new rock enters a body. Rock that one only stands on does not.
    bool are_in_the_way(const UndoStep& change, const VolumeSet& volumes) const;

private:
    std::map<AuthorId, Capsule> players_;
    std::vector<Capsule> others_;
};

}  // namespace karst::detail
