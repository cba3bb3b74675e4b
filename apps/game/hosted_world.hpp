#pragma once

#include <functional>
#include <optional>

#include <karst/bullet.hpp>
#include <karst/postgres.hpp>
#include <karst/scene.hpp>

#include "game/save_notices.hpp"

namespace karst::game {

/// Takes one line for the operator. It may hold text that a peer chose.
using Log = std::function<void(std::string_view line)>;

/// How a program saves, as its command line says.
struct SaveDef {
    std::string place;  ///< As SavePlace reads it. Empty: nothing is stored.
    double interval = SaveOptions{}.interval;
    LayoutChange on_layout_change = LayoutChange::refuse;
    /// None: in a database the scene file's name without its extension, and in a file no shard.
    std::optional<std::string> shard;
    double lease_time = PostgresDef{}.lease_time;
    std::int64_t chunk_budget = WorldOptions{}.chunk_budget;
    int max_interiors = SaveOptions{}.max_interiors;
};

struct HostDef {
    Scene scene;
    std::filesystem::path scene_file;
    WorldOptions options;  ///< But for what the scene and `save` set.
    SaveDef save;
    Log log = [](std::string_view) {};
    /// Asked while the start waits for a lease.
    std::function<bool()> gives_up = [] { return false; };
};

/// A script's ticks must take water and loose ground equally far on every machine.
inline WorldOptions for_scripts(WorldOptions options) {
    options.water_budget = options.slide_budget = MeshBudget::unlimited;
    return options;
}

/// Whether the game's own ground is left out there.
bool is_in_patch(const World& world, WorldPos point);

/// A world, and the save and the physics that must outlive it.
class HostedWorld {
public:
    /// If a database says that the world is in use, it waits for the leases to expire.
    static Result<HostedWorld> open(const HostDef& def);

    HostedWorld(HostedWorld&& other) noexcept;

    /// Lines for the log, besides those of the world's events. Call it after each update.
    std::vector<std::string> take_notices();

    std::unique_ptr<Storage> storage, journal;
    std::unique_ptr<BulletPhysics> physics;
    World world;
    std::string shard;  ///< As SaveOptions has it.

private:
    HostedWorld(std::unique_ptr<Storage> save, std::unique_ptr<BulletPhysics> bodies, World made);
    /// Gives the physics the scene's own ground, if it has any.
    static Result<HostedWorld> on_ground(HostedWorld hosted, const Scene& scene);

    std::shared_ptr<SaveNotices> notices_;  ///< Null with no save.
    /// Tells the physics where `world` has been moved to.
    std::shared_ptr<const World*> address_ = std::make_shared<const World*>(&world);
};

}  // namespace karst::game
