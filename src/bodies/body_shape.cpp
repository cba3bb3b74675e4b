#include "bodies/body_shape.hpp"

#include <algorithm>

#include "core/maths.hpp"
#include "field/chunk_bits.hpp"

namespace karst::detail {
namespace {

/// Along a body's longest side, unless a cell would then be larger than a chunk.
constexpr int most_cells = 16;

/// Adds the points at which the surface crosses the edges from a voxel of rock.
void add_crossings(const Grid& grid, VoxelPos voxel, HullCell& cell) {
    const double inside = to_voxels(grid.distance()[grid.box().index(voxel)]);
    for (const AxisStep way : all_ways) {
        const double outside = to_voxels(grid.distance()[grid.box().index(way.from(voxel))]);
        if (outside < 0) continue;
        const Vec3 point =
            centre_of(voxel) + corner_of(way.from(VoxelPos{})) * (inside / (inside - outside));
        cell.add({static_cast<float>(point.x), static_cast<float>(point.y),
                  static_cast<float>(point.z)});
    }
}

}  // namespace

void Moments::add(Vec3 point, double density) {
    const Vec3 p = point * density;
    add({density,
         p,
         {p.x * point.x, p.y * point.y, p.z * point.z},
         {p.y * point.z, p.z * point.x, p.x * point.y}});
}

void Moments::add(const Moments& other) {
    *this = {weight + other.weight, first + other.first, squares + other.squares,
             products + other.products};
}

BodyShape::BodyShape(const VolumeState& volume) : volume_(volume) {
    const VoxelPos size = volume.bounds().size() - 2 * band;
    while (cell_shift_ < chunk_shift &&
           std::max({size.x, size.y, size.z}) >> cell_shift_ > most_cells)
        ++cell_shift_;
    cell_shift_ = std::max(cell_shift_, 1);
}

void BodyShape::mark(const VoxelBox& changed) {
    chunks_of(changed.grown(1) & volume_.bounds()).for_each([&](ChunkPos at) {
        stale_.insert(at);
    });
}

Result<> BodyShape::refresh() {
    if (is_new_) {
        if (auto loaded = volume_.edits().load(volume_.edits().extent()); !loaded) return loaded;
        chunks_of(volume_.bounds())
            .descend([&](const ChunkBox& box) { return volume_.side(voxels_of(box)) != Side::air; },
                     [&](ChunkPos at) { stale_.insert(at); });
        is_new_ = false;
    }
    if (stale_.empty()) return {};
    const PinnedVoxels voxels(volume_);
    for (const ChunkPos at : stale_) {
        if (auto pinned = voxels.pin(voxels_of(at).grown(1)); !pinned) return pinned;
    }
    Grid grid;
    for (const ChunkPos at : std::exchange(stale_, {}))
        summaries_[at] = summarize(voxels, at, grid);
    sum_up();
    return {};
}

BodyShape::Summary BodyShape::summarize(const Field& voxels, ChunkPos position, Grid& grid) const {
    const ChunkRef chunk = voxels.chunk(position);
    const ChunkBits rock = ChunkBits::of_signs(chunk->distance);
    if (!rock.any()) return {};
    const VoxelBox box = voxels_of(position);
    grid.reset(box.grown(1));
    voxels.read(grid.view());

    Summary summary;
    const VoxelBox cells = coarser<VoxelSpace>(box, cell_shift_);
    std::vector<std::size_t> places(static_cast<std::size_t>(cells.count()), SIZE_MAX);
    MaterialCounts census{};
    rock.for_each([&](std::size_t i) {
        const VoxelPos voxel = box.min + offset_in_chunk(i);
        ++census[chunk->material[i]];
        summary.moments.add(centre_of(voxel), volume_.palette()[{chunk->material[i]}].density);
        const VoxelPos cell = coarser<VoxelSpace>(voxel, cell_shift_);
        std::size_t& place = places[cells.index(cell)];
        if (place == SIZE_MAX) {
            place = summary.cells.size();
            summary.cells.emplace_back(cell);
        }
        add_crossings(grid, voxel, summary.cells[place]);
    });
    for (std::size_t id = 1; id < census.size(); ++id) {
        if (census[id] > 0) summary.counts.emplace_back(id, census[id]);
    }
    return summary;
}

void BodyShape::sum_up() {
    Moments all;
    counts_ = {};
    voxels_ = 0;
    for (const auto& [at, summary] : summaries_) {
        all.add(summary.moments);
        for (const auto& [material, count] : summary.counts) {
            counts_[material] += count;
            voxels_ += count;
        }
    }
    mass_ = {.id = volume_.id(),
             .collision_layer = volume_.def().collision_layer,
             .is_cosmetic = !volume_.traits().is_replicated};
    if (voxels_ == 0) return;

    const double edge = volume_.frame().voxel_size();
    const Vec3 centre = all.first / all.weight;
    Moments at_centre;
    at_centre.add(centre, all.weight);
    // Each voxel is a cube, and no point.
    const Vec3 spread = all.squares - at_centre.squares + Vec3{1, 1, 1} * (all.weight / 12);
    const double unit = edge * edge * edge * edge * edge;
    mass_.mass = all.weight * edge * edge * edge;
    mass_.centre = (centre - volume_.frame().centre()) * edge;
    mass_.moments = Vec3{spread.y + spread.z, spread.z + spread.x, spread.x + spread.y} * unit;
    mass_.products = (at_centre.products - all.products) * unit;
    mass_.friction = volume_
                         .palette()[{static_cast<std::uint8_t>(std::ranges::max_element(counts_) -
                                                               counts_.begin())}]
                         .friction;
}

Body BodyShape::with_hulls() const {
    std::vector<const HullCell*> cells;
    for (const auto& [at, summary] : summaries_) {
        for (const HullCell& cell : summary.cells) cells.push_back(&cell);
    }
    Body body = mass_;
    body.hulls = split_into_hulls(cells, 1 << cell_shift_);
    for (std::vector<Vec3>& hull : body.hulls) {
        for (Vec3& point : hull)
            point = (point - volume_.frame().centre()) * volume_.frame().voxel_size();
    }
    return body;
}

}  // namespace karst::detail
