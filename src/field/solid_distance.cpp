#include "core/maths.hpp"
#include "field/solid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/solid_distance.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

using NarrowTag = hn::Rebind<Steps, FloatTag>;

/// Vectors start a whole number of them from the box's side, so none spills out of a chunk's row.
std::int32_t first_vector(const VoxelBox& box, const VoxelBox& part) {
    return part.min.x - (part.min.x - box.min.x) % static_cast<std::int32_t>(float_lanes);
}

struct Points {
    Floats x, y, z;
};

HWY_INLINE Points repeated(Vec3 v) {
    return {floats(static_cast<float>(v.x)), floats(static_cast<float>(v.y)),
            floats(static_cast<float>(v.z))};
}
HWY_INLINE Floats dot(const Points& a, const Points& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Floats length(const Points& a) { return hn::Sqrt(dot(a, a)); }

// One Newton step toward the surface: exact on it, and close within the band.
HWY_INLINE Floats ellipsoid_distance(const Points& p, const Points& half) {
    const Points scaled{p.x / half.x, p.y / half.y, p.z / half.z};
    const Floats size = length(scaled);
    const Floats slope = length({scaled.x / half.x, scaled.y / half.y, scaled.z / half.z});
    const Floats at_centre = hn::Neg(hn::Min(half.x, hn::Min(half.y, half.z)));
    return hn::IfThenElse(slope > floats(0), size * (size - floats(1)) / slope, at_centre);
}

// Boxes and cylinders take the greatest distance to a face's plane, which keeps their edges sharp.
template <Solid::Kind kind>
HWY_INLINE Floats distance_to(const Points& p, const Points& half) {
    const Floats past_end = hn::Abs(p.y) - half.y;
    if constexpr (kind == Solid::Kind::ellipsoid) {
        return ellipsoid_distance(p, half);
    } else if constexpr (kind == Solid::Kind::box) {
        return hn::Max(hn::Max(hn::Abs(p.x) - half.x, hn::Abs(p.z) - half.z), past_end);
    } else if constexpr (kind == Solid::Kind::cylinder) {
        const Floats around = ellipsoid_distance({p.x, floats(0), p.z}, {half.x, half.x, half.z});
        return hn::Max(around, past_end);
    } else {
        return length({p.x, hn::Max(past_end, floats(0)), p.z}) - half.x;
    }
}

template <Solid::Kind kind>
void add(const Solid& solid, const VoxelBox& box, Steps* distance) {
    const VoxelBox part = box & solid.box();
    if (part.empty()) return;
    // Offsets from the centre are whole voxels plus one fraction, so they are as exact far from the
    // origin as near it, and do not depend on where the box begins.
    const Vec3 centre = solid.centre_in_voxels();
    const VoxelPos home = voxel_at(centre);
    const Points fraction = repeated(centre_of(home) - centre);
    const Points half = repeated(solid.half_size_in_voxels());
    const bool turned = solid.turn != Solid::unturned;
    const Rotation rotation = solid.rotation();
    const Points own_x = repeated(rotation * Vec3{.x = 1});
    const Points own_y = repeated(rotation * Vec3{.y = 1});
    const Points own_z = repeated(rotation * Vec3{.z = 1});

    const NarrowTag steps_tag;
    constexpr auto lanes = static_cast<std::int32_t>(float_lanes);
    const std::size_t stride = box.size().x;
    for (std::int32_t x = first_vector(box, part); x < part.max.x; x += lanes) {
        const Ints xs = hn::Iota(IntTag{}, x);
        const auto in_part = hn::And(xs > ints(part.min.x - 1), xs < ints(part.max.x));
        Points p{to_floats(xs - ints(home.x)) + fraction.x, floats(0), floats(0)};
        for (std::int32_t z = part.min.z; z < part.max.z; ++z) {
            p.z = floats(static_cast<float>(z - home.z)) + fraction.z;
            Steps* row = distance + box.index({x, part.min.y, z});
            for (std::int32_t y = part.min.y; y < part.max.y; ++y, row += stride) {
                p.y = floats(static_cast<float>(y - home.y)) + fraction.y;
                const Points own = turned ? Points{dot(p, own_x), dot(p, own_y), dot(p, own_z)} : p;
                const Ints steps =
                    hn::IfThenElse(in_part, to_steps(distance_to<kind>(own, half)), ints(deep_air));
                hn::StoreU(hn::Min(hn::DemoteTo(steps_tag, steps), hn::LoadU(steps_tag, row)),
                           steps_tag, row);
            }
        }
    }
}

/// Four rows of four slices of one vector, or fewer at the far sides of a box.
struct SphereBlock {
    static constexpr std::int32_t side = 4;

    std::array<float, side> y, z;  ///< The squares of their offsets from the centre.
    std::int32_t rows, slices;
    std::size_t row_stride, slice_stride;

    template <class StepsAt>
    HWY_INLINE void add(Steps* first, StepsAt&& steps_at) const {
        for (std::int32_t k = 0; k < slices; ++k, first += slice_stride) {
            Steps* row = first;
            for (std::int32_t j = 0; j < rows; ++j, row += row_stride)
                hn::StoreU(hn::Min(steps_at(j, k), hn::LoadU(NarrowTag{}, row)), NarrowTag{}, row);
        }
    }
};

// Most of a sphere's box is far from its surface and needs no square roots. Whole blocks are tested
// for that, since a test of each row mispredicts too often to gain anything.
void add_sphere(const Solid& solid, const VoxelBox& box, Steps* distance) {
    const VoxelBox part = box & solid.box();
    if (part.empty()) return;
    const Vec3 centre = solid.centre_in_voxels();
    const VoxelPos home = voxel_at(centre);
    const Vec3 fraction = centre_of(home) - centre;
    const auto radius = static_cast<float>(solid.half_size_in_voxels().x);
    const auto [inner, outer] = solid.squared_band();
    const auto square_offsets = [](std::array<float, SphereBlock::side>& squares,
                                   std::int32_t whole, double rest) {
        for (float& square : squares) {
            const float offset = static_cast<float>(whole++) + static_cast<float>(rest);
            square = offset * offset;
        }
        return std::ranges::min_max_result<float>{
            std::min(std::min(squares[0], squares[1]), std::min(squares[2], squares[3])),
            std::max(squares[0], squares[3])};
    };
    constexpr auto lanes = static_cast<std::int32_t>(float_lanes);
    const std::size_t stride = box.size().x;
    SphereBlock block{.row_stride = stride, .slice_stride = stride * box.size().y};
    for (std::int32_t x = first_vector(box, part); x < part.max.x; x += lanes) {
        const Ints xs = hn::Iota(IntTag{}, x);
        const auto in_part = hn::And(xs > ints(part.min.x - 1), xs < ints(part.max.x));
        const Floats offsets =
            to_floats(xs - ints(home.x)) + floats(static_cast<float>(fraction.x));
        const Floats squares = offsets * offsets;
        const float least = hn::GetLane(hn::MinOfLanes(FloatTag{}, squares));
        const float most = hn::GetLane(hn::MaxOfLanes(FloatTag{}, squares));
        const auto deepest =
            hn::DemoteTo(NarrowTag{}, hn::IfThenElse(in_part, ints(deep_rock), ints(deep_air)));
        const auto near_surface = [&](std::int32_t j, std::int32_t k) HWY_ATTR {
            const Floats away = hn::Sqrt(squares + floats(block.y[j]) + floats(block.z[k]));
            return hn::Max(hn::DemoteTo(NarrowTag{}, to_steps(away - floats(radius))), deepest);
        };
        for (std::int32_t z = part.min.z; z < part.max.z; z += SphereBlock::side) {
            const auto along_z = square_offsets(block.z, z - home.z, fraction.z);
            block.slices = std::min(SphereBlock::side, part.max.z - z);
            for (std::int32_t y = part.min.y; y < part.max.y; y += SphereBlock::side) {
                const auto along_y = square_offsets(block.y, y - home.y, fraction.y);
                if (least + along_y.min + along_z.min > outer) continue;
                block.rows = std::min(SphereBlock::side, part.max.y - y);
                Steps* const first = distance + box.index({x, y, z});
                if (most + along_y.max + along_z.max < inner) {
                    block.add(first, [&](std::int32_t, std::int32_t) HWY_ATTR { return deepest; });
                } else {
                    block.add(first, near_surface);
                }
            }
        }
    }
}

}  // namespace

void add_solid(const Solid& solid, const VoxelBox& box, Steps* distance) {
    switch (solid.kind) {
        case Solid::Kind::sphere: return add_sphere(solid, box, distance);
        case Solid::Kind::ellipsoid: return add<Solid::Kind::ellipsoid>(solid, box, distance);
        case Solid::Kind::box: return add<Solid::Kind::box>(solid, box, distance);
        case Solid::Kind::cylinder: return add<Solid::Kind::cylinder>(solid, box, distance);
        case Solid::Kind::capsule: return add<Solid::Kind::capsule>(solid, box, distance);
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(add_solid);

void add_solid(const Solid& solid, const VoxelBox& box, Steps* distance) {
    HWY_DYNAMIC_DISPATCH(add_solid)(solid, box, distance);
}

}  // namespace karst::detail
#endif
