#include "rules/fill_once.hpp"

#include "edit/combine.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

struct BuildShare {
    const VolumeState* volume;
    VoxelEdit* edit;
    bool touches_rock = false;
    bool is_last_choice = false;
};

/// Whether the volume has rock within a voxel of the edit's shape.
Result<bool> touches_rock(const VoxelEdit& edit, const VolumeView& volume) {
    for (const auto& [position, box] : shape_parts(edit, volume.extent())) {
        if (volume.side(box) == Side::air) continue;
        const Result<ChunkRef> chunk = volume.chunk(position);
        if (!chunk) return chunk.error();
        ChunkShape shape = shape_of(edit.solids, voxels_of(position));
        for (const PlacedModel& model : edit.models)
            add_model(model, voxels_of(position), shape.data());
        const auto near =
            ChunkBits::where([&](std::size_t i) { return shape[i] < steps_per_voxel; });
        if (near.meets(ChunkBits::of_signs((*chunk)->distance))) return true;
    }
    return false;
}

/// The volume's box, or those of its tiles near `box`.
std::vector<VoxelBox> rooms_of(const VolumeState& volume, const VoxelBox& box) {
    if (!volume.traits().has_tiles) return {volume.bounds()};
    const SharedTiles tiled = volume.tiled();
    std::vector<VoxelBox> rooms;
    for (const Tile& tile : tiled->tiles()) {
        if (!(tiled->box_of(tile) & box).empty()) rooms.push_back(tiled->box_of(tile));
    }
    return rooms;
}

// The later one reaches a voxel into the room of the first, so that their rock joins.
void keep_out_of(const VolumeState& first, const VolumeState& later, VoxelEdit& edit) {
    const VoxelMap in(first.frame(), later.frame());
    const Rotation turn =
        later.frame().transform().rotation.inverse() * first.frame().transform().rotation;
    VoxelBox built;
    for (const VoxelBox& box : boxes_of(edit, later.bounds())) built = built | box;
    if (built.empty()) return;
    auto* replace = std::get_if<Replace>(&edit.operation);
    std::vector<Solid>& clips = replace != nullptr ? replace->taken : edit.clips;
    const VoxelBox there = VoxelMap(later.frame(), first.frame()).box(built);
    for (const VoxelBox& whole : rooms_of(first, there)) {
        // An endless terrain is too large for a solid.
        const VoxelBox room = whole & there.grown(floor_to_grid(2 * band / in.scale()) + 1);
        const Vec3 half = corner_of(room.size()) * (in.scale() / 2) - Vec3{1, 1, 1};
        if (std::min({half.x, half.y, half.z}) <= 0) continue;
        const Vec3 centre = in.point(corner_of(room.min + room.max) / 2);
        const Solid clip = Solid::of(Solid::Kind::box, centre, half, turn);
        if (clip.uniform_in(built) != deep_air) clips.push_back(clip);
    }
}

}  // namespace

Result<> fill_once(std::vector<ResolvedEdit>& builds, const VolumeSet& volumes) {
    std::vector<BuildShare> shares;
    for (ResolvedEdit& build : builds) {
        if (is_ground(volumes[build.volume]))
            shares.push_back({&volumes[build.volume], &build.edit});
    }
    if (shares.size() < 2) return {};
    for (BuildShare& share : shares) {
        const Result<bool> touches = touches_rock(*share.edit, *share.volume);
        if (!touches) return touches.error();
        share.touches_rock = *touches;
        const auto* replace = std::get_if<Replace>(&share.edit->operation);
        share.is_last_choice = replace != nullptr && share.volume->traits().is_object;
    }
    std::ranges::sort(shares, [](const BuildShare& a, const BuildShare& b) {
        if (a.is_last_choice != b.is_last_choice) return b.is_last_choice;
        if (a.touches_rock != b.touches_rock) return a.touches_rock;
        return a.touches_rock ? precedes(*b.volume, *a.volume) : precedes(*a.volume, *b.volume);
    });
    for (std::size_t later = 1; later < shares.size(); ++later) {
        for (const BuildShare& first : std::span(shares).first(later))
            keep_out_of(*first.volume, *shares[later].volume, *shares[later].edit);
    }
    return {};
}

}  // namespace karst::detail
