#include "sandbox/render/renderer.hpp"

#include <algorithm>

#include <utility>

#include "sandbox/embedded.hpp"
#include "sandbox/render/figures.hpp"
#include "sandbox/render/gpu_smoke.hpp"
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

/// Patterns lie along a volume's own axes, and in a fragment as they did before it broke off.
/// Unturned volumes at rest agree with each other, and with the game's own ground.
Vec3 pattern_place(WorldPos point, const Volume& volume, const World& world) {
    const Vec3 local = volume.transform().to_local(point);
    const auto* remnant = std::get_if<Remnant>(&volume.def().base);
    if (remnant == nullptr) return local + (volume.def().position - WorldPos{});
    const std::optional<Volume> whole = world.volume(remnant->origin);
    return local + remnant->offset + (whole ? whole->def().position - WorldPos{} : Vec3{});
}

void use_with_air(const Program& program) {
    program.use();
    program.set("to_sun", to_floats(to_sun()));
    program.set("patterns", 0);
}

}  // namespace

struct Renderer::Parts {
    void add(const Piece& piece, const Volume& volume);
    void move(const Move& change);
    void remove(const PieceId& id);
    void invalidate(const Sphere& bounds);
    void cast_shadows(WorldPos eye);
    void use_in_daylight(const Program& program, const View& view) const;
    void use_for_ground(const Program& program, const View& view) const;
    void draw_ground(const View& view) const;
    void draw_pieces(const View& view, bool with_coats) const;

    void draw_sky(const View& view) const;

    RendererDef def;
    Program ground, objects, sky, depth_only;
    Palette palette;
    std::array<Light, 3> lights;
    GpuFoliage foliage;
    GpuSmoke smoke;
    GpuSketch sketch;
    GpuPiece player = make_player_figure(), creature = make_creature_figure();
    GpuPiece grenade = make_grenade();
    Coats coats;
    RenderSettings settings;
    RenderStats stats;
    std::filesystem::path folder;
    std::vector<std::string> warnings;
    GpuPieces pieces;
    std::optional<GpuMeshGround> own_ground;
    GlObject<GlKind::vertex_array> no_vertices;
};

void Renderer::Parts::add(const Piece& piece, const Volume& volume) {
    LayerLooks looks = {};
    for (std::size_t i = 0; i < looks.size(); ++i) {
        const MaterialId material = piece.mesh.layers[i];
        if (material) looks[i] = palette.resolve(volume.material(material).look);
    }
    std::vector<Coat> worn(piece.mesh.sections.size());
    std::ranges::transform(piece.mesh.sections, worn.begin(), [&](const Section& section) {
        return coats.resolve(volume, section.finish, palette);
    });
    remove(piece.id);
    invalidate(pieces.try_emplace(piece.id, piece, looks, std::move(worn)).first->second.bounds());
}

void Renderer::Parts::move(const Move& change) {
    const auto found = pieces.find(change.id);
    if (found == pieces.end()) return;
    invalidate(found->second.bounds());
    found->second.move(change.transform);
    invalidate(found->second.bounds());
}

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

    program.set("stone_pattern", static_cast<double>(Pattern::stone));
}

void Renderer::Parts::draw_ground(const View& view) const {
    if (own_ground) {
        use_for_ground(own_ground->program(), view);
        own_ground->draw(view.origin);
    }
    draw_pieces(view, true);
    draw_pieces(view, false);
}

void Renderer::Parts::draw_pieces(const View& view, bool with_coats) const {
    // Nearest first, so that the depth test spares hidden ground the costly shader.
    std::vector<std::pair<double, const GpuPiece*>> seen;
    for (const auto& [id, piece] : pieces) {
        if (piece.has_coats() != with_coats || !view.sees(piece.bounds())) continue;
        seen.emplace_back(length(piece.bounds().centre - view.camera.eye), &piece);
    }
    std::ranges::stable_sort(seen, {}, [](const auto& entry) { return entry.first; });

    if (seen.empty()) return;
    const Program& program = with_coats ? objects : ground;
    use_for_ground(program, view);
    program.set("image", GpuPiece::image_unit);
    const PieceUniforms uniforms(program);
    for (const auto& [distance, piece] : seen) piece->draw(uniforms, view.origin);
}

