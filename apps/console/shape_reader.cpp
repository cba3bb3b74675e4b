#include "console/shape_reader.hpp"

#include <algorithm>

#include <karst/import.hpp>

#include "scene/user_text.hpp"

namespace karst::console {
namespace {

using scene::Table;

/// How a shape is stretched, and then turned.
struct Pose {
    Vec3 scale = {1, 1, 1};
    Rotation rotation = {};
};

Pose read_pose(Table& settings, scene::Range scales) {
    Pose pose;
    settings.read("scale", pose.scale, scales);
    settings.read("rotation", pose.rotation);
    return pose;
}

Shape read_sphere(Table& /*settings*/, const Sphere& reach) { return reach; }

Shape read_ellipsoid(Table& settings, const Sphere& reach) {
    const Pose pose = read_pose(settings, scene::lengths);
    return Ellipsoid{reach.centre, pose.scale * reach.radius, pose.rotation};
}

Shape read_box(Table& settings, const Sphere& reach) {
    const Pose pose = read_pose(settings, scene::lengths);
    return Box{reach.centre, pose.scale * (2 * reach.radius), pose.rotation};
}

template <class Rod>
Shape read_rod(Table& settings, const Sphere& reach) {
    Rod rod{.from = reach.centre, .radius = reach.radius};
    if (!settings.read("to", rod.to)) {
        settings.fail("to", {.message = "a cylinder or a capsule needs its other end: to=X,Y,Z"});
    }
    return rod;
}

/// The least and the greatest corner of the triangles.
std::pair<Vec3, Vec3> bounds_of(const TriangleMesh& mesh) {
    Vec3 low = mesh.positions[mesh.indices.front()];
    Vec3 high = low;
    for (const std::uint32_t index : mesh.indices) {
        const Vec3 at = mesh.positions[index];
        low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
        high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
    }
    return {low, high};
}

}  // namespace

Shape ShapeReader::read(Arguments& part) {
    Table& settings = part.settings();
    const Sphere reach{part.position(0), part.number(3)};
    if (settings.has("mesh")) return read_stamp(settings, reach);
    auto* read_shape = &read_sphere;
    settings.choose("shape", read_shape,
                    {{"sphere", &read_sphere},
                     {"ellipsoid", &read_ellipsoid},
                     {"box", &read_box},
                     {"cylinder", &read_rod<Cylinder>},
                     {"capsule", &read_rod<Capsule>}});
    return read_shape(settings, reach);
}

Shape ShapeReader::read_stamp(Table& settings, const Sphere& reach) {
    const Pose pose = read_pose(settings, scene::coordinates);
    std::filesystem::path file;
    if (!settings.read("mesh", file)) return reach;
    const Result<Model> model = load(file);
    if (!model) settings.fail("mesh", model.error());
    if (reach.radius <= 0) settings.fail("mesh", {.message = "RADIUS must be above 0"});
    if (settings.failed()) return reach;

    const Vec3 scale = pose.scale * (2 * reach.radius / model->longest_side);
    const Vec3 x = pose.rotation * Vec3{scale.x, 0, 0};
    const Vec3 y = pose.rotation * Vec3{0, scale.y, 0};
    const Vec3 z = pose.rotation * Vec3{0, 0, scale.z};
    const Vec3 centre = x * model->centre.x + y * model->centre.y + z * model->centre.z;
    return Stamp{model->mesh, reach.centre - centre, x, y, z};
}

Result<ShapeReader::Model> ShapeReader::load(const std::filesystem::path& file) {
    if (file == "box") return Model{TriangleMesh::box()};
    if (file == "ellipsoid") return Model{TriangleMesh::ellipsoid()};
    std::error_code problem;
    const std::filesystem::file_time_type written = last_write_time(file, problem);
    if (!problem && file == file_ && written == written_) return model_;

    Result<TriangleMesh> mesh = read_mesh(file);
    if (!mesh) return mesh.error();
    const auto [low, high] = bounds_of(*mesh);
    const double longest_side = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    if (longest_side <= 0) {
        return Error{ErrorCode::corrupt_data, printable_path(file) + " has no size"};
    }
    file_ = file;
    written_ = written;
    model_ = {std::make_shared<const TriangleMesh>(*std::move(mesh)), (low + high) / 2,
              longest_side};
    return model_;
}

}  // namespace karst::console
