#include "sandbox/render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sandbox/render/gpu_foliage.hpp"
#include "sandbox/render/gpu_mesh_ground.hpp"
#include "sandbox/render/gpu_props.hpp"
#include "sandbox/render/gpu_smoke.hpp"
#include "sandbox/render/gpu_water.hpp"
#include "sandbox/render/ground_pass.hpp"
#include "sandbox/render/lighting.hpp"

namespace karst::sandbox {
namespace {

Bounds bounds_of_box(const Box& box) {
    Vec3 half;
    for (const Vec3 edge : {Vec3{.x = box.size.x}, Vec3{.y = box.size.y}, Vec3{.z = box.size.z}}) {
        const Vec3 turned = box.rotation * edge / 2;
        half = half + Vec3{std::abs(turned.x), std::abs(turned.y), std::abs(turned.z)};
    }
    return {box.centre - half, box.centre + half};
}

}  // namespace

struct Renderer::Parts {
    Parts(const RendererDef& def, GpuSmoke gpu_smoke, GpuDebugDraw gpu_sketch)
        : quality(def.quality),
          daylight(def.quality, def.view_distance, def.voxel_size),
          smoke(std::move(gpu_smoke)),
          sketch(std::move(gpu_sketch)) {}

    void cast_shadows(WorldPos eye, Lighting::Map map);
    void draw_solids(const View& view, const Pass& lit, const InteriorVisibility& indoors);
    void draw_sky(const View& view, const Pass& lit) const;

