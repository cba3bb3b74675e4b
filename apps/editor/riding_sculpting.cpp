#include "editor/riding_sculpting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "editor/level_volumes.hpp"
#include "editor/sculpted_squares.hpp"

namespace karst::editor {
namespace {

VolumeDef without_splines(VolumeDef def) {
    std::get<Terrain>(def.base).splines.clear();
    return def;
}

/// Their mouths are no part of the ground's height.
VolumeDef without_hollows(VolumeDef def) {
    auto& terrain = std::get<Terrain>(def.base);
    terrain.caves.reset();
    std::erase_if(terrain.splines, [](const Spline& it) { return it.kind == SplineKind::tunnel; });
    return def;
}

bool have_same_voxels(const LoneTerrain& a, const LoneTerrain& b) {
    const auto tiling_of = [](const Volume& volume) {
        const std::optional<Tiling>& tiling = std::get<Terrain>(volume.def().base).tiling;
        return tiling ? std::array{tiling->size, tiling->bottom, tiling->top}
                      : std::array<double, 3>{};
    };
    const auto square_of = [](const Tile& tile) { return std::pair(tile.x, tile.z); };
    const Volume first = a.volume();
    const Volume second = b.volume();
    return a.grid.size == b.grid.size && a.grid.voxel_size == b.grid.voxel_size &&
           tiling_of(first) == tiling_of(second) &&
           std::ranges::equal(first.tiles(), second.tiles(), {}, square_of, square_of);
}

/// Whether the grid stays, and the ground differs in more than its splines.
Result<bool> may_ride(const VolumeDef& old, const VolumeDef& def, const Generators& generators) {
    const Result<LoneTerrain> was = LoneTerrain::of(without_splines(old), generators);
    if (!was) return was.error();
    const Result<LoneTerrain> is = LoneTerrain::of(without_splines(def), generators);
    if (!is) return is.error();
    return have_same_voxels(*was, *is) && was->world.hash() != is->world.hash();
}

bool has_any_rise(const SculptedSquares& squares) {
    return std::ranges::any_of(squares, [](const auto& entry) {
        return std::ranges::any_of(entry.second.columns,
                                   [](const ColumnChange& column) { return column.rise != 0; });
    });
}

SoftPaint paint_at(const VoxelData& voxels, std::size_t i) {
    return voxels.paint.empty() ? SoftPaint{} : voxels.paint[i];
}

void set_rock(VoxelData& voxels, std::size_t i, MaterialId material, const SoftPaint& paint) {
    voxels.materials[i] = material;
    if (paint == paint_at(voxels, i)) return;
    voxels.paint.resize(voxels.range.count());
    voxels.paint[i] = paint;
}

/// Lays the moved sculpting over a terrain that has none, square by square.
class SculptingMover {
public:
    SculptingMover(const OldGround& old, const Volume& from, LoneTerrain& to)
        : old_(old),
          to_(to),
          volume_(to.volume()),
          ids_(map_materials(from, volume_)),
          fill_(volume_.find_material(volume_.def().fill)),
          voxel_(static_cast<float>(to.grid.voxel_size)) {}

    Result<> move(SculptedSquare& square) {
        const auto [least, most] = std::ranges::minmax(square.columns, {}, &ColumnChange::rise);
        VoxelRange range = square.range;
        // Each voxel is made from two, so the layers beside the sculpting are needed too.
        range.first.y -= 1;
        range.size.y += 2;
        Result<VoxelData> bare = old_.bare.read_voxels(old_.id, range);
        if (!bare) return bare.error();
        Result<VoxelData> sculpted = old_.sculpted.read_voxels(old_.id, range);
        if (!sculpted) return sculpted.error();
        if (*bare == *sculpted) return {};
        bare_ = *std::move(bare);
        sculpted_ = *std::move(sculpted);

        const int end = range.first.y + range.size.y + static_cast<int>(std::ceil(most.rise));
        range.first.y = std::max(0, range.first.y + static_cast<int>(std::floor(least.rise)));
        range.size.y = std::min(end, to_.grid.size.y) - range.first.y;
        if (range.size.y <= 0) return {};
        Result<VoxelData> ground = to_.world.read_voxels(to_.id, range);
        if (!ground) return ground.error();
        for (int z = range.first.z; z < range.first.z + range.size.z; ++z) {
            for (int x = range.first.x; x < range.first.x + range.size.x; ++x)
                move_column(x, z, square.columns[square.column_at(x, z)], *ground);
        }
        const Result<EditResult> written = to_.world.write_voxels(to_.id, *ground);
        return written ? Result<>{} : written.error();
    }

    /// The cubes, by their index, in which a column with turf has its top.
    const std::set<std::array<int, 3>>& turf() const { return turf_; }

private:
    bool can_place(MaterialId id) const { return id && volume_.material(id).hardness != 0; }

