#pragma once

#include "volume/volume_state.hpp"

namespace karst::detail {

/// Carries the difference between one volume and its base over to the base of another. What was dug
/// is open, what was built or painted is there, and all else is the new ground's.
class Overlay {
public:
    Overlay(const VolumeState& from, const VolumeState& to);

    /// How many of the new voxels lie along one of the old.
    double scale() const { return scale_; }
    Vec3 carry(Vec3 point) const {
        return (point - from_.frame().centre()) * scale_ + to_.frame().centre();
    }
    /// The new chunks that an old one has a say in.
    ChunkBox reach_of(ChunkPos old) const;
    ChunkRef make(ChunkPos position) const;

private:
    struct Source;

    Vec3 carry_back(Vec3 point) const {
        return (point - to_.frame().centre()) / scale_ + from_.frame().centre();
    }
    /// In the new voxels.
    float rescaled(double distance) const;
    void lay(VoxelPos voxel, Source& source, Chunk& chunk) const;
    void paint(Vec3 point, Source& source, std::size_t index, Chunk& chunk) const;

    const VolumeState& from_;
    const VolumeState& to_;
    double scale_;
    std::array<std::uint8_t, Palette::max_materials + 1>
        materials_{};  ///< 0 where there is no such name.
};

}  // namespace karst::detail
