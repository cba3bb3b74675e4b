#include "sandbox/render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "game/footing.hpp"
#include "sandbox/embedded.hpp"
#include "sandbox/render/palette.hpp"
#include "sandbox/render/shadow_map.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// A shadow map, and the uniforms of daylight.glsl that belong to it.
struct Light {
    ShadowMap map;
    const char *sampler, *matrix, *texel;
};

namespace {

Vec3 to_sun() { return normalized({-0.72, 0.52, 0.42}); }

/// Metres after which every use of a pattern in the ground's shader repeats.
constexpr double pattern_period = 256;

std::array<Light, 3> make_lights(const RendererDef& def) {
    const auto map = [&](Vec3 to_light, double radius) {
        return ShadowMap({to_light, radius, def.view_distance * 2, def.quality.shadow_side});
    };
    const double close = std::min(def.view_distance, def.voxel_size * 80);
    return {{{map(to_sun(), close), "near_map", "to_near_map", "near_texel"},
             {map(to_sun(), std::min(def.view_distance, close * 16)), "far_map", "to_far_map",
              "far_texel"},
             {map({0, 1, 0}, std::min(def.view_distance, close * 4)), "roof_map", "to_roof_map",
              "roof_texel"}}};
}

/// A player's capsule, with its feet on the origin.
GpuPiece make_figure() {
    TriangleMesh mesh = *TriangleMesh::ellipsoid();
    for (Vec3& at : mesh.positions)
        at = at * (2 * game::body_radius) +
             Vec3{.y = at.y > 0 ? game::body_height - game::body_radius : game::body_radius};
    return GpuPiece::of(mesh, {});
}

void use_with_air(const Program& program) {
    program.use();
    program.set("to_sun", to_floats(to_sun()));
    program.set("patterns", 0);
}

}  // namespace

struct Renderer::Parts {
    void remove(const PieceId& id);
    void invalidate(const Sphere& bounds);
    void cast_shadows(WorldPos eye);
    void use_in_daylight(const Program& program, const View& view) const;
    void use_for_ground(const Program& program, const View& view) const;
    void draw_ground(const View& view) const;
    /// After the ground, whose program it goes on with.
    void draw_figures(const View& view, std::span<const Figure> figures) const;
    void draw_sky(const View& view) const;

    RendererDef def;
    Program ground, sky, depth_only;
    Palette palette;
    std::array<Light, 3> lights;
    GpuFoliage foliage;
    GpuPiece figure = make_figure();
    GpuPieces pieces;
    std::optional<GpuMeshGround> own_ground;
    GlObject<GlKind::vertex_array> no_vertices;
};

void Renderer::Parts::remove(const PieceId& id) {
    if (const auto old = pieces.extract(id)) invalidate(old.mapped().bounds());
}

void Renderer::Parts::invalidate(const Sphere& bounds) {
    for (Light& light : lights) light.map.invalidate(bounds);
}

void Renderer::Parts::cast_shadows(WorldPos eye) {
    // Deep under ground the surface may be out of view: a cave's ceiling must then cast alone.
    glDisable(GL_CULL_FACE);
    for (Light& light : lights) {
        // The last map tells caves from open ground, and it is not dark under a tree.
        light.map.refresh(eye, pieces, depth_only, own_ground ? &*own_ground : nullptr,
                          &light != &lights.back() ? &foliage : nullptr);
    }
    glEnable(GL_CULL_FACE);
}

void Renderer::Parts::use_in_daylight(const Program& program, const View& view) const {
    use_with_air(program);
    program.set("to_clip", view.to_clip);
    program.set("eye", to_floats(view.camera.eye - view.origin));
    program.set("view_distance", view.distance);
    program.set("voxel_size", def.voxel_size);
    int unit = 0;
    for (const Light& light : lights) {
        light.map.bind(++unit);
        program.set(light.sampler, unit);
        program.set(light.matrix, light.map.to_map(view.origin));
        program.set(light.texel, light.map.texel_size());
    }
}

void Renderer::Parts::use_for_ground(const Program& program, const View& view) const {
    use_in_daylight(program, view);
    program.set("pattern_origin", to_floats({std::fmod(view.origin.x, pattern_period),
                                             std::fmod(view.origin.y, pattern_period),
                                             std::fmod(view.origin.z, pattern_period)}));
    program.set("stone_pattern", static_cast<double>(Pattern::stone));
}

