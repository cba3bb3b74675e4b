#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "smoke/flood.hpp"
#include "smoke/spread.hpp"

namespace karst::detail {

/// One cloud: its definition, its schedule, and the spreads that still show.
struct CloudState {
    CloudState(CloudId number, WorldPos origin, const SmokeDef& def, std::uint32_t noise_seed)
        : id(number), smoke(def), lattice(origin, def), seed(noise_seed) {}

    /// Null if it has none. The first stands for all earlier times too.
    const Spread* spread_at(Millis time) const;
    Spread::Moment moment(Millis time) const { return {smoke, schedule, time}; }
    Cloud at(Millis time) const;
    void forget_spreads();

    CloudId id;
    SmokeDef smoke;
    Lattice lattice;
    std::uint32_t seed;
    Schedule schedule;
    std::deque<std::shared_ptr<const Spread>> spreads;
    std::uint32_t generation = 0;  ///< Grows whenever it forgets them all.

    // The rest is of this machine alone.
    std::map<BlockPos, Walls> probed;  ///< As they are now, open ones too.
    bool is_stale = false;  ///< Whether any that its last spread rests on may have changed.
    SmokePhase told = SmokePhase::idle;  ///< To the game.
};

}  // namespace karst::detail
