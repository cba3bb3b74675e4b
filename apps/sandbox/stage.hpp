#pragma once

#include <optional>

#include <karst/world.hpp>

#include "game/mesh_ground.hpp"
#include "sandbox/debug/debug_views.hpp"
#include "sandbox/render/renderer.hpp"

namespace karst::sandbox {

/// Joins a world to a renderer: keeps a viewer at the camera, and hands on the pieces that change.
class Stage {
public:
    /// Without a `view_distance`, it takes as much as `quality` can afford.
    static Result<Stage> create(World& world, const game::MeshGround* ground,
                                const Quality& quality, std::optional<double> view_distance);

    const Quality& quality() const { return quality_; }
    DebugViews& debug_views() { return debug_views_; }

    /// Asks for the ground around `eye`. It comes with the world's next updates.
    Result<> follow(WorldPos eye);
    void draw(const Camera& camera, const Canvas& canvas, game::Session& session);
    /// Adds the labels of the last `draw` to the Ui's frame.
    void label(const Camera& camera, Extent size) const;

private:
    Stage(World& world, const ViewerDef& def, const Quality& quality, Renderer renderer)
        : world_(world), def_(def), quality_(quality), renderer_(std::move(renderer)) {}

    World& world_;
    ViewerId viewer_;
    ViewerDef def_;
    Quality quality_;
    Renderer renderer_;
    DebugViews debug_views_;
    std::vector<Sketch::Label> labels_;
};

}  // namespace karst::sandbox
