#pragma once

#include <memory>

#include <karst/world.hpp>

#include "sandbox/render/camera.hpp"
#include "sandbox/render/canvas.hpp"
#include "sandbox/render/quality.hpp"
#include "sandbox/render/sketch.hpp"
#include "sandbox/render/smoke_atlas.hpp"

namespace karst::sandbox {

struct RendererDef {
    Quality quality = {};
    double view_distance = 200;  ///< Metres.
    double voxel_size = 0.5;     ///< Metres; sets the scale of the shadows.
};

/// Another player, or a creature.
struct Figure {
    WorldPos feet;
    std::uint32_t number = 0;  ///< Picks its colour.
    bool is_creature = false;
};

struct Grenade {
    WorldPos centre;
    bool is_smoke = false;
};

/// What is given anew for each frame.
struct Frame {
    std::vector<Figure> figures;
    std::vector<Grenade> grenades;
    SmokeFrame smoke;
    Sketch sketch;
};

/// Draws a world's pieces under the sky. It needs an OpenGL 3.3 context all its life.
class Renderer {
public:
    static Result<Renderer> create(const RendererDef& def);
    Renderer(Renderer&& other) noexcept;
    ~Renderer();

    /// Draws the game's own ground too, with the holes of the world's patches.
    Result<> add_ground(const TriangleMesh& mesh, const Look& look);
    void follow_patches(const World& world);

    /// The world must mesh with MeshMaterials::weights.
    void apply(std::span<const MeshBatch> batches, const World& world);
    void apply(const FoliageBatch& batch, const World& world);
    void draw(const View& view, const Canvas& canvas, const Frame& frame);

private:
    struct Parts;
    explicit Renderer(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst::sandbox
