#include "water/span_sampler.hpp"

#include <limits>

#include "core/buckets.hpp"
#include "field/ray_cast.hpp"
#include "volume/joined_rock.hpp"

namespace karst::detail {
namespace {

/// A lower gap between two layers of rock is closed, such as where one volume stands on another.
constexpr Height least_gap = cell_units / 4;
/// Rock between two columns counts as a barrier only if it reaches this far past theirs.
constexpr Height least_barrier = cell_units / 16;
/// The most lines that are sampled from one column's centre to the next.
constexpr int most_lines = 8;

/// A stretch of an upright line that lies in one volume's rock.
struct RockRun {
    Stretch rock;
    std::uint32_t volume = 0;
    bool is_bottom = false;  ///< Whether no water can be below it.
};

/// Finds the rock on upright lines: through the centre of each column, and between it and the next
/// along each axis wherever a voxel may hide there. Those of one pipe share a number.
class LineSampler {
public:
    /// It also samples the centres of one more column along each axis.
    LineSampler(const VolumeFinder& volumes, const WaterGrid& grid, TilePos tile,
                const Rect& columns)
        : volumes_(volumes), grid_(grid), tile_(tile), columns_(columns) {}

    std::uint32_t line(int x, int z, int axis = -1) const {
        return 3 * ((z - columns_.z0) * (columns_.x1 - columns_.x0 + 1) + x - columns_.x0) + axis +
               1;
    }

    Result<Buckets<RockRun>> sample(const OwnGround& own_ground) {
        const Rect centres{columns_.x0, columns_.x1 + 1, columns_.z0, columns_.z1 + 1};
        const Bounds box = grid_.bounds_of(tile_, centres, lowest_height, highest_height);
        for (const VolumeView* volume : volumes_.around(box)) {
            if (!holds_water(*volume)) continue;
            // So many columns a side have about a tile's worth of voxels under them.
            const double voxels_in_cell = grid_.cell / volume->frame().voxel_size();
            const int side =
                std::clamp(floor_to_grid((tile_side + 1) / voxels_in_cell), 1, tile_side + 1);
            const Rect reach =
                grid_.columns_in(volume->frame().to_world(volume->extent())).grown(1);
            const std::int32_t x0 = tile_.x * tile_side, z0 = tile_.z * tile_side;
            const Rect part =
                centres & Rect{reach.x0 - x0, reach.x1 - x0, reach.z0 - z0, reach.z1 - z0};
            for (int z = part.z0; z < part.z1; z += side) {
                for (int x = part.x0; x < part.x1; x += side) {
                    if (auto added = add(*volume, part & Rect{x, x + side, z, z + side}); !added)
                        return added.error();
                }
            }
        }
        if (own_ground) add(own_ground, centres);
        return Buckets<RockRun>(line(columns_.x1, columns_.z1, 1) + 1, runs_);
    }

private:
    struct Line {
        std::uint32_t number;
        Vec3 point;          ///< In the volume's voxels.
        double entered = 0;  ///< The Y there at which it last went into rock.
    };

    void add(const OwnGround& ground, const Rect& centres) {
        centres.for_each([&](int x, int z) {
            const std::optional<double> top =
                ground.top_at(volumes_, (tile_.x * tile_side + x + 0.5) * grid_.cell,
                              (tile_.z * tile_side + z + 0.5) * grid_.cell);
            if (!top) return;
            add_run({}, line(x, z), *top - OwnGround::thickness_in_cells * grid_.cell, *top, true);
        });
    }

    Result<> add(const VolumeView& volume, const Rect& block) {
        lines_.clear();
        const Frame& frame = volume.frame();
        const Rotation back = frame.transform().rotation.inverse();
        const double scale = grid_.cell / frame.voxel_size();
        const std::array<Vec3, 2> steps{back * Vec3{scale, 0, 0}, back * Vec3{0, 0, scale}};
        block.for_each([&](int x, int z) {
            const Vec3 centre =
                frame.to_voxels(WorldPos{(tile_.x * tile_side + x + 0.5) * grid_.cell, 0,
                                         (tile_.z * tile_side + z + 0.5) * grid_.cell});
            lines_.push_back({line(x, z), centre});
            for (int axis = 0; axis < 2 && columns_.contains(x, z); ++axis)
                add_lines_between(line(x, z, axis), centre, steps[axis], is_upright(volume));
        });
        return is_upright(volume) ? scan(volume) : cast(volume);
    }

