#pragma once

#include <karst/edit.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// The authority's way from a request to changed voxels: resolve, apply, commit, count.
class Editor {
public:
    Editor(VolumeSet& volumes, std::int64_t max_voxels)
        : volumes_(volumes), max_voxels_(max_voxels) {}

    /// No rock goes into `bodies`.
    Result<EditResult> edit(const Edit& edit, const EditOptions& options,
                            std::span<const Capsule> bodies = {});

private:
    VolumeSet& volumes_;
    std::int64_t max_voxels_;
};

}  // namespace karst::detail
