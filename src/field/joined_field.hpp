#pragma once

#include <bitset>
#include <deque>
#include <optional>

#include "field/chunk_bits.hpp"
#include "field/palette.hpp"
#include "field/sampling.hpp"
#include "field/voxel_map.hpp"

namespace karst::detail {

/// A volume of the one ground, as a JoinedField reads it. All that it refers to must outlast that.
struct GroundPart {
    const Field& field;
    const Frame& frame;
    const Palette& palette;
    std::bitset<256> passed = {};  ///< The ids of materials that count as air.
    /// If so, its rock is taken to go on past each side but the top, unless another part is there.
    bool has_cut_sides = false;
};

/// The sides up to which a volume answers for the ground. They leave no gap to those of a volume
/// that it was placed against, however sizes were rounded.
Sides reach_of(const VoxelBox& room, const Frame& frame);

/// The distances near a volume's sides, without the faces that a neighbour's rock lies against.
///
/// A stored distance is the greater of two: that to the ground, and that to the side. Between them
/// they round the volume's edges off, which leaves a groove where two volumes meet. The first is
/// found again by extrapolating from the layers further in, and a side then counts only as far as
/// there is air beyond it.
class JoinedField {
public:
    /// Of its own volume it reads only the voxels in `readable`.
    JoinedField(const GroundPart& own, const VoxelBox& readable);

    /// For a voxel it looks at points up to 2.5 of its own voxels plus 2.5 of a neighbour's away.
    /// It reads this many voxels around each.
    static constexpr int margin = 3 * band;
    /// Each that it may look at for a voxel must be added before that voxel is asked for.
    void add(const GroundPart& neighbour) { parts_.emplace_back(neighbour, parts_[0].frame); }

    const Frame& frame() const { return parts_[0].frame; }
    /// Never more than the stored distance. Outside the room, rock needs a neighbour that has it
    /// and own rock within reach.
    Steps at(VoxelPos voxel);
    /// The same, but outside the room it is the ground of a neighbour that abuts it.
    Steps ground_at(VoxelPos voxel);
    /// Whether a point lies in a neighbour's rock, and not just at its surface.
    bool is_buried(Vec3 point);
    /// Whether it lies in the rock of a neighbour that is larger than this volume.
    bool is_in_larger(Vec3 point);
    /// An id of the own palette, for rock outside the room.
    std::uint8_t material_at(VoxelPos voxel);

private:
    /// It reads one volume, in that volume's voxels.
    struct Part : GroundPart {
        Part(const GroundPart& part, const Frame& own);

        Steps stored(VoxelPos voxel);
        /// The distance with no regard to the sides across the first `axes` axes.
        int uncut(VoxelPos voxel, const VoxelBox& room, int axes = 3);
        double uncut(Vec3 point, const VoxelBox& room);
        /// How much the distance grows from the last layer but one to the last, next to a voxel of
        /// the last. None if the side has cut all the voxels next to it.
        std::optional<int> rise_beside(VoxelPos voxel, const VoxelBox& room, AxisStep outward);

        VoxelMap from_own, to_own;
        VoxelBox readable;
        VoxelCursor cursor;
    };
    struct Distance {
        double voxels;
        /// Whether it comes from the end of a smaller voxel's band, and may be any further.
        bool is_clamped;
        Part* part;
    };
    struct Known {
        VoxelPos voxel;
        std::optional<Steps> distance;
    };

    /// The least distance of the other parts that have room at a point of the asker's, in its
    /// voxels. Their own sides count unless `depth` is 0.
    std::optional<Distance> beyond(const Part& asker, Vec3 point, int depth);
    /// An uncut distance, raised to that of each side which has air beyond it.
    double with_open_sides(const Part& part, Vec3 point, const VoxelBox& room, double distance,
                           int depth);

    std::deque<Part> parts_;  ///< Its own comes first.
    std::array<Known, 512> known_{};
};

}  // namespace karst::detail
