#pragma once

#include <filesystem>
#include <memory>

#include <karst/scene.hpp>
#include <karst/world.hpp>

#include "sandbox/render/camera.hpp"
#include "sandbox/render/draw_list.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/render_target.hpp"

namespace karst::sandbox {

struct RendererDef {
    Quality quality = {};
    double view_distance = 200;  ///< Metres.
    double voxel_size = 0.5;     ///< Metres; sets the scale of the shadows.
};

/// Draws a world's pieces under the sky. It needs an OpenGL 3.3 context all its life.
class Renderer {
public:
    static Result<Renderer> create(const RendererDef& def);
    Renderer(Renderer&& other) noexcept;
    ~Renderer();

    /// Draws the game's own ground too, with the holes of the world's patches.
    void add_ground(const TriangleMesh& mesh, const Look& look);
    void follow_patches(const World& world);

    /// The world must mesh with MeshMaterials::weights.
    void apply(std::span<const MeshBatch> batches, const World& world);
    void apply(const FoliageBatch& batch, const World& world);
    void apply(const WaterBatch& batch);
    /// These volumes and their plants are not drawn, and cast no shadow.
    void hide(std::set<VolumeId> volumes);
    void draw(const View& view, const RenderTarget& canvas, const DrawList& frame);

    void set_sky(const SkyDef& sky);
    RenderSettings& settings();
    /// Waits until the GPU has done the last frame's occlusion tests.
    const RenderStats& stats() const;
    std::vector<ShownPiece> pieces() const;
    /// Where the files of looks, foliage and props are looked for from now on.
    void set_folder(const std::filesystem::path& folder);
    /// Why files could not be read, once for each. Something built in is drawn in their place.
    std::vector<std::string> take_warnings();

private:
    struct Parts;
    explicit Renderer(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst::sandbox
