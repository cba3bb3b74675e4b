#include "drawing/smoke_renderer.hpp"

#include "drawing/shaders.hpp"

namespace karst::godot {
namespace {

constexpr std::size_t max_holes = 16;

void upload(const SmokeGrid& grid, const gd::ImageTexture3D& texture) {
    const auto [width, height, depth] = grid.size;
    const auto area = static_cast<std::size_t>(width) * height;
    const gd::Array slices;
    for (int z = 0; z < depth; ++z) {
        slices.append(gd::Image::create_from_data(
            width, height, false, gd::Image::FORMAT_R8,
            gd::packed<gd::PackedByteArray>(grid.density.subspan(z * area, area))));
    }
    if (texture.get_width() == width && texture.get_height() == height &&
        texture.get_depth() == depth) {
        texture.update(slices);
    } else {
        texture.create(gd::Image::FORMAT_R8, width, height, depth, false, slices);
    }
}

/// The newest of those that reach the box.
void set_holes(const gd::ShaderMaterial& material, std::span<const SmokeHole> holes,
               const Bounds& box) {
    const WorldPos centre = box.min + (box.max - box.min) / 2;
    std::vector<gd::Vector4> ends;
    for (auto hole = holes.rbegin(); hole != holes.rend() && ends.size() < 2 * max_holes; ++hole) {
        const auto [from, to, radius] = hole->shape;
        const double end_radius = hole->end_radius.value_or(radius);
        const double share = std::clamp(
            dot(centre - from, to - from) / (dot(to - from, to - from) + 1e-9), 0.0, 1.0);
        if (length(from + (to - from) * share - centre) >
            length(box.max - centre) + std::max(radius, end_radius))
            continue;
        for (const auto& [point, size] : {std::pair(from, radius), {to, end_radius}}) {
            const auto [x, y, z] = gd::narrowed(point);
            ends.push_back({x, y, z, static_cast<float>(size)});
        }
    }
    material.set_shader_parameter("hole_count", ends.size() / 2);
    material.set_shader_parameter("holes", gd::packed<gd::PackedVector4Array>(ends));
}

}  // namespace

SmokeRenderer::Shown& SmokeRenderer::shown_for(CloudId id) {
    if (const auto found = clouds_.find(id); found != clouds_.end()) return found->second;
    if (!shader_) shader_ = compile_shader("", smoke_shader);
    const auto material = gd::make<gd::ShaderMaterial>();
    material.set_shader(shader_);
    gd::OwnedNode<gd::MeshInstance3D> box(parent_, [&](const gd::MeshInstance3D& node) {
        node.set_mesh(gd::make<gd::BoxMesh>());
        node.set_material_override(material);
        node.set_cast_shadows_setting(gd::GeometryInstance3D::SHADOW_CASTING_SETTING_OFF);
    });
    return clouds_.emplace(id, Shown{material, gd::make<gd::ImageTexture3D>(), std::move(box)})
        .first->second;
}

void SmokeRenderer::update(Smoke smoke, const gd::DirectionalLight3D& sun) {
    const std::vector<CloudId> ids = smoke.clouds();
    std::erase_if(clouds_,
                  [&](const auto& entry) { return std::ranges::count(ids, entry.first) == 0; });
    const std::vector<SmokeHole> holes = ids.empty() ? std::vector<SmokeHole>() : smoke.holes();
    for (const CloudId id : ids) {
        const Result<Cloud> cloud = smoke.cloud(id);
        const Result<SmokeGrid> grid = cloud && cloud->voxels > 0 ? smoke.take_grid(id) : Error();
        if (!grid) {
            clouds_.erase(id);
            continue;
        }
        const bool is_new = !clouds_.contains(id);
        const auto& [material, density, box] = shown_for(id);
        const Vec3 size = grid->bounds.max - grid->bounds.min;
        if (is_new || grid->changed_from != grid->changed_to) upload(*grid, density);
        if (const auto node = box.get())
            node.set_transform(gd::transform_of({grid->bounds.min + size / 2}, size));
        material.set_shader_parameter("density", density);
        material.set_shader_parameter("least", grid->bounds.min);
        material.set_shader_parameter("size", size);
        material.set_shader_parameter("colour", gd::colour_of(cloud->smoke.colour));
        material.set_shader_parameter("opacity", cloud->smoke.opacity);
        set_holes(material, holes, grid->bounds);
        if (!sun) continue;
        const gd::Color light = sun.get_color();
        material.set_shader_parameter("to_sun",
                                      normalized(gd::axis_of(sun.get_global_transform(), 2)));
        material.set_shader_parameter(
            "sunlight", Vec3{light.r, light.g, light.b} * sun.get_param(gd::Light3D::PARAM_ENERGY));
    }
}

}  // namespace karst::godot
