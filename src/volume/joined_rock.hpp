#pragma once

#include <memory>

#include "field/joined_field.hpp"
#include "volume/query_filter.hpp"

namespace karst::detail {

/// What the filter lets a query meet of a volume, as part of the one ground: its rock runs on into
/// that of its neighbours without a groove. All that it is made from must outlast it.
class JoinedRock final : public RockView {
public:
    /// Gives the voxels to see of a neighbour.
    using Reader = std::unique_ptr<PagedField> (*)(const VolumeView&);

    JoinedRock(const VolumeFinder& volumes, const VolumeView& volume, const PagedField& voxels,
               const QueryFilter& filter)
        : JoinedRock(volumes, volume, voxels, filter, volume.style().style, nullptr) {}
    /// With no reader it sees the neighbours' own voxels.
    JoinedRock(const VolumeFinder& volumes, const VolumeView& volume, const PagedField& voxels,
               const QueryFilter& filter, Style style, Reader reader)
        : RockView(voxels, style, passed_in(volume, filter)),
          volumes_(volumes),
          volume_(volume),
          filter_(filter),
          reader_(reader) {}

    Result<> pin(const VoxelBox& box) override;

private:
    struct Neighbour {
        const VolumeView* volume;
        std::unique_ptr<PagedField> voxels;
    };

    VolumeFinder::Volumes neighbours_near(const VoxelBox& box) const;
    const PagedField& voxels_of(const VolumeView& neighbour);

    VolumeFinder volumes_;
    const VolumeView& volume_;
    const QueryFilter& filter_;
    Reader reader_;
    std::vector<Neighbour> neighbours_;
    std::unique_ptr<JoinedField> joined_field_;  ///< Null until a neighbour is found.
};

/// Holds the points at which a JoinedField looks, for a box that has these neighbours.
VoxelBox box_looked_at(const VolumeView& volume, const VoxelBox& box,
                       const VolumeFinder::Volumes& neighbours);
/// The voxels of a neighbour that it reads for those.
VoxelBox box_read(const VolumeView& neighbour, const VolumeView& volume, const VoxelBox& looked_at);

}  // namespace karst::detail
