#include "rules/shapes.hpp"

#include "core/checks.hpp"
#include "edit/voxel_edit.hpp"

namespace karst::detail {

Result<> check_shapes(std::span<const Shape> shapes) {
    Checks checks;
    checks.range("the number of shapes", static_cast<double>(shapes.size()), 1,
                 VoxelEdit::max_solids);
    for (const Shape& shape : shapes) {
        const auto& sphere = std::get<Sphere>(shape);
        checks.position("the centre", sphere.centre).length("the radius", sphere.radius);
    }
    return checks.result();
}

Result<> check_shape(const Capsule& capsule) {
    return Checks()
        .position("the capsule's start", capsule.from)
        .position("the capsule's end", capsule.to)
        .length("the capsule's radius", capsule.radius)
        .result();
}

Solid to_solid(const Shape& shape, const Frame& frame) {
    const auto& sphere = std::get<Sphere>(shape);
    const double radius = sphere.radius / frame.voxel_size();
    return Solid::of(Solid::Kind::sphere, frame.to_voxels(sphere.centre), {radius, radius, radius});
}

Solid to_solid(const Capsule& capsule, const Frame& frame) {
    const Vec3 from = frame.to_voxels(capsule.from);
    const Vec3 to = frame.to_voxels(capsule.to);
    // Either end will do as the top; the upper one keeps the turn from Y under a half circle.
    const Vec3 up = normalized(to.y >= from.y ? to - from : from - to);
    const double radius = capsule.radius / frame.voxel_size();
    return Solid::of(Solid::Kind::capsule, (from + to) / 2, {radius, length(to - from) / 2, radius},
                     {up.z, 0, -up.x, 1 + up.y});
}

}  // namespace karst::detail
