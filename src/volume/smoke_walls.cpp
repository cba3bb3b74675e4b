#include "volume/smoke_walls.hpp"

#include <algorithm>

#include "core/extent.hpp"
#include "field/ray_cast.hpp"
#include "volume/joined_rock.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

/// Metres that smoke begins clear of a wall, and within which it looks for air.
constexpr double clearance = 0.03, search_distance = 1;
/// Of a volume, for one block. Where there are more, reading them all costs more than it saves.
constexpr double most_voxels_read = 32'768;

/// The voxels whose distances decide the rock between the points.
VoxelBox voxels_around(const Extent& points) {
    return {Cell::around(points.min), Cell::around(points.max) + 2};
}

Side side_in(const Grid& grid, VoxelBox box) {
    int any = 0;   // Negative once a voxel is rock.
    int all = -1;  // Negative until one is air.
    const std::int32_t width = box.size().x;
    box.max.x = box.min.x + 1;
    box.for_each([&](VoxelPos first) {
        for (const Steps steps : std::span(grid.distance() + grid.box().index(first),
                                           static_cast<std::size_t>(width))) {
            any |= steps;
            all &= steps;
        }
    });
    return all < 0 ? Side::rock : any < 0 ? Side::either : Side::air;
}

/// A volume without a client's predictions.
class Confirmed final : public PagedField {
public:
    explicit Confirmed(const VolumeView& volume) : volume_(volume), now_(volume) {}

    const Base& base() const override { return volume_.base(); }
    Result<> pin(const VoxelBox& box) const override { return now_.pin(box); }
    ChunkRef chunk(ChunkPos position) const override {
        const auto found = volume_.confirmed().find(position);
        return found != volume_.confirmed().end() ? found->second : now_.chunk(position);
    }
    Side side(const VoxelBox& box) const override {
        if (copy_ != nullptr && copy_->box().contains(box)) return side_in(*copy_, box);
        return volume_.confirmed().empty() ? now_.side(box) : Side::either;
    }

    /// Reads the box into the grid, after which `side` is quick and exact within it.
    void copy(const VoxelBox& box, Grid& grid) {
        grid.reset(box);
        read(grid.view());
        copy_ = &grid;
    }

private:
    const VolumeView& volume_;
    PinnedVoxels now_;
    const Grid* copy_ = nullptr;
};

/// Visits the first voxel of each row of a block, along each axis.
template <class Visit>
void for_each_row(const SmokeBox& cells, Visit&& visit) {
    for (int axis = 0; axis < 3; ++axis) {
        SmokeBox firsts = cells;
        firsts.max[axis] = firsts.min[axis] + 1;
        firsts.for_each([&](SmokePos first) { visit(axis, first); });
    }
}

SmokePos stepped(SmokePos at, int axis, int steps) {
    at[axis] += steps;
    return at;
}

}  // namespace

void SmokeWalls::set_obstacles(SmokeObstacles obstacles) {
    obstacles_ = std::move(obstacles);
    const Vec3 all = Vec3{2, 2, 2} * max_coordinate;
    report({WorldPos{} - all, WorldPos{} + all});
}

Result<Walls> SmokeWalls::walls_of(const Lattice& lattice, BlockPos block) {
    const SmokeBox cells = cells_of(block);
    Walls walls{};
    for (const VolumeView* volume :
         volumes_.finder().around({lattice.centre_of(cells.min), lattice.centre_of(cells.max)})) {
        auto added = volume->is_obstacle() ? add_rock(*volume, lattice, cells, walls) : Result<>{};
        if (!added) return added.error();
    }
    add_water(lattice, cells, walls);
    if (!obstacles_) return walls;
    for_each_row(cells, [&](int axis, SmokePos first) {
        const auto is_blocked = [&](int from, int to) {
            return obstacles_(lattice.centre_of(stepped(first, axis, from)),
                              lattice.centre_of(stepped(first, axis, to)));
        };
        if (!is_blocked(0, block_side)) return;
        for (int i = 0; i < block_side; ++i) {
            if (is_blocked(i, i + 1))
                walls[axis] |= std::uint64_t{1} << cells.index(stepped(first, axis, i));
        }
    });
    return walls;
}

