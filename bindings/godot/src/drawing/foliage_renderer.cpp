#include "drawing/foliage_renderer.hpp"

#include "fields/assets.hpp"

namespace karst::godot {

gd::CylinderMesh FoliageRenderer::cone_of(const FoliageDef& type) {
    const double height = type.collides ? type.collider_height : 0.4;
    gd::CylinderMesh& cone = cones_[{type.colour, height}];
    if (cone) return cone;
    const auto material = gd::make<gd::StandardMaterial3D>();
    material.set_albedo(gd::colour_of(type.colour));
    cone = gd::make<gd::CylinderMesh>();
    cone.set_height(height);
    cone.set_top_radius(0);
    cone.set_bottom_radius(height / 4);
    cone.set_radial_segments(6);
    cone.set_rings(0);
    cone.set_material(material);
    return cone;
}

void FoliageRenderer::set_plot(const Volume& volume, const Plot& plot) {
    plots_.erase(plot.id);
    if (!plot.visuals) return;
    const FoliageDef& type = volume.def().foliage.at(plot.id.type.value - 1);
    const VolumeNode* const node = nodes_.node_of(volume);
    const Instance* const look =
        node != nullptr ? find_named(node->value("foliage"), type.name) : nullptr;
    gd::Mesh model = look != nullptr ? look->get<gd::Mesh>("model") : gd::Mesh();
    double lift = 0;
    if (!model) {
        model = cone_of(type);
        lift = cone_of(type).get_height() / 2;
    }

    const WorldPos origin = plot.plants.front().position;
    std::vector<float> rows;
    for (const Plant& plant : plot.plants) {
        const Vec3 offset =
            plant.position - origin + plant.rotation * Vec3{0, lift * plant.scale, 0};
        const auto [basis, at] =
            gd::transform_of({WorldPos() + offset, plant.rotation}, Vec3{1, 1, 1} * plant.scale);
        const auto [x, y, z] = basis;
        rows.insert(rows.end(), {x.x, x.y, x.z, at.x, y.x, y.y, y.z, at.y, z.x, z.y, z.z, at.z});
    }
    const gd::RenderingServer server = gd::rendering();
    const gd::RID many = server.multimesh_create();
    server.multimesh_allocate_data(many, std::ssize(plot.plants),
                                   gd::RenderingServer::MULTIMESH_TRANSFORM_3D);
    server.multimesh_set_mesh(many, model.get_rid());
    server.multimesh_set_buffer(many, gd::packed<gd::PackedFloat32Array>(rows));
    Drawn drawn(many, parent_);
    server.instance_set_transform(drawn.instance, gd::transform_of({origin}));
    plots_.try_emplace(plot.id, model, std::move(drawn));
}

}  // namespace karst::godot
