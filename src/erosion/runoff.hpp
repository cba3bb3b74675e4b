#pragma once

#include <cstdint>

#include "erosion/height_field.hpp"

namespace karst::detail {

/// How one rainfall wears the ground.
struct Rain {
    float cut = 0;             ///< Voxels that a full stream takes from a steep bed.
    float sediment = 1;        ///< 0 to 1: how readily streams drop their load.
    float depth = far_height;  ///< Streams cut less and less as they near this under the start.
    std::uint64_t seed = 0;
    int x = 0, z = 0;  ///< Of the first column, so that fields which overlap wander alike.
};

/// Rain that runs down a field. Each column hands its water and its load to all lower neighbours,
/// cuts by how much water it has and how steep it is, and drops its load where the slope eases.
class Runoff {
public:
    /// `weights` scales what happens to each column. It may be empty.
    Runoff(SharedHeights field, const Rain& rain, std::vector<float> weights = {})
        : field_(std::move(field)), rain_(rain), weights_(std::move(weights)) {}

    /// Of one rainfall, each about as long as a row.
    int turns() const { return 3 * field_->depth; }
    void run(int turn);

private:
    struct Flow {
        float water = 1, load = 0;
    };

    void count_donors(int row);
    /// False once all have been.
    bool drain_next();
    void drain(std::size_t i);
    float move_with_banks(std::size_t i) const;
    void settle(int row);

    SharedHeights field_;
    Rain rain_;
    std::vector<float> weights_;
    std::vector<Flow> flows_;
    std::vector<float> moves_, next_;
    std::vector<std::uint8_t> donors_;  ///< The higher neighbours that have yet to be drained.
    std::vector<std::array<std::int8_t, 2>> leanings_;
    std::vector<std::uint32_t> ready_;
};

/// Lengths are in voxels.
struct WaterErosion {
    /// No gully is deeper than this many times `depth`.
    static constexpr float deepest = 1.4F;

    float depth = 0, spacing = 0, sediment = 0;
    std::uint64_t seed = 0;
};

/// Cuts gullies on coarse copies of the field and then on finer ones, and leaves no new hollow.
void add_water_erosion(Stages& stages, const SharedHeights& field, const WaterErosion& erosion);

}  // namespace karst::detail
