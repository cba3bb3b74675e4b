#pragma once

#include "engine/values.hpp"

namespace karst::godot {

/// Static collision in Godot's PhysicsServer3D.
class StaticCollider {
public:
    /// `owner` is the instance id that rays and contacts report.
    StaticCollider(gd::RID space, std::uint64_t owner, std::int64_t layer, double friction);

    /// Takes the shape over. Call `enter` after the last.
    void add_shape(gd::RID shape, const gd::Variant& data, const gd::Transform3D& place = {});
    void remove_shape(std::size_t index);
    void place(const Transform& transform) const;
    void enter() const;

private:
    gd::RID space_;
    std::vector<gd::Owned<gd::PhysicsServer3D>> shapes_;
    gd::Owned<gd::PhysicsServer3D> body_;
};

/// The data of a concave shape, from corners in threes that run counter-clockwise.
gd::Variant concave_data(std::vector<gd::Vector3> corners);

}  // namespace karst::godot
