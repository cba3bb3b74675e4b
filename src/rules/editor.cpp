#include "rules/editor.hpp"

#include "edit/apply.hpp"
#include "rules/resolve.hpp"

namespace karst::detail {

Result<EditResult> Editor::edit(const Edit& edit, const EditOptions& options,
                                std::span<const Capsule> bodies) {
    const auto resolved = resolve(edit, volumes_, {options.volume, bodies, max_voxels_});
    if (!resolved) return resolved.error();
    EditResult result;
    for (const auto& [id, voxel_edit] : *resolved) {
        const VolumeState& volume = volumes_[id];
        const Record record = apply(voxel_edit, volume);
        volumes_.commit(id, record, &voxel_edit);
        const Yield yield(record);
        volume.report(yield.lost, result.dug);
        volume.report(yield.gained, result.built);
        result.changed = result.changed || !record.empty();
    }
    return result;
}

}  // namespace karst::detail
