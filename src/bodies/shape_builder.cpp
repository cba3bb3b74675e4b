#include "bodies/shape_builder.hpp"

#include <algorithm>
#include <utility>

#include "core/maths.hpp"
#include "field/chunk_bits.hpp"

namespace karst::detail {
namespace {

/// Along a body's longest side.
constexpr int most_cells = 16;
/// Enough for a small body, whose build so never depends on the clock.
constexpr int steps_at_a_time = 48;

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

/// Of a voxel in a grid of a chunk and its border.
bool is_surrounded_by_rock(const Steps* at) {
    constexpr std::ptrdiff_t row = chunk_side + 2, slice = row * row;
    return std::max({at[-1], at[1], at[-row], at[row], at[-slice], at[slice]}) < 0;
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

ShapeBuilder::ShapeBuilder(const VolumeView& volume, bool builds_hulls)
    : base_(volume.shared_base()),
      palette_(volume.shared_palette()),
      frame_(volume.frame()),
      blank_{.id = volume.id(),
             .collision_layer = volume.collision_layer(),
             .is_cosmetic = !volume.traits().is_replicated},
      builds_hulls_(builds_hulls),
      unsearched_{chunks_of(volume.bounds())} {
    const VoxelPos size = volume.bounds().size() - 2 * band;
    while (std::max({size.x, size.y, size.z}) >> cell_shift_ > most_cells) ++cell_shift_;
}

void ShapeBuilder::begin(std::set<ChunkPos> stale, Chunks edited) {
    const std::scoped_lock lock(mutex_);
    stale_ = std::move(stale);
    edited_ = std::move(edited);
    is_building_ = true;
}

void ShapeBuilder::work(const Deadline& deadline) {
    for (int steps = 1; !is_cancelled_; ++steps) {
        const std::scoped_lock lock(mutex_);
        if (!is_building_) return;
        step();
        if (steps >= steps_at_a_time && deadline.passed()) return;
    }
}

void ShapeBuilder::step() {
    if (!unsearched_.empty()) {
        const ChunkBox box = unsearched_.back();
        unsearched_.pop_back();
        return search(box);
    }
    if (!stale_.empty()) return summarize(stale_.extract(stale_.begin()).value());
    sum_mass();
    if (builds_hulls_ && built_.voxels > 0) build_hulls();
    edited_.clear();
    grid_ = {};
    is_building_ = false;
}

void ShapeBuilder::search(const ChunkBox& box) {
    if (box.empty() || base_->side(voxels_of(box)) == Side::air) return;
    if (box.count() > 1) {
        for (const ChunkBox& half : box.halves()) unsearched_.push_back(half);
    } else if (!stale_.contains(box.min)) {
        summarize(box.min);
    }
}

void ShapeBuilder::summarize(ChunkPos position) {
    if (summarize_uniform(position)) return;
    const VoxelBox box = voxels_of(position);
    grid_.reset(box.grown(1));
    base_->sample(grid_.view());
    chunks_of(grid_.box()).for_each([&](ChunkPos at) {
        if (const auto found = edited_.find(at); found != edited_.end())
            grid_.view().copy_from(at, *found->second);
    });

    Summary summary;
    MaterialCounts census{};
    const VoxelBox rock = box & base_->bounds();
    coarser<VoxelSpace>(rock, cell_shift_).for_each([&](VoxelPos cell) {
        summarize_cell(finer<VoxelSpace>(VoxelBox::of(cell), cell_shift_) & rock, summary, census);
    });
    for (std::size_t id = 1; id < census.size(); ++id) {
        if (census[id] > 0) summary.counts.emplace_back(id, census[id]);
    }
    summaries_[position] = std::move(summary);
}

// Nearly all of a large body is such chunks, which need no look at their voxels.
bool ShapeBuilder::summarize_uniform(ChunkPos position) {
    const VoxelBox box = voxels_of(position);
    if (cell_shift_ < chunk_shift || base_->side(box.grown(1)) != Side::rock) return false;
    bool is_edited = false;
    chunks_of(box.grown(1)).for_each([&](ChunkPos at) {
        is_edited = is_edited || edited_.contains(at);
    });
    const ChunkRef chunk = is_edited ? nullptr : share_if_uniform(base_->chunk(position));
    if (!chunk || chunk != uniform_chunk(chunk->material[0])) return false;

    const VoxelPos middle = box.min + chunk_side / 2;
    Summary summary{.counts = {{chunk->material[0], chunk_voxels}},
                    .probes = {{middle, rank_of(middle, deep_rock)}}};
    Moments& moments = summary.moments;
    moments.add(corner_of(middle), (*palette_)[{chunk->material[0]}].density * chunk_voxels);
    // The variance of a row of voxels' centres.
    constexpr double spread = (chunk_side * chunk_side - 1) / 12.0;
    moments.squares = moments.squares + Vec3{spread, spread, spread} * moments.weight;
    summaries_[position] = std::move(summary);
    return true;
}

void ShapeBuilder::summarize_cell(const VoxelBox& voxels, Summary& summary,
                                  MaterialCounts& census) const {
    Probe probe;
    std::optional<HullCell> outline;
    voxels.for_each([&](VoxelPos voxel) {
        const std::size_t i = grid_.box().index(voxel);
        const Steps* distance = grid_.distance() + i;
        if (*distance >= 0) return;
        ++census[grid_.material()[i]];
        summary.moments.add(centre_of(voxel), (*palette_)[{grid_.material()[i]}].density);
        if (!builds_hulls_) return;
        if (const int rank = rank_of(voxel, *distance); rank < probe.rank) probe = {voxel, rank};
        if (is_surrounded_by_rock(distance)) return;
        if (!outline) outline.emplace(coarser<VoxelSpace>(voxel, cell_shift_));
        add_crossings(grid_, voxel, *outline);
    });
    if (outline) summary.surface.push_back(*outline);
    if (probe.rank != Probe{}.rank) summary.probes.push_back(probe);
}

int ShapeBuilder::rank_of(VoxelPos voxel, Steps distance) const {
    const int side = 1 << cell_shift_;
    const auto off_middle = [&](std::int32_t at) { return std::abs((at & (side - 1)) - side / 2); };
    return distance * 2 * side + off_middle(voxel.x) + off_middle(voxel.y) + off_middle(voxel.z);
}

void ShapeBuilder::sum_mass() {
    Moments all;
    built_ = {blank_};
    for (const auto& [at, summary] : summaries_) {
        all.add(summary.moments);
        for (const auto& [material, count] : summary.counts) {
            built_.census[material] += count;
            built_.voxels += count;
        }
    }
    if (built_.voxels == 0) return;

    const double edge = frame_.voxel_size();
    const Vec3 centre = all.first / all.weight;
    Moments at_centre;
    at_centre.add(centre, all.weight);
    // Each voxel is a cube, and no point.
    const Vec3 spread = all.squares - at_centre.squares + Vec3{1, 1, 1} * (all.weight / 12);
    const double unit = edge * edge * edge * edge * edge;
    Body& body = built_.body;
    body.mass = all.weight * edge * edge * edge;
    body.centre = in_metres(centre);
    body.moments = Vec3{spread.y + spread.z, spread.z + spread.x, spread.x + spread.y} * unit;
    body.products = (at_centre.products - all.products) * unit;
    built_.commonest = {
        static_cast<std::uint8_t>(std::ranges::max_element(built_.census) - built_.census.begin())};
    body.friction = (*palette_)[built_.commonest].friction;
}

void ShapeBuilder::build_hulls() {
    // A cell of a large body holds many chunks.
    const VoxelBox box = coarser<VoxelSpace>(base_->bounds(), cell_shift_);
    std::vector<std::size_t> places(static_cast<std::size_t>(box.count()), SIZE_MAX);
    std::vector<HullCell> cells;
    std::vector<Probe> probes;
    for (const auto& [at, summary] : summaries_) {
        for (const Probe& probe : summary.probes) {
            const VoxelPos cell = coarser<VoxelSpace>(probe.voxel, cell_shift_);
            std::size_t& place = places[box.index(cell)];
            if (place == SIZE_MAX) {
                place = cells.size();
                cells.emplace_back(cell);
                probes.emplace_back();
            }
            if (probe.rank < probes[place].rank) probes[place] = probe;
        }
        for (const HullCell& part : summary.surface)
            cells[places[box.index(part.position)]].add(part);
    }

    Body& body = built_.body;
    body.hulls = split_into_hulls(cells, 1 << cell_shift_);
    for (std::vector<Vec3>& hull : body.hulls) {
        for (Vec3& point : hull) {
            point = in_metres(point);
            built_.radius = std::max(built_.radius, length(point - body.centre));
        }
    }
    built_.probes.reserve(probes.size());
    for (const Probe& probe : probes) built_.probes.push_back(in_metres(centre_of(probe.voxel)));
    const auto off_centre = [&](Vec3 point) { return length(point - body.centre); };
    std::iter_swap(built_.probes.begin(), std::ranges::min_element(built_.probes, {}, off_centre));
}

}  // namespace karst::detail