    // In an upright volume the distance has its extremes on the planes through voxels' centres.
    void add_lines_between(std::uint32_t number, Vec3 from, Vec3 step, bool is_upright) {
        if (!is_upright || length(step) > most_lines) {
            const int count = std::min(floor_to_grid(2 * length(step)) + 1, most_lines);
            for (int i = 1; i < count; ++i)
                lines_.push_back({number, from + step * (1.0 * i / count)});
            return;
        }
        constexpr double hair = 1e-3;
        for (const auto& [start, run] : {std::pair(from.x, step.x), std::pair(from.z, step.z)}) {
            if (std::abs(run) < hair) continue;
            const int last = floor_to_grid(std::max(start, start + run) - 0.5 - hair);
            for (int i = floor_to_grid(std::min(start, start + run) + 0.5 + hair); i <= last; ++i)
                lines_.push_back({number, from + step * ((i + 0.5 - start) / run)});
        }
    }

    void add_run(VolumeId volume, std::uint32_t number, double bottom, double top, bool is_bottom) {
        const auto rounded = [&](double y) {
            return std::clamp(floor_to_grid(y / grid_.metres(floor_step) + 0.5),
                              lowest_height / floor_step + 1, highest_height / floor_step - 1) *
                   floor_step;
        };
        runs_.emplace_back(number,
                           RockRun{{rounded(bottom), rounded(top)}, volume.value, is_bottom});
    }

    /// For a volume that leans.
    Result<> cast(const VolumeView& volume) {
        const Frame& frame = volume.frame();
        const PinnedVoxels voxels(volume);
        const QueryFilter all_rock;
        JoinedRock rock(volumes_, volume, voxels, all_rock, Style::contoured, nullptr);
        const Bounds box = frame.to_world(volume.extent());
        const Vec3 up = frame.transform().rotation.inverse() * Vec3{0, 1, 0};
        const double size = frame.voxel_size();
        for (const Line& each : lines_) {
            const VoxelRay ray{each.point + up * (box.min.y / size), up,
                               (box.max.y - box.min.y) / size};
            const auto found = cast_ray(rock, ray, std::numeric_limits<double>::infinity());
            if (!found) return found.error();
            for (const RockSpan& span : *found)
                add_run(volume.id(), each.number, box.min.y + span.from * size,
                        box.min.y + span.to * size, false);
        }
        return {};
    }

    // A line in the outer half of a side's voxels is moved to their centres. Otherwise the groove
    // that two abutting volumes' own distances leave between them would be a crack.
    Result<> scan(const VolumeView& volume) {
        const Frame& frame = volume.frame();
        const Base& base = volume.base();
        VoxelBox box;
        std::erase_if(lines_, [&](Line& each) {
            each.point.y = frame.centre().y;
            const VoxelBox room = base.room_at(voxel_at(each.point));
            if (room.empty()) return true;
            each.point.y = room.min.y + 0.5;
            if (!reach_of(room, frame).hold(each.point)) return true;
            each.point.x = std::clamp(each.point.x, room.min.x + 0.5, room.max.x - 0.5);
            each.point.z = std::clamp(each.point.z, room.min.z + 0.5, room.max.z - 0.5);
            const VoxelPos first = Cell::around(each.point);
            box = box | (VoxelBox{first, first + 2} & room);
            return false;
        });
        if (lines_.empty()) return {};
        box.min.y = volume.extent().min.y;
        box.max.y = volume.extent().max.y;
        return scan(volume, PinnedVoxels(volume), box);
    }

