#pragma once

#include <karst/client.hpp>

#include "drawing/effects.hpp"
#include "drawing/foliage_renderer.hpp"
#include "drawing/patches.hpp"
#include "drawing/smoke_renderer.hpp"
#include "drawing/water_renderer.hpp"
#include "nodes/save_files.hpp"
#include "nodes/viewers.hpp"
#include "physics/godot_physics.hpp"
#include "physics/navigation_tiles.hpp"

namespace karst::godot {

class WorldNode;

/// One running world, this machine's own or a server's, with all that shows it in the scene.
class Stage {
public:
    explicit Stage(WorldNode& node);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

    // Call one of these two, once.
    Result<> open(bool saves);
    /// The transport must outlive the stage, or its client must have reconnected.
    Result<> join(Transport& transport, const std::string& credentials);

    /// Null until a server has admitted the client.
    World* world() { return client_ ? client_->world() : own_ ? &*own_ : nullptr; }
    Client* client() { return client_ ? &*client_ : nullptr; }
    const GodotPhysics& physics() const { return physics_; }
    NavigationTiles& navigation() { return navigation_; }
    /// Empty if it is not saved.
    const std::string& save_path() const { return save_.path; }

    /// Has ground under the game's bodies before Godot moves them. If true, `update` must follow.
    bool move_viewers();
    /// Takes out of the world what the game has freed the RigidBody3D of. A client has no say in
    /// that, and gets a new node.
    void remove_freed_bodies();
    void update(double seconds);
    /// Whether meshes or collision have yet to reach Godot.
    bool is_meshing() {
        return world()->stats().meshing || pieces_.is_waiting() ||
               physics_.ground().is_waiting_in({{}, INFINITY});
    }
    void show_visible_volumes() {
        pieces_.show_visible(*world());
        water_.show_visible();
    }

private:
    WorldOptions options();
    void draw(World& world, double seconds, std::chrono::steady_clock::time_point deadline);
    void follow_bodies(const World& world);
    void follow_server(const World& world);

    WorldNode& node_;
    OpenSave save_;
    GodotPhysics physics_;
    std::optional<World> own_;
    std::optional<Client> client_;
    Viewers viewers_;
    PieceRenderer pieces_;
    FoliageRenderer foliage_;
    WaterRenderer water_;
    SmokeRenderer smoke_;
    Patches patches_;
    Effects effects_;
    NavigationTiles navigation_;
    bool is_drawn_, is_new_ = true;
};

}  // namespace karst::godot
