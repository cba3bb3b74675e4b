#include "ground/block_base.hpp"

#include "core/maths.hpp"

namespace karst::detail {

BlockBase::BlockBase(const Sides& sides, BlockShape shape, MaterialId fill)
    : Base(sides),
      shape_(shape),
      solid_(
          Solid::of(shape == BlockShape::cylinder ? Solid::Kind::cylinder : Solid::Kind::ellipsoid,
                    (sides.min + sides.max) / 2, (sides.max - sides.min) / 2)),
      fill_(fill) {}

std::shared_ptr<const Base> BlockBase::coarser(int level) const {
    return std::make_shared<BlockBase>(sides().coarser(level), shape_, fill_);
}

// The tip of a slender shape may pass between the centres of its outermost voxels.
VoxelBox BlockBase::rock_bounds() const {
    VoxelBox box = bounds();
    if (shape_ == BlockShape::box) return box;
    const VoxelPos size = bounds().size();
    const auto is_round = [&](int axis) { return axis != 1 || shape_ != BlockShape::cylinder; };
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_round(axis)) continue;
        double squared = 1 - 1e-4;
        for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
            if (is_round(other) && size[other] % 2 == 0) squared -= 1.0 / size[other] / size[other];
        }
        const std::int32_t empty = floor_to_grid(size[axis] * (1 - std::sqrt(squared)) / 2 + 0.5);
        box.min[axis] += empty;
        box.max[axis] -= empty;
    }
    return box;
}

std::optional<std::uint8_t> BlockBase::uniform_material(const VoxelBox& /*box*/) const {
    return shape_ == BlockShape::box ? std::optional(fill_.value) : std::nullopt;
}

Side BlockBase::unbounded_side(const VoxelBox& box) const {
    if (shape_ == BlockShape::box) return Side::rock;
    // Squared distances from the centre, on a scale that makes the shape round with radius 1.
    double nearest = 0;
    double furthest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis == 1 && shape_ == BlockShape::cylinder) continue;
        const double centre = parts(solid_.centre_in_voxels())[axis];
        const double half = parts(solid_.half_size_in_voxels())[axis];
        const double low = (box.min[axis] + 0.5 - centre) / half;
        const double high = (box.max[axis] - 0.5 - centre) / half;
        const double closest = std::clamp(0.0, low, high);
        nearest += closest * closest;
        furthest += std::max(low * low, high * high);
    }
    constexpr double rounding = 1e-4;
    if (nearest > 1 + rounding) return Side::air;
    return furthest < 1 - rounding ? Side::rock : Side::either;
}

void BlockBase::sample_unbounded(const GridView& out) const {
    // The bounds cut a box out of endless rock.
    if (shape_ == BlockShape::box) return out.fill(deep_rock, fill_.value);
    out.fill(deep_air, 0);
    add_solid(solid_, out.box, out.distance);
    out.fill_rock(fill_.value);
}

}  // namespace karst::detail
