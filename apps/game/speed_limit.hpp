#pragma once

#include <karst/geometry.hpp>

namespace karst::game {

/// Judges the moves that a client reports: each spends the time that a walker needs for it.
class SpeedLimit {
public:
    /// A lossy link holds reports back and then delivers them together, so time can be saved up.
    static constexpr double most_saved_seconds = 4;

    void pass(double seconds);
    /// A move that is refused spends nothing.
    bool allow(WorldPos from, WorldPos to);

private:
    double saved_seconds_ = 1;
};

}  // namespace karst::game