void Renderer::Parts::draw_ground(const View& view) const {
    if (own_ground) {
        use_for_ground(own_ground->program(), view);
        own_ground->draw(view.origin);
    }
    use_for_ground(ground, view);

    // Nearest first, so that the depth test spares hidden ground the costly shader.
    std::vector<std::pair<double, const GpuPiece*>> seen;
    for (const auto& [id, piece] : pieces) {
        if (!view.sees(piece.bounds())) continue;
        seen.emplace_back(length(piece.bounds().centre - view.camera.eye), &piece);
    }
    std::ranges::stable_sort(seen, {}, [](const auto& entry) { return entry.first; });

    const GLint offset = ground.location("offset");
    const GLint looks = ground.location("looks");
    const LayerLooks* current = nullptr;
    for (const auto& [distance, piece] : seen) {
        if (current == nullptr || *current != piece->looks()) {
            current = &piece->looks();
            glUniform4fv(looks, 4, &current->front().x);
        }
        piece->draw(offset, view.origin);
    }
}

void Renderer::Parts::draw_figures(const View& view, std::span<const Figure> figures) const {
    constexpr std::array<glm::vec3, 4> colours = {
        {{0.7, 0.05, 0.04}, {0.8, 0.3, 0.02}, {0.6, 0.04, 0.3}, {0.8, 0.6, 0.03}}};
    for (const auto& [feet, number] : figures) {
        const LayerLooks looks = {
            glm::vec4(colours[number % colours.size()], static_cast<int>(Pattern::plain))};
        glUniform4fv(ground.location("looks"), 4, &looks.front().x);
        figure.draw(ground.location("offset"), view.origin - (feet - WorldPos{}));
    }
}

void Renderer::Parts::draw_sky(const View& view) const {
    use_with_air(sky);
    sky.set("forward", to_floats(view.forward));
    sky.set("to_right_edge", to_floats(view.right * view.half_width));
    sky.set("to_top_edge", to_floats(view.up * view.half_height));
    glBindVertexArray(no_vertices.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

Result<Renderer> Renderer::create(const RendererDef& def) {
    auto ground = Program::compile("ground", embedded::ground_glsl,
                                   {embedded::air_glsl, embedded::daylight_glsl});
    if (!ground) return ground.error();
    auto sky = Program::compile("sky", embedded::sky_glsl, {embedded::air_glsl});
    if (!sky) return sky.error();
    auto depth_only = Program::compile("depth", embedded::depth_glsl);
    if (!depth_only) return depth_only.error();
    auto foliage = GpuFoliage::create(def.quality.foliage_reach);
    if (!foliage) return foliage.error();
    return Renderer(std::make_unique<Parts>(
        Parts{def, std::move(*ground), std::move(*sky), std::move(*depth_only),
              Palette(def.quality.anisotropic), make_lights(def), std::move(*foliage)}));
}

Renderer::Renderer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Result<> Renderer::add_ground(const TriangleMesh& mesh, const Look& look) {
    Result<GpuMeshGround> ground = GpuMeshGround::create(mesh, parts_->palette.resolve(look));
    if (!ground) return ground.error();
    parts_->invalidate(parts_->own_ground.emplace(*std::move(ground)).bounds());
    return {};
}

void Renderer::follow_patches(const World& world) {
    std::optional<GpuMeshGround>& ground = parts_->own_ground;
    if (ground && ground->masks().follow(world)) parts_->invalidate(ground->bounds());
}

void Renderer::apply(const MeshBatch& batch, const World& world) {
    for (const Holes& holes : batch.holes) {
        if (parts_->own_ground) parts_->own_ground->masks().apply(holes);
    }
    for (const PieceId& id : batch.removed) parts_->remove(id);
    for (const Piece& piece : batch.pieces) {
        const std::optional<Volume> volume = world.volume(piece.id.volume);
        if (!volume) continue;  // It has left the world since, and a later batch says so.
        LayerLooks looks = {};
        for (std::size_t i = 0; i < looks.size(); ++i) {
            const MaterialId material = piece.mesh.layers[i];
            if (material) looks[i] = parts_->palette.resolve(volume->material(material).look);
        }
        parts_->remove(piece.id);
        const auto added = parts_->pieces.try_emplace(piece.id, piece, looks).first;
        parts_->invalidate(added->second.bounds());
    }
}

void Renderer::apply(const FoliageBatch& batch, const World& world) {
    for (const Sphere& bounds : parts_->foliage.apply(batch, world)) parts_->invalidate(bounds);
}

void Renderer::draw(const Camera& camera, const Canvas& canvas, std::span<const Figure> figures) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    parts_->cast_shadows(camera.eye);

    const View view(camera, canvas.size(), parts_->def.view_distance);
    canvas.bind();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    parts_->palette.bind(0);
    parts_->use_in_daylight(parts_->foliage.program(), view);
    parts_->foliage.draw(view);
    parts_->draw_ground(view);
    parts_->draw_figures(view, figures);
    parts_->draw_sky(view);
}

}  // namespace karst::sandbox
