#pragma once

#include <optional>

#include "field/sampling.hpp"
#include "volume/plant_range.hpp"
#include "volume/unedited_field.hpp"

namespace karst::detail {

/// A place on the ground, in a volume's voxels.
struct Spot {
    Vec3 point, normal;
    MaterialId material;
};

/// Slides a point onto the surface of the cells that `cell_at` gives. It looks no further than
/// `reach` voxels.
template <class CellAt>
std::optional<Spot> nearest_spot(Vec3 from, double reach, CellAt&& cell_at) {
    constexpr double close_enough = 1.0 / 128;
    Vec3 point = from;
    for (int tries = 0; tries < 8 && length(point - from) <= reach; ++tries) {
        const Cell cell = cell_at(Cell::around(point));
        const double distance = cell.distance_at(point);
        const Vec3 normal = cell.normal_at(point);
        if (normal == Vec3{}) break;
        if (std::abs(distance) < close_enough) return Spot{point, normal, cell.material_at(point)};
        point = point - normal * distance;
    }
    return {};
}

/// Finds where the plants of one chunk stand now. That rests on the base and the present voxels
/// alone, so undo, saves and clients need to know nothing of it.
class PlantGrounder {
public:
    /// All that it reads for a chunk.
    static Result<PinnedVoxels> pin(const VolumeView& volume, ChunkPos chunk);
    PlantGrounder(const PinnedVoxels& voxels, ChunkPos chunk);

    /// `home` is on the base. None if its ground has been dug or built over.
    std::optional<Spot> of_scattered(const Spot& home);
    std::optional<Spot> of_planted(const Spot& home);

    /// The spot as the volume's style shows it: in the blocky one, on the face of its cube.
    std::optional<Spot> in_style(const Spot& spot);

private:
    /// How many of a cell's are as in the base, as a brush left them, and as another edit did.
    struct Corners {
        int unedited = 0, sculpted = 0, scarred = 0;
    };

    std::optional<Spot> follow(const Spot& home);
    std::optional<Spot> sink(Vec3 from, Vec3 step, int steps);
    std::optional<Spot> rise(Vec3 from, Vec3 step, int steps);
    /// Where a line goes from rock into air, if a brush left the ground there.
    std::optional<Spot> sculpted_between(Vec3 rock, Vec3 air);
    Corners corners_of(const Cell& cell);

    const PinnedVoxels& voxels_;
    const VolumeView& volume_;
    UneditedField unedited_;
    VoxelCursor now_, before_;
    VoxelBox homes_;
    bool is_edited_;
    std::optional<bool> is_near_a_stroke_;
};

/// Whether a brush has shaped any voxel of the chunks that the box touches.
bool any_sculpted(const PinnedVoxels& voxels, const VoxelBox& box);

}  // namespace karst::detail
