#pragma once

#include <list>
#include <memory>

#include <karst/result.hpp>
#include <karst/shapes.hpp>

#include "field/frame.hpp"
#include "field/model.hpp"

namespace karst::detail {

/// Checks all but the mesh's contents, in constant time.
Result<> check(const Stamp& stamp);

/// Places stamps in volumes. It keeps a mesh's voxelization for each rough scale and shear, so that
/// moving, turning or mirroring a stamp needs no new one. No result depends on what it has kept.
class Stamps {
public:
    /// Past `max_bytes` the models that were used longest ago go, but for the last one.
    explicit Stamps(std::size_t max_bytes) : max_bytes_(max_bytes) {}
    Stamps() = default;

    /// The box that `place` would give, without voxelizing. Checks the stamp, and its mesh once.
    Result<VoxelBox> box_of(const Stamp& stamp, const Frame& frame);
    /// Of a ball around its position which holds it. It checks the same.
    Result<double> radius_of(const Stamp& stamp);
    Result<PlacedModel> place(const Stamp& stamp, const Frame& frame);

    /// Of the models that it keeps.
    std::size_t bytes() const;

private:
    using MeshRef = std::weak_ptr<const TriangleMesh>;

    struct Outline {
        MeshRef mesh;
        Vec3 centre, half_size;
        Vec3 radii;  ///< Of an ellipsoid about the centre that also holds the mesh.
    };
    struct Kept {
        MeshRef mesh;
        Affine to_grid;
        std::shared_ptr<const Model> model;
    };

    Result<Outline> outline_of(const Stamp& stamp);
    Result<std::shared_ptr<const Model>> model_of(const Stamp& stamp, const Affine& to_grid,
                                                  int reach);

    std::size_t max_bytes_ = std::size_t{64} << 20;
    // The latest used come first.
    std::list<Outline> outlines_;
    std::list<Kept> models_;
};

}  // namespace karst::detail
