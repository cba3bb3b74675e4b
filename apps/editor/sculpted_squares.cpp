#include "editor/sculpted_squares.hpp"

#include <algorithm>
#include <cmath>

namespace karst::editor {
namespace {

WorldPos within_world(WorldPos point) {
    const auto cut = [](double at) { return std::clamp(at, -max_coordinate, max_coordinate); };
    return {cut(point.x), cut(point.y), cut(point.z)};
}

void find_sculpting(const OldGround& old, VoxelIndex first, int side, SculptedSquares& found) {
    const VoxelGrid& grid = old.grid;
    if (first.x >= grid.size.x || first.y >= grid.size.y || first.z >= grid.size.z) return;
    // The grid of an endless terrain reaches past all places that a query takes.
    const WorldPos corner = grid.centre_of(first);
    const WorldPos low = within_world(corner);
    const Vec3 size = within_world(corner + Vec3{1, 1, 1} * ((side - 1) * grid.voxel_size)) - low;
    if (size.x == 0 || size.y == 0 || size.z == 0) return;
    const Sphere around{low + size / 2, length(size) / 2};
    const Result<std::uint64_t> bare = old.bare.hash(around);
    const Result<std::uint64_t> sculpted = old.sculpted.hash(around);
    // A sphere that is too large to ask about is split too.
    if (bare && sculpted && *bare == *sculpted) return;
    if (side > cube_side) {
        const int step = side / 2;
        for (int i = 0; i < 8; ++i) {
            const VoxelIndex part{first.x + i % 2 * step, first.y + i / 2 % 2 * step,
                                  first.z + i / 4 * step};
            find_sculpting(old, part, step, found);
        }
        return;
    }
    const int x = first.x - first.x % square_side;
    const int z = first.z - first.z % square_side;
    const SculptedSquare fresh{
        {{x, first.y, z},
         {std::min(square_side, grid.size.x - x), 0, std::min(square_side, grid.size.z - z)}}};
    VoxelRange& range = found.try_emplace({x, z}, fresh).first->second.range;
    const int end = std::max(range.first.y + range.size.y, first.y + side);
    range.first.y = std::min(range.first.y, first.y);
    range.size.y = end - range.first.y;
}

}  // namespace

Result<LoneTerrain> LoneTerrain::of(VolumeDef def, const Generators& generators, int undo_steps) {
    def.position = {};
    def.rotation = {};
    Result<World> made = World::create({.volumes = {def}}, {.visuals = false,
                                                            .collision = false,
                                                            .history_steps = undo_steps,
                                                            .generators = generators});
    if (!made) return made.error();
    const VolumeId only = made->volumes().front().id();
    const Result<VoxelGrid> voxels = made->voxel_grid(only);
    if (!voxels) return voxels.error();
    return LoneTerrain{*std::move(made), only, *voxels};
}

SculptedSquares find_sculpted_squares(const OldGround& old) {
    int side = cube_side;
    while (side < std::max({old.grid.size.x, old.grid.size.y, old.grid.size.z})) side *= 2;
    SculptedSquares squares;
    find_sculpting(old, {}, side, squares);
    return squares;
}

MaterialMap map_materials(const Volume& from, const Volume& to) {
    MaterialMap ids{};
    for (std::size_t i = 0; i < from.materials().size(); ++i)
        ids[i + 1] = to.find_material(from.materials()[i].name);
    return ids;
}

Result<> measure_rises(const World& world, const LoneTerrain& before, const LoneTerrain& after,
                       SculptedSquares& squares) {
    const WorldView was = before.world.view();
    const WorldView is = after.world.view();
    const MaterialMap ids = map_materials(before.volume(), after.volume());
    const Bounds whole = before.volume().bounds();
    const double voxel = before.grid.voxel_size;
    const auto measure = [&](SculptedSquare& square) -> Result<> {
        const VoxelIndex size = square.range.size;
        const WorldPos low = before.grid.centre_of(square.range.first) - Vec3{1, 1, 1} * voxel / 2;
        const Bounds region{{low.x, whole.min.y, low.z},
                            {low.x + size.x * voxel, whole.max.y + voxel, low.z + size.z * voxel}};
        const Result<std::vector<MapCell>> old = was.top_down_map(region, size.x, size.z);
        if (!old) return old.error();
        const Result<std::vector<MapCell>> now = is.top_down_map(region, size.x, size.z);
        if (!now) return now.error();
        for (std::size_t i = 0; i < old->size(); ++i) {
            const double rise = ((*now)[i].height - (*old)[i].height) / voxel;
            // Heights are rounded, and a move by whole voxels blurs nothing.
            const bool is_whole = std::abs(rise - std::round(rise)) < 1.0 / 32;
            square.columns.push_back({static_cast<float>(is_whole ? std::round(rise) : rise),
                                      ids[(*old)[i].material.value], (*now)[i].material});
        }
        return {};
    };
    std::vector<std::pair<SculptedSquare*, Result<>>> jobs;
    jobs.reserve(squares.size());
    for (auto& entry : squares) jobs.emplace_back(&entry.second, Result<>{});
    world.run_parallel(jobs.size(),
                       [&](std::size_t i) { jobs[i].second = measure(*jobs[i].first); });
    for (const auto& job : jobs) {
        if (!job.second) return job.second.error();
    }
    return {};
}

}  // namespace karst::editor
