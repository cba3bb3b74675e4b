#pragma once

#include <bitset>

#include <karst/style.hpp>

#include "field/sampling.hpp"

namespace karst::detail {

class JoinedField;

/// The ground at a point, in voxels.
struct VoxelSample {
    double distance = 0;
    Vec3 normal;
    MaterialId material;
};

/// A volume's rock as one query sees it: cubes in the blocky style, and else all that has a
/// negative interpolated distance. Points are in voxels, in the volume's space.
class RockView {
public:
    /// A bit for each material id.
    using Materials = std::bitset<256>;

    /// The materials in `passed` count as air.
    RockView(const PagedField& field, Style style, const Materials& passed = {})
        : field_(field), cursor_(field), blocky_(style == Style::blocky), passed_(passed) {}
    virtual ~RockView() = default;

    const PagedField& field() const { return field_; }
    bool is_blocky() const { return blocky_; }

    /// Pins all that the calls below read for the cells and the points in a box.
    virtual Result<> pin(const VoxelBox& box) { return field_.pin(box.grown(2 * band)); }

    bool may_have_surface(const VoxelBox& box) const;
    /// None for air.
    MaterialId material(VoxelPos voxel);
    Cell cell(VoxelPos first);
    VoxelSample sample(Vec3 point);
    /// The normal where a ray in that direction meets rock. It faces the ray if no surface is near.
    Vec3 normal_met(Vec3 point, Vec3 direction);

    /// Null until it meets a neighbour, into which its cells and cubes may run on.
    JoinedField* joined() const { return joined_; }
    /// If it is joined: the sides near the voxel beyond which the rock is a neighbour's.
    Sides reach_at(VoxelPos voxel) const;
    /// Whether a point lies in a neighbour's rock, and so borders no air.
    bool is_buried(Vec3 point) const;

protected:
    void join(JoinedField& joined) { joined_ = &joined; }

private:
    void join(Cell& cell);
    Cell without_passed(Cell cell) const;
    VoxelSample sample_cubes(Vec3 point);
    /// Zero unless the point lies on a face that looks toward the ray.
    Vec3 face_met(Vec3 point, Vec3 direction);

    const PagedField& field_;
    VoxelCursor cursor_;
    bool blocky_;
    Materials passed_;
    JoinedField* joined_ = nullptr;
};

}  // namespace karst::detail
