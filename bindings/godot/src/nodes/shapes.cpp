#include "nodes/shapes.hpp"

#include "fields/assets.hpp"

namespace karst::godot {

Result<Shape> shape_of(const gd::Resource& resource, const gd::Transform3D& transform) {
    const auto [centre, rotation] = gd::rigid_part(transform);
    const Vec3 x = gd::axis_of(transform, 0), y = gd::axis_of(transform, 1),
               z = gd::axis_of(transform, 2);
    if (const auto mesh = resource.as<gd::Mesh>()) {
        const Result<Model> model = model_of(mesh);
        if (!model) return model.error();
        return Shape(Stamp{model->mesh, centre, x, y, z});
    }
    if (const auto box = resource.as<gd::BoxShape3D>()) {
        const gd::Vector3 size = box.get_size();
        return Shape(
            Box{centre, {size.x * length(x), size.y * length(y), size.z * length(z)}, rotation});
    }
    const auto is = [&](const char* name) { return resource && resource.is_a(name); };
    if (!is("SphereShape3D") && !is("CylinderShape3D") && !is("CapsuleShape3D"))
        return Error{.message =
                         "the shape must be a sphere, a box, a cylinder, a capsule or a Mesh"};
    const auto radius = resource.get("radius").as<double>();
    if (is("SphereShape3D"))
        return Shape(Ellipsoid{centre, Vec3{length(x), length(y), length(z)} * radius, rotation});
    const double half = resource.get("height").as<double>() / 2;
    if (is("CylinderShape3D"))
        return Shape(Cylinder{centre - y * half, centre + y * half, radius * length(x)});
    return Shape(
        Capsule{centre - y * (half - radius), centre + y * (half - radius), radius * length(x)});
}

}  // namespace karst::godot
