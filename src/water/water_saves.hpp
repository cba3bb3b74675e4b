#pragma once

#include "persist/saver.hpp"
#include "stream/viewers.hpp"
#include "water/water_store.hpp"

namespace karst::detail {

/// What a save holds of a world's water, besides its tiles and its totals.
struct WaterSetup {
    WaterDef of_layout, def;
    std::uint64_t ground = 0;  ///< A hash of the volumes that the tiles were fitted to.
    /// The boxes of the unloaded volumes, by name. Water keeps still there.
    std::map<std::string, Bounds> unloaded;
};

/// Hands a store's changes to the saver, reads them back, and takes far tiles out of memory.
class WaterSaves {
public:
    struct Loaded {
        std::optional<WaterSetup> setup;
        std::vector<TilePos> awake;
    };

    /// `budget` is the bytes of tiles that may stay in memory.
    WaterSaves(WaterStore& store, Saver& saver, std::int64_t budget)
        : store_(store), saver_(saver), budget_(budget) {}

    /// Fills the store.
    Loaded load();
    void save(const WaterSetup& setup);
    void save(const TileChanges& changes, std::span<const TilePos> awake);

    /// Now and then it reads the tiles near the viewers, and drops far ones that are not `in_use`.
    void update(double seconds, const Viewers& viewers, const std::function<bool(TilePos)>& in_use);

private:
    TileRecord::Loader loader_of(TilePos tile) const;
    void load_tiles();
    /// Gives false if it has to stay for now.
    bool evict(TilePos tile);

    WaterStore& store_;
    Saver& saver_;
    std::int64_t budget_;
    Bytes saved_totals_;
    bool needs_review_ = false;
    double until_review_ = 0;
    std::uint64_t viewers_revision_ = 0;
};

}  // namespace karst::detail
