#pragma once

#include "volume/volume_state.hpp"

namespace karst::detail {

/// Carries the difference between one volume and what it was over to other ground. What was dug
/// is open, what was built or painted is there, and all else is the new ground's.
class EditTransfer {
public:
    /// The difference is from `was`. It moves by `shift` of the new voxels, and stays within the
    /// room that `ground` has.
    EditTransfer(const VolumeState& from, const Field& was, const VolumeState& to,
                 const Base& ground, Vec3 shift = {});

    /// How many of the new voxels lie along one of the old.
    double scale() const { return scale_; }
    Vec3 carry(Vec3 point) const { return (point - from_.frame().centre()) * scale_ + centre_; }
    /// The new voxels that old ones have a say in.
    VoxelBox reach_of(const VoxelBox& box) const;
    /// Changes those of the chunk's voxels that lie in the box, which meets no other chunk.
    Result<> lay(const VoxelBox& box, Chunk& chunk) const;

private:
    struct Source;

    Vec3 carry_back(Vec3 point) const {
        return (point - centre_) / scale_ + from_.frame().centre();
    }
    /// In the new voxels.
    float rescaled(double distance) const;
    void lay(VoxelPos voxel, Source& source, Chunk& chunk) const;
    void paint(Vec3 point, Source& source, std::size_t index, Chunk& chunk) const;

    const VolumeState& from_;
    const Field& was_;
    const VolumeState& to_;
    const Base& ground_;
    Vec3 centre_;  ///< Where the old centre comes to lie.
    double scale_;
    std::array<std::uint8_t, Palette::max_materials + 1>
        materials_{};  ///< 0 where there is no such name.
};

}  // namespace karst::detail
