#include "volume/voxel_difference.hpp"

#include "core/checks.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

Result<VoxelDifference> changes_in(const VolumeView& volume, const VoxelBox& box) {
    if (auto pinned = volume.edits().load(chunks_of(box)); !pinned) return pinned.error();
    Grid now;
    now.reset(box);
    volume.base().sample(now.view_with_blend());
    chunks_of(box).for_each([&](ChunkPos at) {
        const ChunkRef chunk = volume.edits().pinned(at);
        if (!chunk) return;
        now.view().copy_from(at, *chunk);
        now.copy_blend_from(at, *chunk);
    });
    return VoxelDifference(now, volume.base());
}

Result<bool> holds(const VolumeView& patch, VoxelPos voxel) {
    const VoxelBox& bounds = patch.bounds();
    const VoxelBox column{{voxel.x, bounds.min.y, voxel.z},
                          {voxel.x + 1, bounds.max.y + 1, voxel.z + 1}};
    if (!bounds.contains(voxel) || !patch.edits().may_have(chunks_of(column))) return false;
    const Result<VoxelDifference> changes = changes_in(patch, column);
    if (!changes) return changes.error();
    return changes->marks()[column.index(voxel)] != 0 ||
           changes->has_hole(column.min, bounds.size().y);
}

}  // namespace

VoxelDifference::VoxelDifference(const Grid& now, const Base& base)
    : marks_(static_cast<std::size_t>(now.box().count())) {
    base_.reset(now.box());
    base.sample(base_.view_with_blend());
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        const bool differs = now.distance()[i] != base_.distance()[i] ||
                             now.material()[i] != base_.material()[i] ||
                             now.blend_at(i) != base_.blend_at(i);
        marks_[i] = differs ? 1 : 0;
    }
}

bool VoxelDifference::has_hole(VoxelPos lowest, std::int32_t count) const {
    const std::size_t row = base_.box().size().x;
    for (std::size_t i = base_.box().index(lowest); count > 0; --count, i += row) {
        const bool is_surface = base_.distance()[i] < 0 && base_.distance()[i + row] >= 0;
        if (is_surface && (marks_[i] | marks_[i + row]) != 0) return true;
    }
    return false;
}

Holes holes_over(const VolumeState& volume, const VoxelBox& box) {
    const VoxelBox part = box & volume.bounds();
    const VoxelPos first = part.min - volume.bounds().min;
    return {volume.id(),
            first.x,
            first.z,
            part.size().x,
            part.size().z,
            std::vector<std::uint8_t>(static_cast<std::size_t>(part.size().x) * part.size().z)};
}

std::uint8_t& texel_at(Holes& holes, const VolumeState& volume, VoxelPos voxel) {
    const VoxelPos at = voxel - volume.bounds().min;
    return holes
        .texels[static_cast<std::size_t>(at.z - holes.row) * holes.columns + at.x - holes.column];
}

Result<Holes> find_holes(const VolumeState& volume) {
    if (!volume.traits().shows_only_changes) {
        return Error{.message = "volume " + in_quotes(volume.def().name) + " is not a patch"};
    }
    Holes holes = holes_over(volume, volume.bounds());
    const auto positions = volume.chunks().positions();
    if (!positions) return positions.error();
    for (const ChunkPos at : *positions) {
        const VoxelBox box = voxels_of(at).grown(1);
        const Result<VoxelDifference> changes = changes_in(volume, box);
        if (!changes) return changes.error();
        VoxelBox columns = voxels_of(at) & volume.bounds();
        columns.max.y = (columns.min.y = box.min.y) + 1;
        columns.for_each([&](VoxelPos lowest) {
            if (changes->has_hole(lowest, chunk_side + 1))
                texel_at(holes, volume, lowest) = UINT8_MAX;
        });
    }
    return holes;
}

Result<VolumeId> find_patch(const VolumeFinder& volumes, WorldPos point) {
    if (auto checked = Checks().position("the point", point).result(); !checked)
        return checked.error();
    for (const VolumeView* volume : volumes.around(point)) {
        const Vec3 at = volume->frame().to_voxels(point);
        if (!volume->traits().shows_only_changes || distance_to(volume->bounds(), at) > 0) continue;
        const Result<bool> is_held = holds(*volume, voxel_at(at));
        if (!is_held) return is_held.error();
        if (*is_held) return volume->id();
    }
    return VolumeId{};
}

}  // namespace karst::detail