void SmokeWalls::add_water(const Lattice& lattice, const SmokeBox& cells, Walls& walls) const {
    const VolumeFinder volumes = volumes_.finder();
    const WaterView* water = volumes.water();
    if (water == nullptr ||
        !water->may_reach({lattice.centre_of(cells.min), lattice.centre_of(cells.max)}))
        return;
    SmokeBox{cells.min, cells.max + 1}.for_each([&](SmokePos cell) {
        if (!water->roughly_at(volumes, lattice.centre_of(cell))) return;
        for (int axis = 0; axis < 3; ++axis) {
            for (const SmokePos from : {cell, stepped(cell, axis, -1)}) {
                if (cells.contains(from)) walls[axis] |= std::uint64_t{1} << cells.index(from);
            }
        }
    });
}

Result<> SmokeWalls::add_rock(const VolumeView& volume, const Lattice& lattice,
                              const SmokeBox& cells, Walls& walls) {
    const Frame& frame = volume.frame();
    Confirmed field(volume);
    const VoxelBox around =
        frame.to_voxels(Bounds{lattice.centre_of(cells.min), lattice.centre_of(cells.max)})
            .grown(2);
    if (field.side(around) == Side::air) return {};
    if (auto pinned = field.pin(around); !pinned) return pinned;
    if (around.count() <= most_voxels_read) {
        field.copy(around, grid_);
        if (field.side(around) == Side::air) return {};
    }
    // The style is each machine's own choice, so it must not count.
    const QueryFilter all_rock;
    JoinedRock rock(volumes_.finder(), volume, field, all_rock, Style::contoured,
                    [](const VolumeView& other) -> std::unique_ptr<PagedField> {
                        return std::make_unique<Confirmed>(other);
                    });
    // With all that a ray within it pins, so that none of those below fails.
    if (auto pinned = rock.pin(around.grown(2 * band)); !pinned) return pinned;
    for_each_row(cells, [&](int axis, SmokePos first) {
        const Vec3 from = frame.to_voxels(lattice.centre_of(first));
        const Vec3 to = frame.to_voxels(lattice.centre_of(stepped(first, axis, block_side)));
        Extent ends;
        ends.add(from);
        ends.add(to);
        const Side side = field.side(voxels_around(ends));
        if (side == Side::air) return;
        const VoxelRay ray{from, normalized(to - from), length(to - from)};
        const double step = ray.length / block_side;
        for (const RockSpan& span : side == Side::rock ? std::vector<RockSpan>{{0, ray.length}}
                                                       : *cast_ray(rock, ray, ray.length)) {
            // Rock that only touches a voxel's centre closes the ways on both sides of it.
            const int last = std::min(floor_to_grid(span.to / step + 1e-6), block_side - 1);
            for (int i = std::max(floor_to_grid(span.from / step - 1e-6), 0); i <= last; ++i)
                walls[axis] |= std::uint64_t{1} << cells.index(stepped(first, axis, i));
        }
    });
    return {};
}

Result<WorldPos> SmokeWalls::free_point(WorldPos point) {
    if (const WaterView* water = volumes_.finder().water()) {
        // It bubbles up, to where a ripple does not put it out.
        if (const auto around = water->roughly_at(volumes_.finder(), point))
            point.y = around->surface + 4 * clearance;
    }
    const Result<Sample> rock = sample_world(volumes_.finder(), point);
    if (!rock) return rock.error();
    std::optional<Error> failure;
    const auto is_free = [&](WorldPos at) {
        const Result<Sample> sample = sample_world(volumes_.finder(), at);
        if (!sample && is_unread(sample.error())) failure = sample.error();
        const Vec3 aside = Vec3{1, 1, 1} * (clearance / 4);
        return sample &&
               (sample->distance > clearance / 2 ||
                (!sample->solid() && sample->normal == Vec3{})) &&
               !(obstacles_ && obstacles_(at - aside, at + aside));
    };
    if (is_free(point)) return point;
    if (const WorldPos out =
            point + rock->normal * (clearance - std::min(rock->distance, clearance));
        rock->normal != Vec3{} && is_free(out))
        return out;
    for (int steps = 1; steps * clearance <= search_distance; ++steps) {
        std::optional<WorldPos> found;
        VoxelBox{{-1, -1, -1}, {2, 2, 2}}.for_each([&](VoxelPos way) {
            const WorldPos tried = point + normalized(corner_of(way)) * (steps * clearance);
            if (!found && !failure && is_free(tried)) found = tried;
        });
        if (failure) return *failure;
        if (found) return *found;
    }
    return point;
}

}  // namespace karst::detail
