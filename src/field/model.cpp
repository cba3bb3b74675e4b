#include "field/model.hpp"

#include "core/maths.hpp"

namespace karst::detail {
namespace {

using StepGrid = BrickGrid<std::int16_t>;

/// Along X, then Y, then Z.
std::array<std::int16_t, 8> corners_of(const StepGrid& grid, VoxelPos cell) {
    constexpr int last = brick_side - 1;
    std::array<std::int16_t, 8> corners{};
    if ((cell.x & last) == last || (cell.y & last) == last || (cell.z & last) == last) {
        for (int i = 0; i < 8; ++i)
            corners[i] = grid.at(cell + VoxelPos{i & 1, i >> 1 & 1, i >> 2});
    } else {
        const std::int16_t* first = &grid.brick(brick_of(cell))[index_in_brick(cell)];
        for (int i = 0; i < 8; ++i) corners[i] = first[index_in_brick({i & 1, i >> 1 & 1, i >> 2})];
    }
    return corners;
}

/// The model's coordinates that sampling at these voxels reads.
VoxelBox footprint(const Affine& to_model, const VoxelBox& voxels) {
    const Vec3 half_size = corner_of(voxels.size() - 1) / 2;
    const Vec3 middle = to_model.of_point(centre_of(voxels.min) + half_size);
    const Vec3 half = to_model.extent(half_size);
    return {voxel_at(middle - half), voxel_at(middle + half) + 2};
}

Steps steps_at(const PlacedModel& placed, VoxelPos voxel) {
    const auto [distance, gradient] =
        placed.model->sample(placed.to_model.of_point(centre_of(voxel)));
    if (std::abs(distance) >= placed.model->reach()) return distance < 0 ? deep_rock : deep_air;
    // The map may stretch each direction by another factor; the normal's is the one that counts.
    const Vec3 normal = gradient == Vec3{} ? Vec3{.x = 1} : gradient;
    const Vec3 slope = placed.to_model.pull_back(normal);
    return to_steps(
        static_cast<float>(distance * std::sqrt(dot(normal, normal) / dot(slope, slope))));
}

}  // namespace

Model::Model(const BrickGrid<float>& distances)
    : steps_(distances.box(), static_cast<std::int16_t>(distances.limit() * steps_per_cell)) {
    const auto all_are = [](const StepGrid::Brick& brick, int steps) {
        return std::ranges::count(brick, steps) == brick_samples;
    };
    distances.box().for_each([&](BrickPos position) {
        const std::uint32_t slot = distances.slot(position);
        if (slot == StepGrid::inside) steps_.set_inside(position);
        if (slot <= StepGrid::inside) return;
        StepGrid::Brick brick;
        std::ranges::transform(distances.brick(position), brick.begin(), [](float distance) {
            const float steps = distance * float{steps_per_cell};
            return static_cast<std::int16_t>(steps + std::copysign(0.5F, steps));
        });
        if (all_are(brick, -steps_.limit())) {
            steps_.set_inside(position);
        } else if (!all_are(brick, steps_.limit())) {
            steps_.own(position) = brick;
        }
    });
}

Model::Sample Model::sample(Vec3 point) const {
    const VoxelPos cell = voxel_at(point);
    const Vec3 t = point - corner_of(cell);
    const auto c = corners_of(steps_, cell);
    const auto mix = [](double from, double to, double part) { return from + (to - from) * part; };
    const std::array<double, 4> rows = {mix(c[0], c[1], t.x), mix(c[2], c[3], t.x),
                                        mix(c[4], c[5], t.x), mix(c[6], c[7], t.x)};
    const double low = mix(rows[0], rows[1], t.y);
    const double high = mix(rows[2], rows[3], t.y);
    const Vec3 gradient{
        mix(mix(c[1] - c[0], c[3] - c[2], t.y), mix(c[5] - c[4], c[7] - c[6], t.y), t.z),
        mix(rows[1] - rows[0], rows[3] - rows[2], t.z), high - low};
    return {mix(low, high, t.z) / steps_per_cell, gradient / steps_per_cell};
}

std::optional<bool> Model::side_of(const VoxelBox& coordinates) const {
    const BrickBox bricks = bricks_of(coordinates);
    const std::uint32_t first = steps_.slot(bricks.min);
    bool alike = first <= StepGrid::inside;
    if (alike) bricks.for_each([&](BrickPos p) { alike = alike && steps_.slot(p) == first; });
    return alike ? std::optional(first == StepGrid::inside) : std::nullopt;
}

void add_model(const PlacedModel& placed, const VoxelBox& box, Steps* distance) {
    constexpr double smallest_part = 64;
    const auto settle = [&](const VoxelBox& part) {
        const std::optional<bool> inside = placed.model->side_of(footprint(placed.to_model, part));
        if (!inside && part.count() > smallest_part) return false;
        if (inside == false) return true;
        part.for_each([&](VoxelPos voxel) {
            Steps& steps = distance[box.index(voxel)];
            steps = inside ? deep_rock : std::min(steps, steps_at(placed, voxel));
        });
        return true;
    };
    (box & placed.box())
        .descend([&](const VoxelBox& part) { return !settle(part); }, [](VoxelPos) {});
}

}  // namespace karst::detail