    void move_column(int x, int z, ColumnChange& column, VoxelData& ground) {
        const VoxelRange& from = bare_.range;
        const int whole = static_cast<int>(std::floor(column.rise));
        const float part = column.rise - static_cast<float>(whole);
        const int first = std::max(ground.range.first.y, from.first.y + 1 + whole);
        const int end = std::min(ground.range.first.y + ground.range.size.y,
                                 from.first.y + from.size.y + whole);
        bool is_under_top = false, was_reshaped = false;
        for (int y = end - 1; y >= first; --y) {
            const std::size_t upper = from.offset_of({x, y - whole, z});
            const std::size_t lower = part > 0 ? from.offset_of({x, y - whole - 1, z}) : upper;
            const std::size_t i = ground.range.offset_of({x, y, z});
            const bool is_reshaped = move_voxel(upper, lower, part, column, ground, i);
            if (!is_under_top && ground.distances[i] < 0) {
                is_under_top = true;
                column.has_turf =
                    (is_reshaped || was_reshaped) && ground.materials[i] == column.new_top;
                if (column.has_turf) turf_.insert({x / cube_side, y / cube_side, z / cube_side});
            }
            was_reshaped = is_reshaped;
        }
    }

    /// Makes voxel `i` from two old ones, of which `lower` has the weight `part`. True if their
    /// distances were sculpted.
    bool move_voxel(std::size_t upper, std::size_t lower, float part, const ColumnChange& column,
                    VoxelData& ground, std::size_t i) const {
        const auto between = [&](const VoxelData& voxels) {
            return voxels.distances[upper] * (1 - part) + voxels.distances[lower] * part;
        };
        const float was = between(bare_);
        const float now = between(sculpted_);
        const float base = ground.distances[i];
        // Where only one of the two grounds has a cave or a tunnel, the new one counts.
        if ((base < 0) != (was < 0) && std::abs(base - was) > voxel_ && (now < 0) == (was < 0))
            return false;
        const bool is_reshaped = now != was;
        if (is_reshaped)
            ground.distances[i] = now > was ? std::max(base, now) : std::min(base, now);
        // The upper one first, so that the top voxel gets the top voxel's material.
        const std::size_t source = sculpted_.distances[upper] < 0 ? upper : lower;
        if (ground.distances[i] >= 0) return is_reshaped;

        MaterialId material = ids_[sculpted_.materials[source].value];
        const bool is_painted = sculpted_.distances[source] < 0 &&
                                (sculpted_.materials[source] != bare_.materials[source] ||
                                 paint_at(sculpted_, source) != paint_at(bare_, source));
        if (!is_painted && !is_reshaped) return false;
        // Brushes and erosion take the top material along, which is not paint.
        const bool is_top = is_reshaped && now > -1.5F * voxel_ && material == column.old_top &&
                            can_place(column.new_top);
        const bool is_own = is_painted || (is_top && ground.materials[i] != column.new_top);
        if (base < 0 && !(is_own && can_place(material))) {
            set_rock(ground, i, ground.materials[i], placeable(paint_at(ground, i)));
            return is_reshaped;
        }
        SoftPaint paint = paint_at(sculpted_, source);
        for (MaterialId& id : paint.materials) id = ids_[id.value];
        if (is_top) {
            std::ranges::replace(paint.materials, column.new_top, column.old_top);
            material = column.new_top;
        }
        if (can_place(material)) {
            set_rock(ground, i, material, placeable(paint));
        } else if (can_place(fill_)) {
            set_rock(ground, i, fill_, {});
        } else {
            ground.distances[i] = base;
        }
        return is_reshaped;
    }

    SoftPaint placeable(const SoftPaint& paint) const {
        for (std::size_t n = 0; n < paint.weights.size(); ++n) {
            if (paint.weights[n] != 0 && !can_place(paint.materials[n])) return {};
        }
        return paint;
    }

