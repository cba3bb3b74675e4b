#pragma once

#include <karst/edit.hpp>
#include <karst/events.hpp>

#include "rules/undo_step.hpp"

namespace karst::detail {

/// What a change does to each volume's count. The change is yet to be made.
Result<std::vector<Edited>> account_for(const UndoStep& change, AuthorId author,
                                        const VolumeSet& volumes);
EditResult sum_of(const std::vector<Edited>& accounts);

/// The world's clock, and the events since it last moved.
class EventQueue {
public:
    double now() const { return now_; }
    /// Also hands the gathered events to the game.
    void advance(double seconds);

    const Events& published() const { return published_; }
    Events& gathering() { return gathering_; }

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);

private:
    double now_ = 0;
    Events gathering_, published_;
};

}  // namespace karst::detail