    /// Two boxes above each other share a row, so that each pair of rows is in one.
    Result<> scan(const VolumeView& volume, const PinnedVoxels& voxels, const VoxelBox& box) {
        if (voxels.side(box) != Side::either) return {};
        if (box.size().y > chunk_side / 2 + 1) {
            VoxelBox low = box, high = box;
            high.min.y = box.min.y + box.size().y / 2;
            low.max.y = high.min.y + 1;
            const Result<> below = scan(volume, voxels, low);
            // A worker then gets all that is missing at once.
            const Result<> above = may_go_on(below) ? scan(volume, voxels, high) : below;
            return below ? above : below;
        }
        if (auto pinned = voxels.pin(box); !pinned) return pinned;
        voxels_.reset(box);
        voxels.read(voxels_.view());
        for (Line& each : lines_) follow(volume, each);
        return {};
    }

    void follow(const VolumeView& volume, Line& line) {
        constexpr int whole = 256;
        const VoxelBox& box = voxels_.box();
        VoxelPos first = Cell::around(line.point);
        const int along_x = floor_to_grid((line.point.x - 0.5 - first.x) * whole + 0.5);
        const int along_z = floor_to_grid((line.point.z - 0.5 - first.z) * whole + 0.5);
        first.y = box.min.y;
        const std::ptrdiff_t row = box.size().x, next_x = first.x + 1 < box.max.x ? 1 : 0;
        const std::ptrdiff_t next_z = first.z + 1 < box.max.z ? row * box.size().y : 0;
        const Steps* at = voxels_.distance() + box.index(first);
        const auto distance = [&] {
            const int near = at[0] * (whole - along_x) + at[next_x] * along_x;
            const int far = at[next_z] * (whole - along_x) + at[next_z + next_x] * along_x;
            return near * (whole - along_z) + far * along_z + whole * whole / 2;
        };
        int below = distance();
        for (int y = box.min.y; y + 1 < box.max.y; ++y) {
            at += row;
            const int above = distance();
            if ((below < 0) != (above < 0))
                cross(volume, line, y + 0.5 + 1.0 * below / (below - above), above < 0);
            below = above;
        }
    }

    void cross(const VolumeView& volume, Line& line, double y, bool enters) {
        if (enters) {
            line.entered = y;
            return;
        }
        const Frame& frame = volume.frame();
        const auto metres = [&](double voxels) {
            return frame.transform().position.y + (voxels - frame.centre().y) * frame.voxel_size();
        };
        // The sea goes on under a pier, but not under a terrain.
        const bool is_bottom = line.entered < volume.bounds().min.y + 1 &&
                               (!grid_.has_sea() || volume.traits().has_lowest_layer);
        add_run(volume.id(), line.number, metres(line.entered), metres(y), is_bottom);
    }