    const OldGround& old_;
    LoneTerrain& to_;
    Volume volume_;
    MaterialMap ids_;
    MaterialId fill_;
    float voxel_;
    VoxelData bare_, sculpted_;
    std::set<std::array<int, 3>> turf_;
};

bool has_turf_at(const SculptedSquares& squares, int x, int z) {
    const auto found = squares.find({x - x % square_side, z - z % square_side});
    if (x < 0 || z < 0 || found == squares.end()) return false;
    const SculptedSquare& square = found->second;
    return x < square.range.first.x + square.range.size.x &&
           z < square.range.first.z + square.range.size.z &&
           square.columns[square.column_at(x, z)].has_turf;
}

/// Copies the columns that have no turf from `before`.
void restore_bare_columns(const SculptedSquares& squares, const VoxelData& before,
                          VoxelData& after) {
    const auto [first, size] = before.range;
    for (int z = first.z; z < first.z + size.z; ++z) {
        for (int x = first.x; x < first.x + size.x; ++x) {
            if (has_turf_at(squares, x, z)) continue;
            for (int y = first.y; y < first.y + size.y; ++y) {
                const std::size_t i = before.range.offset_of({x, y, z});
                after.distances[i] = before.distances[i];
                set_rock(after, i, before.materials[i], paint_at(before, i));
            }
        }
    }
}

/// Plants stay off written voxels, and follow those that a brush moved last. So this raises and
/// lowers a cube's turf by a little.
Result<> brush_turf(LoneTerrain& terrain, const SculptedSquares& squares,
                    const std::array<int, 3>& cube) {
    constexpr int radius = 13, reach = radius + 3;
    const VoxelIndex middle{cube[0] * cube_side + cube_side / 2,
                            cube[1] * cube_side + cube_side / 2,
                            cube[2] * cube_side + cube_side / 2};
    const VoxelRange range{{middle.x - reach, middle.y - reach, middle.z - reach},
                           {2 * reach + 1, 2 * reach + 1, 2 * reach + 1}};
    const Result<VoxelData> before = terrain.world.read_voxels(terrain.id, range);
    if (!before) return before.error();
    for (const Brush brush : {Brush::raise, Brush::lower}) {
        Result<EditResult> done =
            terrain.world.edit(Sculpt{.brush = brush,
                                      .centre = terrain.grid.centre_of(middle),
                                      .radius = radius * terrain.grid.voxel_size,
                                      .strength = terrain.grid.voxel_size / 32,
                                      .falloff = 0});
        if (!done) return done.error();
        Result<VoxelData> after = terrain.world.read_voxels(terrain.id, range);
        if (!after) return after.error();
        restore_bare_columns(squares, *before, *after);
        done = terrain.world.write_voxels(terrain.id, *after);
        if (!done) return done.error();
    }
    return {};
}

/// The new terrain, with the planted and removed plants of `from` and none of its voxels. The
/// latest step of `from` must be the import of its edits, whose undo leaves the plants.
Result<LoneTerrain> with_plants_of(LoneTerrain& from, VolumeDef def, const Generators& generators) {
    if (from.volume().stats().plants == 0) return LoneTerrain::of(def, generators);
    if (const auto undone = from.world.undo(); !undone) return undone.error();
    const Result<VolumeDef> planted = with_sculpting(from.world, def.name);
    Result<LoneTerrain> to = planted ? LoneTerrain::of(*planted, generators) : planted.error();
    if (!to) return to;
    def.position = {};
    def.rotation = {};
    const Result<VolumeId> made = to->world.redefine_volume(to->id, def);
    if (!made) return made.error();
    to->id = *made;
    return to;
}

/// The edits for `def`, or none if no sculpted ground moves. Neither definition has sculpting.
Result<std::optional<Bytes>> moved_sculpting(const World& world, const VolumeDef& old_def,
                                             ByteView edits, const VolumeDef& def,
                                             const Generators& generators) {
    Result<LoneTerrain> from = LoneTerrain::of(old_def, generators, 1);
    if (!from) return from.error();
    const WorldView bare = from->world.view();
    if (const auto done = from->world.import_edits(from->id, edits); !done) return done.error();
    const OldGround old{bare, from->world.view(), from->id, from->grid};
    SculptedSquares squares = find_sculpted_squares(old);

    const Result<LoneTerrain> was = LoneTerrain::of(without_hollows(old_def), generators);
    const Result<LoneTerrain> is = LoneTerrain::of(without_hollows(def), generators);
    if (!was || !is) return was ? is.error() : was.error();
    if (auto measured = measure_rises(world, *was, *is, squares); !measured)
        return measured.error();
    if (!has_any_rise(squares)) return std::optional<Bytes>();

    Result<LoneTerrain> to = with_plants_of(*from, def, generators);
    if (!to) return to.error();
    SculptingMover mover(old, from->volume(), *to);
    for (auto& entry : squares) {
        if (auto moved = mover.move(entry.second); !moved) return moved.error();
    }
    if (!to->volume().def().foliage.empty()) {
        for (const std::array<int, 3>& cube : mover.turf()) {
            if (auto brushed = brush_turf(*to, squares, cube); !brushed) return brushed.error();
        }
    }
    Result<Bytes> moved = to->world.export_edits(to->id);
    if (!moved) return moved.error();
    return std::optional(*std::move(moved));
}

}  // namespace

Result<> redefine_with_riding_sculpting(World& world, const VolumeDef& def,
                                        const Generators& generators) {
    const std::optional<Volume> volume = world.volume(def.name);
    if (!volume || volume->stats().chunks == 0 || !std::holds_alternative<Terrain>(def.base) ||
        !std::holds_alternative<Terrain>(volume->def().base))
        return redefine(world, def);
    VolumeDef old = volume->def();
    VolumeDef fresh = def;
    old.sculpting.reset();
    fresh.sculpting.reset();
    const Result<bool> rides = may_ride(old, fresh, generators);
    if (!rides || !*rides) return redefine(world, def);
    const Result<Bytes> edits = world.export_edits(volume->id());
    if (!edits) return edits.error();
    Result<std::optional<Bytes>> moved = moved_sculpting(world, old, *edits, fresh, generators);
    if (!moved) return moved.error();
    if (!*moved) return redefine(world, def);
    fresh.sculpting = std::make_shared<const Bytes>(**std::move(moved));
    if (auto removed = world.remove_volume(volume->id()); !removed) return removed;
    const Result<VolumeId> added = world.add_volume(fresh);
    return added ? Result<>{} : added.error();
}

}  // namespace karst::editor
