#pragma once

#include <karst/water.hpp>

#include "volume/volume_tree.hpp"

namespace karst::detail {

/// The game's own ground, as water meets it: a slab under its surface, so that a volume's caves
/// below it still hold water.
class OwnGround {
public:
    static constexpr int thickness_in_cells = 2;

    explicit OwnGround(GroundHeight height = {}) : height_(std::move(height)) {}

    explicit operator bool() const { return height_ != nullptr; }
    /// None where the game has no ground, or a patch stands in for it.
    std::optional<double> top_at(const VolumeFinder& volumes, double x, double z) const;

private:
    GroundHeight height_;
};

}  // namespace karst::detail
