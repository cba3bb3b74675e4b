#pragma once

#include <optional>

#include <karst/world.hpp>

#include "game/mesh_ground.hpp"
#include "sandbox/debug/debug_views.hpp"
#include "sandbox/render/renderer.hpp"

namespace karst::sandbox {

/// Joins a world to a renderer: keeps a viewer at the camera, and hands on the pieces that change.
class WorldPresenter {
public:
    /// Without a `view_distance`, it takes as much as `quality` can afford.
    static Result<WorldPresenter> create(World& world, const game::MeshGround* ground,
                                         const Quality& quality,
                                         std::optional<double> view_distance);

    const Quality& quality() const { return quality_; }
    DebugViews& debug_views() { return debug_views_; }
    RenderSettings& settings() { return renderer_.settings(); }
    const RenderStats& stats() const { return renderer_.stats(); }
    std::vector<ShownPiece> pieces() const { return renderer_.pieces(); }
    /// The next `draw` shows these, and empties the list.
    std::vector<Prop>& props() { return props_; }
    /// What the files of looks, foliage and props are relative to. Set it before the first `draw`.
    void set_folder(const std::filesystem::path& folder) { renderer_.set_folder(folder); }
    void hide(std::set<VolumeId> volumes) { renderer_.hide(std::move(volumes)); }
    /// Why such files could not be read, once for each.
    std::vector<std::string> take_warnings() { return renderer_.take_warnings(); }

    /// A `draw` of a session takes that session's own.
    void set_sky(const SkyDef& sky) { renderer_.set_sky(sky); }
    /// Draws only the sky until it is told otherwise, and still takes the pieces that come.
    void hide_world(bool hides) { hides_world_ = hides; }

    /// Asks for the ground around `eye`. It comes with the world's next updates.
    Result<> follow(WorldPos eye);
    /// Gives the world's updates a share of frames that take `seconds`, so that ground and plants
    /// come as soon where frames are few.
    Result<> pace(double seconds);
    /// Draws the world and the props, and `sketch` over them.
    void draw(const Camera& camera, const RenderTarget& canvas, DebugDraw sketch = {});
    /// Draws the session's other players, its grenades and the debug views too.
    void draw(const Camera& camera, const RenderTarget& canvas, game::Session& session);
    /// Draws the ground as it was at the last `draw`, while another thread has the world.
    void redraw(const Camera& camera, const RenderTarget& canvas, DebugDraw sketch);
    /// Adds the labels of the last `draw` to the Ui's frame.
    void label(const Camera& camera, Extent size) const;

private:
    WorldPresenter(World& world, const game::MeshGround* ground, const ViewerDef& def,
                   const Quality& quality, Renderer renderer)
        : world_(world),
          ground_(ground != nullptr ? std::optional(*ground) : std::nullopt),
          def_(def),
          quality_(quality),
          renderer_(std::move(renderer)) {}

    void present(const Camera& camera, const RenderTarget& canvas, DrawList frame);

    World& world_;
    std::optional<game::MeshGround> ground_;
    bool is_ground_new_ = true;  ///< It waits for the folder, since its look may be a file.
    ViewerId viewer_;
    ViewerDef def_;
    Quality quality_;
    Renderer renderer_;
    bool hides_world_ = false;
    DebugViews debug_views_;
    std::vector<Prop> props_;
    std::vector<DebugDraw::Label> labels_;
};

}  // namespace karst::sandbox
