#include "bodies/hulls.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_hulls = 16;
/// Of a part's cells: how many empty ones its hull may hold besides.
constexpr double tolerated_waste = 0.04;

/// Each stands for two directions. The first 13 bound a part when its waste is counted.
constexpr std::size_t bounding_axes = 13;
constexpr std::array<Float3, HullCell::directions / 2> hull_axes = {
    {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},   {1, 1, 1},  {1, 1, -1}, {1, -1, 1}, {-1, 1, 1},
     {1, 1, 0},  {1, -1, 0}, {1, 0, 1},   {1, 0, -1}, {0, 1, 1},  {0, 1, -1}, {2, 1, 1},
     {2, 1, -1}, {2, -1, 1}, {2, -1, -1}, {1, 2, 1},  {1, 2, -1}, {-1, 2, 1}, {-1, 2, -1},
     {1, 1, 2},  {1, -1, 2}, {-1, 1, 2},  {-1, -1, 2}}};

Vec3 widen(Float3 v) { return {v.x, v.y, v.z}; }

class HullSplitter {
public:
    struct Part {
        VoxelBox box;
        HullCell outline{{}};
        int filled = 0, waste = 0;
        VoxelBox wasted;  ///< Holds the empty cells that its hull covers.
    };

    HullSplitter(std::span<const HullCell> cells, int side) : side_(side) {
        for (const HullCell& cell : cells) box_ = box_ | VoxelBox::of(cell.position);
        grid_.resize(static_cast<std::size_t>(box_.count()));
        for (const HullCell& cell : cells) grid_[box_.index(cell.position)] = &cell;
    }

    Part whole() const { return measure(box_); }

    /// The cut that leaves the least waste, among those along and through the waste.
    std::array<Part, 2> halves_of(const Part& part) const {
        std::array<Part, 2> best = {measure(part.box.halves()[0]), measure(part.box.halves()[1])};
        for (int axis = 0; axis < 3; ++axis) {
            const std::int32_t from = part.wasted.min[axis];
            const std::int32_t to = part.wasted.max[axis];
            for (const std::int32_t cut : {from, to, from + (to - from) / 2}) {
                if (cut <= part.box.min[axis] || cut >= part.box.max[axis]) continue;
                VoxelBox low = part.box;
                VoxelBox high = part.box;
                low.max[axis] = high.min[axis] = cut;
                const std::array<Part, 2> tried = {measure(low), measure(high)};
                if (tried[0].waste + tried[1].waste < best[0].waste + best[1].waste) best = tried;
            }
        }
        return best;
    }

private:
    Part measure(const VoxelBox& within) const {
        Part part;
        within.for_each([&](VoxelPos at) {
            const HullCell* cell = grid_[box_.index(at)];
            if (cell == nullptr) return;
            ++part.filled;
            part.box = part.box | VoxelBox::of(at);
            if (cell->has_surface()) part.outline.add(*cell);
        });
        part.box.for_each([&](VoxelPos at) {
            if (grid_[box_.index(at)] != nullptr || !covers(part.outline, centre_of(at) * side_))
                return;
            ++part.waste;
            part.wasted = part.wasted | VoxelBox::of(at);
        });
        return part;
    }

    // Across a plate that is thinner than a cell, any cell that the plate passes through counts.
    bool covers(const HullCell& outline, Vec3 point) const {
        for (std::size_t i = 0; i < bounding_axes; ++i) {
            const Vec3 axis = widen(hull_axes[i]);
            const double high = outline.reach[2 * i];
            const double low = -outline.reach[2 * i + 1];
            const double half_cell = 0.5 * side_ * dot(axis, axis);
            const double slack = high - low < 2 * half_cell ? half_cell : -0.2 * side_;
            if (dot(point, axis) > high + slack || dot(point, axis) < low - slack) return false;
        }
        return true;
    }

    int side_;
    VoxelBox box_;
    std::vector<const HullCell*> grid_;
};

/// Less those that lie so near to another that they would only cost the physics time.
std::vector<Vec3> points_of(const HullCell& outline, double apart) {
    std::vector<Vec3> points;
    // The diagonals go first, since they find corners.
    for (std::size_t i = 0; i < HullCell::directions; ++i) {
        const Vec3 point = widen(outline.furthest[(i + 6) % HullCell::directions]);
        if (std::ranges::none_of(points, [&](Vec3 other) { return length(other - point) < apart; }))
            points.push_back(point);
    }
    // Stretched over the box that all of them had, or a cube would sink by half a voxel.
    constexpr std::array sides = {&Vec3::x, &Vec3::y, &Vec3::z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto side = sides[axis];
        const auto [first, last] = std::ranges::minmax(points, {}, side);
        const double low = -outline.reach[2 * axis + 1], high = outline.reach[2 * axis];
        const double span = last.*side - first.*side;
        if (span < (high - low) / 2 || span <= 0) continue;
        for (Vec3& point : points)
            point.*side = low + (point.*side - first.*side) * (high - low) / span;
    }
    return points;
}

}  // namespace

void HullCell::add(Float3 point) {
    for (std::size_t i = 0; i < directions; ++i) {
        const Float3 axis = hull_axes[i / 2];
        const float along =
            (axis.x * point.x + axis.y * point.y + axis.z * point.z) * (i % 2 == 0 ? 1.0F : -1.0F);
        if (along <= reach[i]) continue;
        reach[i] = along;
        furthest[i] = point;
    }
}

void HullCell::add(const HullCell& other) {
    for (std::size_t i = 0; i < directions; ++i) {
        if (other.reach[i] <= reach[i]) continue;
        reach[i] = other.reach[i];
        furthest[i] = other.furthest[i];
    }
}

std::vector<std::vector<Vec3>> split_into_hulls(std::span<const HullCell> cells, int cell_side) {
    if (cells.empty()) return {};
    const HullSplitter splitter(cells, cell_side);
    std::vector parts = {splitter.whole()};
    const auto excess = [](const HullSplitter::Part& part) {
        return part.waste - tolerated_waste * part.filled;
    };
    while (parts.size() < max_hulls) {
        const auto worst = std::ranges::max_element(parts, {}, excess);
        if (excess(*worst) < 1) break;
        const std::array<HullSplitter::Part, 2> halves = splitter.halves_of(*worst);
        *worst = halves[0];
        parts.push_back(halves[1]);
    }
    std::vector<std::vector<Vec3>> hulls;
    for (const HullSplitter::Part& part : parts) {
        if (!part.outline.has_surface()) continue;
        const auto& reach = part.outline.reach;
        const double thinnest =
            std::min({reach[0] + reach[1], reach[2] + reach[3], reach[4] + reach[5]});
        hulls.push_back(points_of(part.outline, 0.15 * thinnest + 1e-3));
    }
    return hulls;
}

}  // namespace karst::detail
