#include "rules/editor.hpp"

#include "volume/voxel_boxes.hpp"

namespace karst::detail {

Result<EditResult> Editor::write(VolumeId volume, const VoxelData& voxels) {
    if (auto found = volumes_.require(volume); !found) return found.error();
    if (!volumes_[volume].traits().is_editable)
        return Error{ErrorCode::not_allowed, "a fragment's voxels cannot be written; dig it"};
    if (auto checked = check(voxels.range); !checked) return checked.error();
    if (auto fits = resolver_.check_size(static_cast<double>(voxels.range.count())); !fits)
        return fits.error();
    Result<ChunkChanges> changes = changes_to_write(volumes_[volume], voxels);
    if (!changes) return changes.error();

    PlannedEdit planned{.edits = {{volume}}, .brush = brushes_[{}], .has_shapes = false};
    planned.records.push_back(*std::move(changes));
    // With no shapes it makes no cue, and it throws nothing.
    const Edit shapeless = Build{};
    if (auto found = plan_collapse(shapeless, planned); !found) return found.error();
    return commit(shapeless, std::move(planned), true);
}

}  // namespace karst::detail
