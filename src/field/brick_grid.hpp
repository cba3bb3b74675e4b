#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "core/coords.hpp"

namespace karst::detail {

struct BrickSpace;
using BrickPos = GridPos<BrickSpace>;
using BrickBox = GridBox<BrickSpace>;

inline constexpr int brick_shift = 3;
inline constexpr int brick_side = 1 << brick_shift;
inline constexpr int brick_samples = brick_side * brick_side * brick_side;

constexpr BrickPos brick_of(VoxelPos v) { return coarser<BrickSpace>(v, brick_shift); }
constexpr BrickBox bricks_of(const VoxelBox& box) { return coarser<BrickSpace>(box, brick_shift); }
constexpr VoxelBox samples_of(const BrickBox& box) { return finer<VoxelSpace>(box, brick_shift); }
constexpr VoxelBox samples_of(BrickPos brick) { return samples_of(BrickBox::of(brick)); }

constexpr std::size_t index_in_brick(VoxelPos v) {
    constexpr int mask = brick_side - 1;
    return ((v.z & mask) * brick_side + (v.y & mask)) * brick_side + (v.x & mask);
}

/// Signed distances at whole coordinates, in bricks of 8³. Those that are far from the surface
/// throughout share two bricks, and all beyond the box is far outside.
template <class Distance>
class BrickGrid {
public:
    using Brick = std::array<Distance, brick_samples>;
    static constexpr std::uint32_t outside = 0, inside = 1;

    BrickGrid(const BrickBox& box, Distance limit)
        : box_(box), slots_(static_cast<std::size_t>(box.count()), outside), bricks_(2) {
        bricks_[outside].fill(limit);
        bricks_[inside].fill(static_cast<Distance>(-limit));
    }

    const BrickBox& box() const { return box_; }
    Distance limit() const { return bricks_[outside][0]; }
    std::size_t bytes() const {
        return slots_.size() * sizeof(std::uint32_t) + bricks_.size() * sizeof(Brick);
    }

    /// `outside`, `inside`, or above those if the brick has samples of its own.
    std::uint32_t slot(BrickPos p) const {
        return box_.contains(p) ? slots_[box_.index(p)] : outside;
    }
    const Brick& brick(BrickPos p) const { return bricks_[slot(p)]; }
    Distance at(VoxelPos p) const { return brick(brick_of(p))[index_in_brick(p)]; }

    void set_inside(BrickPos p) { slots_[box_.index(p)] = inside; }
    /// Gives the brick samples of its own, if it has none.
    Brick& own(BrickPos p) {
        std::uint32_t& place = slots_[box_.index(p)];
        if (place <= inside) {
            bricks_.push_back(bricks_[place]);
            place = static_cast<std::uint32_t>(bricks_.size() - 1);
        }
        return bricks_[place];
    }
    /// Replaces every sample, and so the limit too.
    template <class Change>
    void transform(Change&& change) {
        for (Brick& samples : bricks_) std::ranges::transform(samples, samples.begin(), change);
    }

private:
    BrickBox box_;
    std::vector<std::uint32_t> slots_;
    std::deque<Brick> bricks_;
};

}  // namespace karst::detail
