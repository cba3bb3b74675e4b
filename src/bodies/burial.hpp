#pragma once

#include <functional>

#include "bodies/shape_builder.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Tells from the voxels, and so whatever the physics has been given, whether a body lies inside
/// other volumes. Each call fails if they cannot be pinned.
class Burial {
public:
    using Filter = std::function<bool(const VolumeState&)>;

    /// The shape has probes. Only the solid volumes that `counts` picks are in the body's way.
    Burial(const VolumeSet& volumes, const VolumeState& body, const BuiltShape& shape,
           Filter counts)
        : volumes_(volumes), body_(body), shape_(shape), counts_(std::move(counts)) {}

    /// Whether a part of it is deeper than a contact could be.
    Result<bool> is_buried() const;
    /// The same of its middle alone, which is much cheaper.
    Result<bool> is_middle_buried() const;
    /// The move to a near place where all of it is in the open. It leads up, unless another way is
    /// much shorter and has ground under it.
    Result<Vec3> way_out() const;

private:
    enum class Depth { any, beyond_contact };

    Result<bool> is_in_rock(std::span<const Vec3> points, Vec3 shift, Depth depth) const;
    Result<bool> is_in_rock_of(const VolumeState& other, std::span<const Vec3> points,
                               const Transform& place, Depth depth) const;
    /// Metres; none if it is further than `limit`.
    Result<std::optional<double>> distance_out(std::span<const Vec3> points, Vec3 direction,
                                               double limit) const;
    Result<bool> has_ground_under(Vec3 shift) const;
    Bounds bounds_at(const Transform& place, std::span<const Vec3> points) const;

    const VolumeSet& volumes_;
    const VolumeState& body_;
    const BuiltShape& shape_;
    Filter counts_;
};

}  // namespace karst::detail
