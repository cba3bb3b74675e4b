#include "field/lost_detail.hpp"

namespace karst::detail {
namespace {

constexpr VoxelBox cell_corners{{}, {2, 2, 2}};

class Inspector {
public:
    Inspector(const LevelPair& levels, std::span<const float> distances)
        : levels_(levels), distances_(distances) {}

    /// Whether a sheet lies between two neighbours of one kind, and also in the four ways around.
    bool is_wall_after(VoxelPos voxel, int axis) const {
        const AxisStep along{axis, 1};
        const bool rock = is_coarse_rock(voxel);
        if (is_coarse_rock(along.from(voxel)) != rock) return false;
        const VoxelPos first = along.from(voxel + voxel);
        const auto is_sheet = [&](VoxelPos v) { return is_rock(v) != rock && is_edited(v); };
        if (!is_sheet(first) && !is_sheet(along.from(first))) return false;
        const auto has_any = [&](VoxelPos line, int from, int to, bool kind) {
            bool found = false;
            for (line[axis] = first[axis] + from; line[axis] <= first[axis] + to; ++line[axis])
                found = found || is_rock(line) == kind;
            return found;
        };
        return has_any(first, -2, -1, rock) && has_any(first, 2, 3, rock) &&
               std::ranges::all_of(all_ways, [&](AxisStep aside) {
                   return aside.axis == axis ||
                          has_any(aside.from(aside.from(first)), -2, 3, !rock);
               });
    }

    /// Whether a fine voxel is in a tunnel, or well inside a pole, and no coarse one around it is.
    bool is_thread(VoxelPos voxel) const {
        constexpr int min_depth = 3 * steps_per_voxel / 8;
        const bool rock = is_rock(voxel);
        if ((rock && steps_at(levels_.fine, voxel) > -min_depth) || !is_edited(voxel)) return false;
        bool seen = false;
        const VoxelPos first = coarser<VoxelSpace>(voxel - 1, 1);
        cell_corners.for_each(
            [&](VoxelPos at) { seen = seen || is_coarse_rock(first + at) == rock; });
        if (seen) return false;
        bool runs_on = false;
        VoxelBox::of({}).grown(1).for_each([&](VoxelPos way) {
            runs_on = runs_on || (way > VoxelPos{} && is_rock(voxel + way + way) == rock &&
                                  is_rock(voxel - way - way) == rock);
        });
        return runs_on;
    }

    bool is_coarse_rock(VoxelPos v) const {
        return distances_[levels_.coarse_base.box().index(v)] < 0;
    }
    bool is_rock(VoxelPos v) const { return steps_at(levels_.fine, v) < 0; }

private:
    static Steps steps_at(const Grid& grid, VoxelPos v) {
        return grid.distance()[grid.box().index(v)];
    }
    bool is_edited(VoxelPos v) const {
        return steps_at(levels_.fine, v) != steps_at(levels_.fine_base, v);
    }

    const LevelPair& levels_;
    std::span<const float> distances_;
};

}  // namespace

bool loses_detail(const LevelPair& levels, std::span<const float> distances, VoxelPos voxel) {
    const Inspector inspector(levels, distances);
    bool lost = false;
    for (int axis = 0; axis < 3; ++axis) {
        lost = lost || inspector.is_wall_after(voxel, axis) ||
               inspector.is_wall_after(AxisStep{axis, -1}.from(voxel), axis);
    }
    cell_corners.for_each([&](VoxelPos corner) {
        const VoxelPos child = voxel + voxel + corner;
        lost = lost || (inspector.is_rock(child) != inspector.is_coarse_rock(voxel) &&
                        inspector.is_thread(child));
    });
    return lost;
}

}  // namespace karst::detail
