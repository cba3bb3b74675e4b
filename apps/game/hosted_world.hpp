#pragma once

#include <functional>
#include <optional>

#include <karst/postgres.hpp>
#include <karst/scene.hpp>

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

/// A world and the save that must outlive it.
struct HostedWorld {
    /// If a database says that the world is in use, it waits for the leases to expire.
    static Result<HostedWorld> open(const HostDef& def);

    std::unique_ptr<Storage> storage;
    World world;
};

}  // namespace karst::game
