#include "foliage/plant_grounder.hpp"

#include <utility>

namespace karst::detail {
namespace {

constexpr int stride = 2;
/// Voxels. A crater's rim moves the surface by more, so no plant stays inside it.
constexpr double tolerance = 1.0 / 8;

double distance_at(VoxelCursor& voxels, Vec3 point) {
    return voxels.cell(Cell::around(point)).distance_at(point);
}

bool is_rock(VoxelCursor& voxels, Vec3 point) { return distance_at(voxels, point) < 0; }

/// The one of the volume's six directions that is nearest to `v`.
Vec3 nearest_axis(Vec3 v) {
    const auto sign = [](double part) { return part < 0 ? -1.0 : 1.0; };
    if (std::abs(v.y) >= std::max(std::abs(v.x), std::abs(v.z))) return {.y = sign(v.y)};
    return std::abs(v.x) >= std::abs(v.z) ? Vec3{.x = sign(v.x)} : Vec3{.z = sign(v.z)};
}

/// Ground of up to about 70° from level moves up and down under a brush.
bool is_wall(Vec3 normal, Vec3 up) { return std::abs(dot(normal, up)) < 0.35; }

Vec3 outward(Vec3 normal, Vec3 up) {
    if (is_wall(normal, up)) return normal;
    return dot(normal, up) > 0 ? up : -up;
}

}  // namespace

bool any_sculpted(const PinnedVoxels& voxels, const VoxelBox& box) {
    bool any = false;
    chunks_of(box).descend(
        [&](const ChunkBox& part) { return !any && voxels.volume().edits().may_have(part); },
        [&](ChunkPos at) { any = !voxels.chunk(at)->sculpted.empty(); });
    return any;
}

// A cube's face is sought a few voxels from where a plant has come to stand.
Result<PinnedVoxels> PlantGrounder::pin(const VolumeView& volume, ChunkPos chunk) {
    return volume.pin(roaming_range(volume, voxels_of(chunk)).grown(2 * band));
}

PlantGrounder::PlantGrounder(const PinnedVoxels& voxels, ChunkPos chunk)
    : voxels_(voxels),
      volume_(voxels.volume()),
      unedited_(volume_),
      now_(voxels),
      before_(unedited_),
      homes_(voxels_of(chunk)),
      is_edited_(volume_.edits().may_have(chunks_of(homes_.grown(home_margin)))) {}

std::optional<Spot> PlantGrounder::of_scattered(const Spot& home) {
    if (!is_edited_) return home;
    const Cell cell = now_.cell(Cell::around(home.point));
    // With no corners left of the base, the surface is a new one that only passes through here.
    if (std::abs(cell.distance_at(home.point)) < tolerance && corners_of(cell).unedited >= 2) {
        return Spot{home.point, home.normal, cell.material_at(home.point)};
    }
    std::optional<Spot> spot = follow(home);
    if (!spot) return {};
    // A plant sinks with its ground through the strata; only paint and new rock count against it.
    const VoxelPos first = Cell::around(spot->point);
    const auto is_stratum = [](std::uint8_t now, std::uint8_t base) {
        return now == 0 || now == base;
    };
    if (std::ranges::equal(now_.cell(first).material, before_.cell(first).material, is_stratum)) {
        spot->material = home.material;
    }
    return spot;
}

std::optional<Spot> PlantGrounder::of_planted(const Spot& home) {
    return std::abs(distance_at(now_, home.point)) < tolerance ? home : follow(home);
}

std::optional<Spot> PlantGrounder::in_style(const Spot& spot) {
    if (volume_.style().style != Style::blocky) return spot;
    const auto is_cube = [&](Vec3 point) {
        const VoxelPos voxel = voxel_at(point);
        return now_.chunk_at(voxel).distance[index_in_chunk(voxel)] < 0;
    };
    for (const Vec3 way : {outward(spot.normal, up_in(volume_)), spot.normal}) {
        const Vec3 axis = nearest_axis(way);
        const double height = dot(spot.point, axis);
        for (const int step : {0, 1, -1, 2, -2}) {
            const Vec3 face = spot.point - axis * height + axis * (std::round(height) + step);
            if (is_cube(face - axis / 2) && !is_cube(face + axis / 2)) {
                return Spot{face, axis, spot.material};
            }
        }
    }
    return {};
}

std::optional<Spot> PlantGrounder::follow(const Spot& home) {
    if (!is_near_a_stroke_) {
        is_near_a_stroke_ = any_sculpted(voxels_, roaming_range(volume_, homes_));
    }
    if (!*is_near_a_stroke_) return {};
    const Vec3 up = up_in(volume_);
    const Vec3 step = outward(home.normal, up) * stride;
    const int steps = (is_wall(home.normal, up) ? wall_reach : floor_reach) / stride;
    const std::optional<Spot> lowered = sink(home.point, -step, steps);
    return lowered ? lowered : rise(home.point, step, steps);
}

// Both of these stop where the base has another surface, which has plants of its own.
std::optional<Spot> PlantGrounder::sink(Vec3 from, Vec3 step, int steps) {
    if (is_rock(now_, from)) return {};
    bool in_base = is_rock(before_, from + step / 8);
    for (Vec3 air = from; steps > 0; --steps, air = air + step) {
        if (is_rock(now_, air + step)) return sculpted_between(air + step, air);
        if (std::exchange(in_base, is_rock(before_, air + step)) && !in_base) break;
    }
    return {};
}

// It passes through air too, so a tunnel through a raised hill leaves the plants on top.
std::optional<Spot> PlantGrounder::rise(Vec3 from, Vec3 step, int steps) {
    bool in_rock = is_rock(now_, from);
    bool in_base = is_rock(before_, from + step / 8);
    for (Vec3 at = from; steps > 0; --steps, at = at + step) {
        if (!std::exchange(in_base, is_rock(before_, at + step)) && in_base) break;
        const bool was_in_rock = std::exchange(in_rock, is_rock(now_, at + step));
        if (!was_in_rock || in_rock) continue;
        if (auto spot = sculpted_between(at, at + step)) return spot;
    }
    return {};
}

std::optional<Spot> PlantGrounder::sculpted_between(Vec3 rock, Vec3 air) {
    for (int halvings = 0; halvings < 8; ++halvings) {
        const Vec3 middle = (rock + air) / 2;
        (is_rock(now_, middle) ? rock : air) = middle;
    }
    const Cell cell = now_.cell(Cell::around(rock));
    const Vec3 normal = cell.normal_at(rock);
    const Corners corners = corners_of(cell);
    if (corners.sculpted == 0 || corners.scarred > 0 || normal == Vec3{}) return {};
    return Spot{rock, normal, cell.material_at(rock)};
}

PlantGrounder::Corners PlantGrounder::corners_of(const Cell& cell) {
    const Cell before = before_.cell(cell.first);
    Corners corners;
    for (int corner = 0; corner < 8; ++corner) {
        const VoxelPos voxel = cell.first + Cell::offset(corner);
        const Steps steps = cell.distance[corner];
        if (now_.chunk_at(voxel).is_sculpted(index_in_chunk(voxel))) {
            ++corners.sculpted;
        } else if (steps == before.distance[corner]) {
            ++corners.unedited;
        } else if (!is_deep(steps)) {
            ++corners.scarred;
        }
    }
    return corners;
}

}  // namespace karst::detail
