#include "drawing/water_renderer.hpp"

#include "drawing/shaders.hpp"

namespace karst::godot {
namespace {

/// Smoke has priority 0, and lies above water.
gd::ShaderMaterial water_material(const std::string& defines, int priority) {
    auto material = gd::make<gd::ShaderMaterial>();
    material.set_shader(compile_shader(defines, water_shader));
    material.set_render_priority(priority);
    return material;
}

gd::Array arrays_of(const WaterPiece& piece) {
    std::vector<gd::Vector2> level(piece.flows.size()), upright(piece.flows.size());
    for (std::size_t i = 0; i < level.size(); ++i) {
        level[i] = {piece.flows[i].x, piece.flows[i].z};
        upright[i] = {piece.flows[i].y, piece.depths[i]};
    }
    gd::Array arrays;
    arrays.resize(gd::Mesh::ARRAY_MAX);
    arrays.set(gd::Mesh::ARRAY_VERTEX, gd::packed<gd::PackedVector3Array>(piece.positions));
    arrays.set(gd::Mesh::ARRAY_NORMAL, gd::packed<gd::PackedVector3Array>(piece.normals));
    arrays.set(gd::Mesh::ARRAY_TEX_UV, gd::packed<gd::PackedVector2Array>(level));
    arrays.set(gd::Mesh::ARRAY_TEX_UV2, gd::packed<gd::PackedVector2Array>(upright));
    arrays.set(gd::Mesh::ARRAY_INDEX, gd::packed<gd::PackedInt32Array>(piece.indices));
    return arrays;
}

}  // namespace

void WaterRenderer::update(const World& world, const gd::Node3D& camera) {
    const WaterBatch batch = world.water().take_batch();
    if (pieces_.empty() && batch.pieces.empty() && !murk_) return;
    follow_material();
    for (const WaterPieceId& id : batch.removed) pieces_.erase(id);
    for (const WaterPiece& piece : batch.pieces) show(piece);
    // The game's own material brings its own view from below.
    const bool has_murk =
        camera && material_ == own_material_ && owner_.self<gd::Node3D>().is_visible_in_tree();
    const auto at_eye = has_murk ? world.water_at(gd::point_of(camera.get_global_position()))
                                 : Result(std::optional<WaterSample>());
    show_murk(at_eye ? *at_eye : std::nullopt);
}

void WaterRenderer::follow_material() {
    auto wanted = owner_.get<gd::Material>("water_material");
    if (!wanted && !own_material_) own_material_ = water_material("", -2);
    if (!wanted) wanted = own_material_;
    if (std::exchange(material_, wanted) == wanted) return;
    for (const auto& [id, drawn] : pieces_)
        gd::rendering().instance_geometry_set_material_override(drawn.instance, wanted.get_rid());
}

void WaterRenderer::show(const WaterPiece& piece) {
    const gd::RenderingServer server = gd::rendering();
    auto found = pieces_.find(piece.id);
    if (found == pieces_.end()) {
        const auto parent = owner_.self<gd::Node3D>();
        found = pieces_.try_emplace(piece.id, server.mesh_create(), parent).first;
        const gd::RID instance = found->second.instance;
        server.instance_geometry_set_material_override(instance, material_.get_rid());
        server.instance_geometry_set_cast_shadows_setting(
            instance, gd::RenderingServer::SHADOW_CASTING_SETTING_OFF);
        server.instance_set_visible(instance, parent.is_visible_in_tree());
    }
    const Drawn& drawn = found->second;
    server.mesh_clear(drawn.base);
    server.mesh_add_surface_from_arrays(drawn.base, gd::RenderingServer::PRIMITIVE_TRIANGLES,
                                        arrays_of(piece));
    server.instance_set_transform(drawn.instance, gd::transform_of(piece.transform));
}

void WaterRenderer::show_murk(const std::optional<WaterSample>& at_eye) {
    if (!at_eye) return murk_.reset();
    if (!murk_material_) murk_material_ = water_material("#define MURK\n", -1);
    murk_material_.set_shader_parameter("surface", at_eye->surface);
    if (murk_) return;
    murk_.emplace(owner_.self<gd::Node>(), [&](const gd::MeshInstance3D& node) {
        node.set_mesh(gd::make<gd::QuadMesh>());
        node.set_material_override(murk_material_);
        node.set_cast_shadows_setting(gd::GeometryInstance3D::SHADOW_CASTING_SETTING_OFF);
        node.set_extra_cull_margin(max_coordinate);
    });
}

void WaterRenderer::show_visible() const {
    const bool is_visible = owner_.self<gd::Node3D>().is_visible_in_tree();
    for (const auto& [id, drawn] : pieces_)
        gd::rendering().instance_set_visible(drawn.instance, is_visible);
}

}  // namespace karst::godot
