#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/affine.hpp"
#include "field/brick_grid.hpp"
#include "field/chunk.hpp"

namespace karst::detail {

/// A mesh's voxelization: signed distances at the whole coordinates of a space of its own,
/// measured in that space's cells, negative inside. It never changes.
class Model {
public:
    struct Sample {
        double distance = 0;
        Vec3 gradient = {};
    };

    /// The distances must be under 32 cells.
    explicit Model(const BrickGrid<float>& distances);

    /// Distances stop growing this many cells from the surface.
    double reach() const { return steps_.limit() / steps_per_cell; }
    std::size_t bytes() const { return steps_.bytes(); }

    /// Linear between the eight whole coordinates around the point.
    Sample sample(Vec3 point) const;
    /// Whether these coordinates are inside, if all are out of the surface's reach on one side.
    std::optional<bool> side_of(const VoxelBox& coordinates) const;

private:
    static constexpr double steps_per_cell = 1024;

    BrickGrid<std::int16_t> steps_;
};

/// A model in a volume. Its reach must be well over the band, in the volume's voxels, every way.
struct PlacedModel {
    std::shared_ptr<const Model> model;
    Affine to_model;  ///< From the volume's voxel space.
    VoxelBox bounds;

    /// Every voxel outside this box is deep air.
    VoxelBox box() const { return bounds; }
};

/// Adds the model to the distances of a box, laid out as in a GridView: each becomes the lesser.
void add_model(const PlacedModel& placed, const VoxelBox& box, Steps* distance);

}  // namespace karst::detail
