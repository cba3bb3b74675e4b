#pragma once

#include <optional>

#include "field/region_voxels.hpp"

namespace karst::detail {

/// A layer of a copy, as one volume takes it.
struct PlacedLayer {
    const RegionLayer* layer = nullptr;
    /// Whether the volume is the one that it came from, and takes it back where it was.
    bool is_restored = false;
    /// The volume's id for each of the layer's; 0 where its palette lacks that material.
    std::array<std::uint8_t, Palette::max_materials + 1> ids{};
};

/// A copy, placed in a volume's space.
struct PlacedRegion {
    std::shared_ptr<const RegionVoxels> region;  ///< It owns the layers.
    Affine to_copy;
    double voxel_size = 1;  ///< The volume's.
    std::vector<PlacedLayer> layers;
};

/// Samples a placed copy at the voxels of one chunk of the volume. Where their centres fall on
/// those of a layer's voxels, it gives those voxels as they are.
class PasteSource {
public:
    /// A voxel of a layer.
    struct Origin {
        const PlacedLayer* placed = nullptr;
        const Chunk* chunk = nullptr;
        std::size_t index = 0;
    };
    struct Value {
        Steps distance = deep_air;
        Origin rock;  ///< Where the materials come from, if the distance is negative.
    };

    PasteSource(const PlacedRegion& region, const VoxelBox& box);

    /// The value of all voxels of the box, if it is plain that they have one.
    const std::optional<Value>& uniform() const { return uniform_; }
    Value at(VoxelPos voxel) const;

private:
    struct Reader {
        const PlacedLayer* placed;
        const std::vector<ChunkRef>* chunks;
        Affine from_copy;
        Vec3 reach;    ///< Of the copy's space. Further out it reads the nearest point within.
        double scale;  ///< The volume's voxels in one of the layer's.

        Origin find(VoxelPos voxel) const;
        Vec3 to_layer(Vec3 point) const;
        /// In the layer's steps, between its voxels. `rock` gets the nearest of them that is rock.
        double steps_at(Vec3 point, Origin& rock) const;
    };

    /// In the volume's voxels, from a point whose own distance has stopped growing.
    double far_distance(const Reader& reader, Vec3 point, double steps) const;

    const PlacedRegion& region_;
    std::vector<Reader> readers_;  ///< Of the layers that have anything but air there.
    std::optional<Value> uniform_;
};

}  // namespace karst::detail
