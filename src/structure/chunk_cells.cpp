#include "structure/chunk_cells.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

constexpr double largest_cell_metres = 2;
/// A section is a neck or a step if the rock beside it is at least this many times as wide.
constexpr double least_widening = 1.9;

/// The voxels of rock in each slice of a chunk, and the faces that join them to the slice before.
struct Profile {
    std::array<int, chunk_side> voxels{}, faces{};
};

/// The slice before which to cut, or `from` for none.
int cut_in(const Profile& profile, int from, int to) {
    int best = from;
    double best_widening = least_widening;
    const auto widest = [&](int begin, int end) {
        return *std::max_element(profile.voxels.begin() + begin, profile.voxels.begin() + end);
    };
    for (int at = from + 1; at < to; ++at) {
        if (profile.faces[at] == 0) continue;
        const int step = widest(at - 1, at + 1);
        const int neck = std::min(widest(from, at), widest(at, to));
        const double widening = 1.0 * std::max(step, neck) / profile.faces[at];
        if (widening <= best_widening) continue;
        best = at;
        best_widening = widening;
    }
    return best;
}

/// Where to cut the box along each axis; its `min` for not at all.
VoxelPos cuts_in(const ChunkBits& rock, const VoxelBox& box) {
    std::array<Profile, 3> profiles;
    rock.for_each([&](std::size_t i) {
        const VoxelPos at = offset_in_chunk(i);
        for (int axis = 0; axis < 3; ++axis) {
            ++profiles[axis].voxels[at[axis]];
            if (at[axis] > 0 && rock.has(i - (std::size_t{1} << (chunk_shift * axis))))
                ++profiles[axis].faces[at[axis]];
        }
    });
    VoxelPos cuts;
    for (int axis = 0; axis < 3; ++axis)
        cuts[axis] = cut_in(profiles[axis], box.min[axis], box.max[axis]);
    return cuts;
}

void add_pieces(const ChunkBits& rock, const VoxelBox& box, std::vector<CellRock>& cells) {
    for (ChunkBits left = rock & ChunkBits::of_box({}, box); left.any();) {
        cells.push_back({left.first().flooded(left), box});
        left = left - cells.back().voxels;
    }
}

void add_cells(const ChunkBits& rock, const VoxelBox& box, std::vector<CellRock>& cells) {
    const int count = rock.count();
    if (count == 0) return;
    if (count == static_cast<int>(box.count())) return cells.push_back({rock, box});
    const VoxelPos cuts = cuts_in(rock, box);
    VoxelBox{{}, {2, 2, 2}}.for_each([&](VoxelPos half) {
        VoxelBox part = box;
        for (int axis = 0; axis < 3; ++axis)
            (half[axis] == 0 ? part.max : part.min)[axis] = cuts[axis];
        if (!part.empty()) add_pieces(rock, part, cells);
    });
}

}  // namespace

int cell_side(double voxel_size) {
    int side = chunk_side;
    while (side > 4 && side * voxel_size > largest_cell_metres) side /= 2;
    return side;
}

std::vector<CellRock> cells_of(const ChunkBits& rock, const ChunkBits& anchors, int side) {
    std::vector<CellRock> cells;
    const int across = chunk_side / side;
    VoxelBox{{}, {across, across, across}}.for_each([&](VoxelPos place) {
        const VoxelPos first{place.x * side, place.y * side, place.z * side};
        const VoxelBox box{first, first + side};
        const ChunkBits within = rock & ChunkBits::of_box({}, box);
        if (within.meets(anchors)) cells.push_back({within & anchors, box, true});
        add_cells(within - anchors, box, cells);
    });
    return cells;
}

}  // namespace karst::detail