    Quality quality;
    RenderSettings settings;
    Assets assets;
    Shaders shaders{assets, quality};
    Lighting daylight;
    Palette palette{assets, quality};
    ObjectMaterialCache coats;
    GpuModels models{assets, coats};
    PieceStore pieces{palette, coats, quality.mesh_error* View::field_height / quality.max_rows};
    GpuFoliage foliage{models, quality};
    GpuProps props{models};
    std::optional<GpuMeshGround> own_ground;
    Occlusion occlusion{shaders};
    GroundPass ground;
    GpuWater water;
    GpuSmoke smoke;
    GpuDebugDraw sketch;
    Tally uploaded;
    std::set<VolumeId> hidden;
    std::optional<RenderStats> stats;  ///< Counted on request, because that waits for the GPU.
    GlObject<GlKind::vertex_array> no_vertices;
};

void Renderer::Parts::cast_shadows(WorldPos eye, Lighting::Map map) {
    // Deep under ground the surface may be out of view: a cave's ceiling must then cast alone.
    glDisable(GL_CULL_FACE);
    daylight.map(map).refresh(eye, [&](WorldPos origin, const glm::mat4& to_map,
                                       const ShadowMap::Needs& needs) {
        const Pass pass = depth_pass(shaders, origin, to_map);
        const PieceUniforms uniforms(pass.use(Shader::depth, ""));
        for (const auto& [id, piece] : pieces.shown()) {
            if (piece.casts_shadows && !hidden.contains(piece.volume) && needs(piece.gpu.bounds()))
                piece.gpu.cast(uniforms, origin);
        }
        if (own_ground) own_ground->cast(pass);
        // The roof's map tells caves from open ground, and it is not dark under a tree.
        if (map != Lighting::Map::roof) foliage.cast(pass, needs, hidden);
        if (map == Lighting::Map::close && quality.props_cast_shadows) props.cast(pass, needs);
    });
    glEnable(GL_CULL_FACE);
}

void Renderer::Parts::draw_solids(const View& view, const Pass& lit,
                                  const InteriorVisibility& indoors) {
    const GpuMeshGround* mesh = own_ground && !indoors.is_inside ? &*own_ground : nullptr;
    ground = GroundPass(pieces, view, indoors, occlusion, daylight.pixel_shadow_distance());
    using enum GroundPass::Which;
    // What hides the rest goes first. A pre-pass pays only where pixels cost more than triangles.
    if (quality.is_plain) {
        if (mesh != nullptr) mesh->draw(lit);
        ground.draw(lit, occlusion, certain);
    } else {
        const Pass depth = depth_pass(shaders, view.origin, view.to_clip);
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        ground.draw_depth(depth);
        if (mesh != nullptr) mesh->cast(depth);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }

    // What is cheap to shade goes first, and spares the ground behind it.
    foliage.draw(lit, view, indoors, occlusion);
    props.draw(lit);
    occlusion.test();
    if (mesh != nullptr && !quality.is_plain) mesh->draw(lit);
    ground.draw(lit, occlusion, quality.is_plain ? doubted : all);
    draw_sky(view, lit);
}

void Renderer::Parts::draw_sky(const View& view, const Pass& lit) const {
    set_rays(lit.use(Shader::sky, ""), view);
    glBindVertexArray(no_vertices.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

Result<Renderer> Renderer::create(const RendererDef& def) {
    auto smoke = GpuSmoke::create(def.quality);
    if (!smoke) return smoke.error();
    auto sketch = GpuDebugDraw::create();
    if (!sketch) return sketch.error();
    auto parts = std::make_unique<Parts>(def, std::move(*smoke), std::move(*sketch));
    parts->shaders.use(Shader::ground);
    if (!parts->assets.warnings.empty())
        return Error{ErrorCode::incompatible, parts->assets.warnings.front()};
    return Renderer(std::move(parts));
}

Renderer::Renderer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::add_ground(const TriangleMesh& mesh, const Look& look) {
    parts_->daylight.invalidate(
        parts_->own_ground.emplace(mesh, parts_->palette.resolve(look), parts_->quality).bounds());
}

void Renderer::follow_patches(const World& world) {
    std::optional<GpuMeshGround>& ground = parts_->own_ground;
    if (ground && ground->masks().follow(world)) parts_->daylight.invalidate(ground->bounds());
}

void Renderer::apply(std::span<const MeshBatch> batches, const World& world) {
    for (const MeshBatch& batch : batches) {
        for (const Holes& holes : batch.holes) {
            if (parts_->own_ground) parts_->own_ground->masks().apply(holes);
        }
    }
    const bool fades = parts_->settings.cross_fade_seconds > 0;
    for (const Sphere& bounds : parts_->pieces.apply(batches, world, fades))
        parts_->daylight.invalidate(bounds);
}

void Renderer::apply(const FoliageBatch& batch, const World& world) {
    for (const Sphere& bounds : parts_->foliage.apply(batch, world))
        parts_->daylight.invalidate(bounds);
}

void Renderer::apply(const WaterBatch& batch) { parts_->water.apply(batch); }

void Renderer::hide(std::set<VolumeId> volumes) {
    if (volumes == parts_->hidden) return;
    for (const auto& [id, piece] : parts_->pieces.shown()) {
        if (volumes.contains(piece.volume) != parts_->hidden.contains(piece.volume))
            parts_->daylight.invalidate(piece.gpu.bounds());
    }
    parts_->hidden = std::move(volumes);
}

void Renderer::draw(const View& view, const RenderTarget& canvas, const DrawList& frame) {
    using enum Lighting::Map;
    Parts& parts = *parts_;
    parts.stats.reset();
    parts.uploaded = parts.pieces.take_uploads();
    parts.pieces.fade(parts.settings.cross_fade_seconds);
    for (const Sphere& bounds : parts.props.set(frame.props)) {
        if (parts.quality.props_cast_shadows) parts.daylight.map(close).invalidate(bounds);
    }
    parts.daylight.set_lights(!frame.indoors.is_inside, parts.settings.lamp);
    parts.palette.bind();
    parts.occlusion.begin_frame(view, parts.settings.occlusion_culling);

    const Pass lit{view.origin, [&](Shader shader, const std::string& defines) -> const Program& {
                       // A software renderer would read the smoke's map even in a branch not taken.
                       const bool is_smoky =
                           parts.quality.is_plain && !parts.daylight.smoke_shadow().is_empty();
                       const Program& program =
                           parts.shaders.use(shader, (is_smoky ? "#define SMOKY\n" : "") + defines);
                       parts.daylight.use(program, view);
                       return program;
                   }};
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    parts.daylight.smoke_shadow().place(view, parts.daylight.to_sun());
    if (!frame.is_sky_alone) {
        for (const Lighting::Map map : {close, distant, roof})
            parts.cast_shadows(view.camera.eye, map);
        parts.smoke.cast(frame.smoke, lit, parts.daylight.smoke_shadow());
        parts.pieces.simplify(view);
    }

    canvas.bind();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (frame.is_sky_alone) return parts.draw_sky(view, lit);
    InteriorVisibility seen = frame.indoors;
    seen.hidden.insert(parts.hidden.begin(), parts.hidden.end());
    parts.draw_solids(view, lit, seen);
    parts.occlusion.end_frame(canvas);
    if (!frame.indoors.is_inside)
        parts.water.draw(lit, view, canvas, frame.smoke.time, frame.is_eye_wet);
    parts.props.draw_held(lit);

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    parts.daylight.use(parts.smoke.program(), view);
    parts.smoke.draw(frame.smoke, view, canvas);
    parts.sketch.draw(frame.sketch, view);
    glDisable(GL_BLEND);
}

void Renderer::set_sky(const SkyDef& sky) { parts_->daylight.set_sky(sky); }

RenderSettings& Renderer::settings() { return parts_->settings; }

const RenderStats& Renderer::stats() const {
    std::optional<RenderStats>& stats = parts_->stats;
    if (!stats) stats.emplace(parts_->ground.count(parts_->occlusion)).uploaded = parts_->uploaded;
    return *stats;
}

std::vector<ShownPiece> Renderer::pieces() const {
    std::vector<ShownPiece> shown;
    shown.reserve(parts_->pieces.shown().size());
    for (const auto& [id, piece] : parts_->pieces.shown())
        shown.push_back({id, bounds_of_box(piece.gpu.box())});
    return shown;
}

void Renderer::set_folder(const std::filesystem::path& folder) { parts_->assets.folder = folder; }

std::vector<std::string> Renderer::take_warnings() {
    return std::exchange(parts_->assets.warnings, {});
}

}  // namespace karst::sandbox