    const VolumeFinder& volumes_;
    const WaterGrid& grid_;
    TilePos tile_;
    Rect columns_;
    std::vector<Line> lines_;
    Grid voxels_;
    std::vector<Buckets<RockRun>::Entry> runs_;
};

void sort_from_top(std::span<RockRun> runs) {
    if (runs.size() < 2) return;
    std::ranges::sort(runs, std::greater{}, [](const RockRun& run) {
        return std::tuple(run.rock.top, run.rock.bottom, run.is_bottom);
    });
}

/// Whether one volume has rock both above and below the gap before a run.
bool is_covered(std::span<const RockRun> runs, std::size_t next) {
    return std::ranges::any_of(runs.first(next), [&](const RockRun& above) {
        return std::ranges::count(runs.subspan(next), above.volume, &RockRun::volume) > 0;
    });
}

/// The runs are in order from the top.
void set_column(Spans& spans, int column, std::span<const RockRun> runs) {
    int cell = column;
    const auto add = [&](Stretch air, bool is_covered) {
        if (air.size() < least_gap || cell >= Spans::max_layers * tile_columns) return;
        if (cell >= spans.cells()) spans.set_layers(spans.layers() + 1);
        spans.floor[cell] = air.bottom;
        spans.ceiling[cell] = air.top;
        spans.kind[cell] = is_covered               ? Spans::Kind::covered
                           : air.bottom < spans.sea ? Spans::Kind::sea
                                                    : Spans::Kind::open;
        cell += tile_columns;
    };
    Height ceiling = highest_height;
    bool has_ended = false;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        add({runs[i].rock.top, ceiling}, is_covered(runs, i));
        if (runs[i].rock.bottom < ceiling) has_ended = runs[i].is_bottom;
        ceiling = std::min(ceiling, runs[i].rock.bottom);
    }
    if (!has_ended) add({lowest_height, ceiling}, false);
    for (; cell < spans.cells(); cell += tile_columns) {
        spans.floor[cell] = spans.ceiling[cell] = lowest_height;
        spans.kind[cell] = Spans::Kind::covered;
    }
}

/// Whether the rock at the two ends of a pipe closes all that this does.
bool is_hidden(Stretch rock, std::span<const RockRun> from, std::span<const RockRun> to) {
    for (bool has_shrunk = true; has_shrunk && rock.size() > least_barrier;) {
        has_shrunk = false;
        for (const std::span<const RockRun> end : {from, to}) {
            for (const RockRun& run : end) {
                if (run.rock.bottom > rock.bottom + least_barrier || run.rock.top <= rock.bottom)
                    continue;
                rock.bottom = run.rock.top;
                has_shrunk = true;
            }
        }
    }
    return rock.size() <= least_barrier;
}

}  // namespace

bool may_have_sea(const VolumeFinder& volumes, const WaterGrid& grid, TilePos tile,
                  const Rect& columns) {
    if (!grid.has_sea()) return false;
    const Bounds level = grid.bounds_of(tile, columns, grid.sea, grid.sea);
    return std::ranges::none_of(volumes.around(level), [&](const VolumeView* volume) {
        return holds_water(*volume) && volume->traits().has_lowest_layer &&
               volume->side(volume->frame().to_voxels(level).grown(1)) == Side::rock;
    });
}

Result<Spans> sample_spans(const VolumeFinder& volumes, const WaterMap& map, TilePos tile,
                           const Rect& columns, const Spans& others) {
    const WaterGrid& grid = map.grid();
    LineSampler sampler(volumes, grid, tile, columns);
    Result<Buckets<RockRun>> found = sampler.sample(map.own_ground());
    if (!found) return found.error();
    Buckets<RockRun>& runs = *found;

    Spans spans = others;
    spans.sea = grid.sea;
    spans.is_sampled = true;
    std::erase_if(spans.barriers, [&](const Barrier& barrier) {
        return columns.contains(barrier.pipe / 2 % tile_side, barrier.pipe / 2 / tile_side);
    });
    columns.for_each([&](int x, int z) {
        const std::span<RockRun> own = runs[sampler.line(x, z)];
        sort_from_top(own);
        set_column(spans, column_of(x, z), own);
        for (int axis = 0; axis < 2; ++axis) {
            const int pipe = 2 * column_of(x, z) + axis;
            spans.is_barred[pipe] = false;
            for (const RockRun& run : runs[sampler.line(x, z, axis)]) {
                if (is_hidden(run.rock, own, runs[sampler.line(x + 1 - axis, z + axis)])) continue;
                spans.barriers.push_back({pipe, run.rock});
                spans.is_barred[pipe] = true;
            }
        }
    });
    std::ranges::sort(spans.barriers, {}, [](const Barrier& barrier) {
        return std::tuple(barrier.pipe, barrier.rock.bottom, barrier.rock.top);
    });
    const auto is_last_empty = [&] {
        return std::ranges::count(std::span(spans.ceiling).last(tile_columns), lowest_height) ==
               tile_columns;
    };
    while (spans.layers() > 0 && is_last_empty()) spans.set_layers(spans.layers() - 1);
    return spans;
}

}  // namespace karst::detail
