#include "structure/solve_region.hpp"

namespace karst::detail {
namespace {

// In cells.
constexpr int reach_of_change = 3, reach_of_hanging = 2;
constexpr int standing_depth = 8, widest_bridge = 3;

// These bound the time and the memory of one solve.
constexpr std::size_t most_cells = 24'000, most_full_cells = 6'000, most_chunks = 16'000;

/// A direction of the world, along a volume's axes.
Vec3 in_volume(const VolumeView& volume, Vec3 way) {
    return volume.frame().transform().rotation.inverse() * way;
}

}  // namespace

SolveRegion::State& SolveRegion::state_of(int cell) {
    if (cell >= std::ssize(states_)) states_.resize(graph_.cells().size());
    return states_[cell];
}

bool SolveRegion::stands_at(const VolumeView& volume, Vec3 point) {
    const Vec3 down = in_volume(volume, {0, -1, 0});
    const int depth = standing_depth * cell_side(volume.frame().voxel_size());
    for (int i = 0; i < depth; ++i) {
        const CellGraph::Ground ground = graph_.ground_at(volume, voxel_at(point + down * i));
        if (ground != CellGraph::Ground::rock) return ground == CellGraph::Ground::anchor;
    }
    return !volume.traits().is_movable;
}

bool SolveRegion::stands_beside(const LoadCell& cell, Vec3 way) {
    const VolumeView& volume = *cell.volume;
    const int side = cell_side(volume.frame().voxel_size());
    const Vec3 step = in_volume(volume, way);
    for (int i = 1; i <= widest_bridge * side; ++i) {
        const Vec3 point = centre_of(cell.middle) + step * i;
        if (graph_.ground_at(volume, voxel_at(point)) == CellGraph::Ground::air) return false;
        if (i % side == 0 && stands_at(volume, point)) return true;
    }
    return false;
}

SolveRegion::Footing SolveRegion::footing_of(int cell) {
    if (state_of(cell).footing != Footing::unknown) return states_[cell].footing;
    const LoadCell& it = graph_.cells()[cell];
    const auto is_bridged = [&](Vec3 way) {
        return stands_beside(it, way) && stands_beside(it, -way);
    };
    Footing footing = Footing::hangs;
    if (!all_hangs_ && stands_at(*it.volume, centre_of(it.middle))) {
        footing = Footing::stands;
    } else if (!all_hangs_ && (is_bridged({1, 0, 0}) || is_bridged({0, 0, 1}))) {
        footing = Footing::bridged;
    }
    return states_[cell].footing = footing;
}

bool SolveRegion::is_buried(const LoadCell& cell) const {
    const auto has_rock = [&](Vec3 way) {
        const double voxels = cell_side(cell.volume->frame().voxel_size());
        const Vec3 point = centre_of(cell.middle) + in_volume(*cell.volume, way) * voxels;
        return graph_.ground_at(*cell.volume, voxel_at(point)) != CellGraph::Ground::air;
    };
    return cell.is_full && has_rock({1, 0, 0}) && has_rock({-1, 0, 0}) && has_rock({0, 0, 1}) &&
           has_rock({0, 0, -1});
}

void SolveRegion::include(int cell, int reach) {
    const LoadCell& it = graph_.cells()[cell];
    if (footing_of(cell) == Footing::hangs) reach = std::max(reach, reach_of_hanging);
    State& state = states_[cell];
    if (reach <= state.reach) return;
    if (state.reach < 0) {
        if (cells_.size() >= most_cells || graph_.chunks_read() >= most_chunks) return;
        if (it.is_full && ++full_cells_ > most_full_cells) return;
        cells_.push_back(cell);
    }
    state.reach = reach;
    open_.push_back(cell);
}

void SolveRegion::step(int from, const Bond& bond) {
    const int to = bond.other(from);
    const LoadCell& cell = graph_.cells()[to];
    if (cell.is_anchor) return;
    // Rock above a wide hollow hangs, however deep the hollow lies.
    if (bond.rise_from(from) > 0 && states_[from].footing == Footing::hangs &&
        footing_of(to) != Footing::hangs) {
        states_[to].footing = Footing::hangs;
        if (contains(to)) open_.push_back(to);
    }
    const int reach = states_[from].reach;
    if (state_of(to).reach >= std::max(reach, reach_of_hanging)) return;
    include(to, bond.is_level() || is_buried(cell) ? reach - 1 : reach);
}

SlicedTask SolveRegion::add_seeds(const VolumeView& volume, Bounds around) {
    const VoxelBox box = volume.frame().to_voxels(around).grown(1) & volume.bounds();
    std::vector<ChunkPos> chunks;
    chunks_of(box).descend(
        [&](const ChunkBox& part) {
            return chunks.size() < most_chunks && volume.side(voxels_of(part)) != Side::air;
        },
        [&](ChunkPos at) { chunks.push_back(at); });
    for (const ChunkPos at : chunks) {
        if (cells_.size() >= most_cells) break;
        const std::array<int, 2> range = graph_.cells_in(volume, at);
        for (int cell = range[0]; cell < range[1]; ++cell) {
            const LoadCell& it = graph_.cells()[cell];
            if (it.is_anchor || (it.box & box).empty()) continue;
            include(cell, it.has_strength ? reach_of_change : 0);
            co_yield {};
        }
        co_yield {};
    }
}

void SolveRegion::mark_ground() {
    std::vector<int> open;
    const auto mark = [&](int cell) {
        State& state = states_[cell];
        if (state.footing == Footing::stands && !std::exchange(state.is_ground, true))
            open.push_back(cell);
    };
    for (const int cell : cells_) {
        for (const int index : graph_.cells()[cell].bonds) {
            const Bond& bond = graph_.bonds()[index];
            const int other = bond.other(cell);
            if (bond.is_level() && !contains(other) && !graph_.cells()[other].is_anchor) mark(cell);
        }
    }
    while (!open.empty()) {
        const int cell = open.back();
        open.pop_back();
        for (const int index : graph_.cells()[cell].bonds) {
            const Bond& bond = graph_.bonds()[index];
            if (bond.is_level() && contains(bond.other(cell))) mark(bond.other(cell));
        }
    }
}

SlicedTask SolveRegion::grow(Bounds around) {
    const VolumeFinder::Volumes volumes = graph_.volumes_around(around);
    for (const VolumeView* volume : volumes) {
        for (SlicedTask task = add_seeds(*volume, around); task.step();) co_yield {};
    }
    while (!open_.empty() && !graph_.failure()) {
        const int from = open_.front();
        open_.pop_front();
        const LoadCell& cell = graph_.cells()[from];
        SlicedTask link = graph_.link(*cell.volume, chunk_of(cell.middle));
        while (link.step()) co_yield {};
        for (const int bond : cell.bonds) step(from, graph_.bonds()[bond]);
        co_yield {};
    }
    if (!graph_.failure()) mark_ground();
}

}  // namespace karst::detail
