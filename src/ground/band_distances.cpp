#include "ground/band_distances.hpp"

#include "core/maths.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/band_distances.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

using RowTag = hn::CappedTag<float, brick_side>;
using Row = hn::Vec<RowTag>;

HWY_INLINE Row all(float value) { return hn::Set(RowTag{}, value); }

struct Point {
    explicit Point(Vec3 v)
        : x(static_cast<float>(v.x)), y(static_cast<float>(v.y)), z(static_cast<float>(v.z)) {}
    float x, y, z;
};

struct Side {
    Side(Vec3 start, Vec3 end, Vec3 normal)
        : from(start),
          edge(end - start),
          inward(normalized(cross(normal, end - start))),
          per_square(static_cast<float>(1 / dot(end - start, end - start))) {}

    Point from, edge, inward;
    float per_square;
};

/// Relative to a sample nearby, so that floats hold it well anywhere in the grid.
struct Triangle {
    Point normal, low, high;
    std::array<Side, 3> sides;
};

/// Samples next to each other along X.
struct Samples {
    Row x;
    float y, z;

    HWY_INLINE Samples from(Point p) const { return {x - all(p.x), y - p.y, z - p.z}; }
    HWY_INLINE Row along(Point v) const { return x * all(v.x) + all(y * v.y + z * v.z); }
};

HWY_INLINE Row square_to_side(const Side& side, const Samples& p) {
    const Row t = hn::Min(hn::Max(p.along(side.edge) * all(side.per_square), all(0)), all(1));
    const Row x = p.x - t * all(side.edge.x);
    const Row y = all(p.y) - t * all(side.edge.y);
    const Row z = all(p.z) - t * all(side.edge.z);
    return x * x + y * y + z * z;
}

// Lanes that the bounds rule out are left alone even where others go on, so that the vector's width
// makes no difference.
HWY_INLINE void lower_row(const Triangle& triangle, const Samples& p, float beside,
                          float* squares) {
    const Row old = hn::LoadU(RowTag{}, squares);
    const Row height = p.from(triangle.sides[0].from).along(triangle.normal);
    const Row gap = hn::Max(hn::Max(all(triangle.low.x) - p.x, p.x - all(triangle.high.x)), all(0));
    const auto may_lower = hn::Max(height * height, gap * gap + all(beside)) < old;
    if (hn::AllFalse(RowTag{}, may_lower)) return;

    Row to_sides = old;
    Row inset = all(1);
    for (const Side& side : triangle.sides) {
        const Samples offset = p.from(side.from);
        to_sides = hn::Min(to_sides, square_to_side(side, offset));
        inset = hn::Min(inset, offset.along(side.inward));
    }
    const Row square = hn::IfThenElse(inset > all(0), height * height, to_sides);
    hn::StoreU(hn::IfThenElse(may_lower, square, old), RowTag{}, squares);
}

float square_gap(float value, float low, float high) {
    const float gap = std::max({low - value, value - high, 0.0F});
    return gap * gap;
}

void lower_brick(const Triangle& triangle, VoxelPos origin, const VoxelBox& part, float* squares) {
    const int first_x = part.min.x & -brick_side;
    for (int z = part.min.z; z < part.max.z; ++z) {
        for (int y = part.min.y; y < part.max.y; ++y) {
            const auto own_y = static_cast<float>(y - origin.y);
            const auto own_z = static_cast<float>(z - origin.z);
            const float beside = square_gap(own_y, triangle.low.y, triangle.high.y) +
                                 square_gap(own_z, triangle.low.z, triangle.high.z);
            for (int x = first_x; x < part.max.x; x += int{hn::MaxLanes(RowTag{})}) {
                const Row own_x = hn::Iota(RowTag{}, 0) + all(static_cast<float>(x - origin.x));
                lower_row(triangle, {own_x, own_y, own_z}, beside,
                          squares + index_in_brick({x, y, z}));
            }
        }
    }
}

bool may_reach(const Triangle& triangle, VoxelPos origin, const VoxelBox& box, int reach) {
    const Vec3 half = corner_of(box.size() - 1) / 2;
    const Vec3 middle = corner_of(box.min - origin) + half;
    const auto all_behind = [&](Point on, Point normal, double facing) {
        const Vec3 n{normal.x, normal.y, normal.z};
        const double slack = dot(half, {std::abs(n.x), std::abs(n.y), std::abs(n.z)}) + reach;
        return dot(middle - Vec3{on.x, on.y, on.z}, n) * facing < -slack;
    };
    for (const Side& side : triangle.sides) {
        if (all_behind(side.from, side.inward, 1)) return false;
    }
    const Point corner = triangle.sides[0].from;
    return !all_behind(corner, triangle.normal, 1) && !all_behind(corner, triangle.normal, -1);
}

}  // namespace

void lower_squares(std::array<Vec3, 3> corners, int reach, BrickGrid<float>& squares) {
    const VoxelPos origin = voxel_at(corners[0]);
    Extent extent;
    for (Vec3& corner : corners) extent.add(corner = corner - corner_of(origin));
    const auto [a, b, c] = corners;
    const Vec3 normal = normalized(cross(b - a, c - a));
    if (normal == Vec3{}) return;
    const Triangle triangle{Point(normal),
                            Point(extent.min),
                            Point(extent.max),
                            {Side(a, b, normal), Side(b, c, normal), Side(c, a, normal)}};
    const VoxelBox box =
        VoxelBox{origin + voxel_at(extent.min) + 1, origin + voxel_at(extent.max) + 1}.grown(reach);
    bricks_of(box).descend(
        [&](const BrickBox& bricks) {
            return may_reach(triangle, origin, samples_of(bricks) & box, reach);
        },
        [&](BrickPos brick) {
            lower_brick(triangle, origin, samples_of(brick) & box, squares.own(brick).data());
        });
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(lower_squares);

BrickGrid<float> band_distances(const GridMesh& mesh, int reach) {
    const VoxelBox box{voxel_at(mesh.extent.min), voxel_at(mesh.extent.max) + 1};
    BrickGrid<float> grid(bricks_of(box.grown(reach)), static_cast<float>(reach * reach));
    for (const auto& triangle : mesh.triangles) {
        HWY_DYNAMIC_DISPATCH(lower_squares)(mesh.corners(triangle), reach, grid);
    }
    grid.transform([](float square) { return std::copysign(std::sqrt(std::abs(square)), square); });
    return grid;
}

}  // namespace karst::detail
#endif