void Renderer::Parts::draw_sky(const View& view) const {
    use_with_air(sky);
    set_rays(sky, view);
    glBindVertexArray(no_vertices.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

Result<Renderer> Renderer::create(const RendererDef& def) {
    auto ground = Program::compile("ground", embedded::ground_glsl,
                                   {embedded::air_glsl, embedded::daylight_glsl});
    if (!ground) return ground.error();
    auto objects =
        Program::compile("object", embedded::ground_glsl,
                         {"#define COATED\n", embedded::air_glsl, embedded::daylight_glsl});
    if (!objects) return objects.error();
    auto sky = Program::compile("sky", embedded::sky_glsl, {embedded::air_glsl});
    if (!sky) return sky.error();
    auto depth_only = Program::compile("depth", embedded::depth_glsl);
    if (!depth_only) return depth_only.error();
    auto foliage = GpuFoliage::create(def.quality.foliage_reach);
    if (!foliage) return foliage.error();
    auto smoke = GpuSmoke::create(def.quality);
    if (!smoke) return smoke.error();
    auto sketch = GpuSketch::create();
    if (!sketch) return sketch.error();
    return Renderer(std::make_unique<Parts>(
        Parts{def, std::move(*ground), std::move(*objects), std::move(*sky), std::move(*depth_only),
              Palette(def.quality.anisotropic), make_lights(def), std::move(*foliage),
              std::move(*smoke), std::move(*sketch)}));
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

RenderSettings& Renderer::settings() { return parts_->settings; }
const RenderStats& Renderer::stats() const { return parts_->stats; }
void Renderer::set_folder(const std::filesystem::path& folder) { parts_->folder = folder; }
std::vector<std::string> Renderer::take_warnings() { return std::exchange(parts_->warnings, {}); }

std::vector<ShownPiece> Renderer::pieces() const {
    std::vector<ShownPiece> shown;
    shown.reserve(parts_->pieces.size());
    for (const auto& [id, piece] : parts_->pieces) {
        const auto [centre, radius] = piece.bounds();
        shown.push_back(
            {id, {centre - Vec3{radius, radius, radius}, centre + Vec3{radius, radius, radius}}});
    }
    return shown;
}

void Renderer::follow_patches(const World& world) {
    std::optional<GpuMeshGround>& ground = parts_->own_ground;
    if (ground && ground->masks().follow(world)) parts_->invalidate(ground->bounds());
}

void Renderer::apply(std::span<const MeshBatch> batches, const World& world) {
    std::vector<std::pair<PieceId, Volume>> added;
    for (const MeshBatch& batch : batches) {
        for (const Holes& holes : batch.holes) {
            if (parts_->own_ground) parts_->own_ground->masks().apply(holes);
        }
        for (const PieceId& id : batch.removed) parts_->remove(id);
        for (const Piece& piece : batch.pieces) {
            const std::optional<Volume> volume = world.volume(piece.id.volume);
            if (!volume) continue;  // It has left the world since, and a later batch says so.
            parts_->add(piece, *volume);
            added.emplace_back(piece.id, *volume);
        }
        for (const Move& move : batch.moves) parts_->move(move);
    }
    // Only after the last batch is each piece where its volume is.
    for (const auto& [id, volume] : added) {
        const auto found = parts_->pieces.find(id);
        if (found == parts_->pieces.end()) continue;
        GpuPiece& piece = found->second;
        piece.pin_patterns(pattern_place(piece.transform().position, volume, world));
    }
}

void Renderer::apply(const FoliageBatch& batch, const World& world) {
    for (const Sphere& bounds : parts_->foliage.apply(batch, world)) parts_->invalidate(bounds);
}

void Renderer::draw(const View& view, const Canvas& canvas, const Frame& frame) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    parts_->cast_shadows(view.camera.eye);

    canvas.bind();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    parts_->palette.bind(0);
    parts_->use_in_daylight(parts_->foliage.program(), view);
    parts_->foliage.draw(view);
    parts_->draw_ground(view);

    parts_->draw_sky(view);

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    parts_->use_in_daylight(parts_->smoke.program(), view);
    parts_->smoke.draw(frame.smoke, view, canvas);
    parts_->sketch.draw(frame.sketch, view);
    glDisable(GL_BLEND);
}

}  // namespace karst::sandbox
