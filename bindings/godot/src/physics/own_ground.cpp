#include "physics/own_ground.hpp"

#include <cmath>

#include "fields/assets.hpp"

namespace karst::godot {

GroundHeight own_ground_of(const VolumeSync& volumes) {
    std::set<std::uint64_t> seen;
    std::vector<gd::Vector3> corners;
    for (const auto& [name, node] : volumes.nodes()) {
        const auto ground = node->get<gd::MeshInstance3D>("ground");
        if (!ground || !ground.is_inside_tree() || !seen.insert(ground.id()).second) continue;
        const Result<Model> model = model_of(ground.get_mesh(), ground.get_global_transform());
        if (!model) continue;
        for (const std::uint32_t index : model->mesh->indices)
            corners.push_back(gd::narrowed(model->mesh->positions[index]));
    }
    if (corners.empty()) return {};
    const auto mesh = gd::make<gd::TriangleMesh>();
    if (!mesh.create_from_faces(gd::packed<gd::PackedVector3Array>(corners))) return {};
    const double above = std::ranges::max(corners, {}, &gd::Vector3::y).y + 1;
    return [mesh, above](double x, double z) {
        const gd::Dictionary hit = mesh.intersect_ray(gd::narrowed(Vec3{x, above, z}), {0, -1, 0});
        return hit.is_empty() ? std::nan("") : hit.get("position").as<Vec3>().y;
    };
}

}  // namespace karst::godot
