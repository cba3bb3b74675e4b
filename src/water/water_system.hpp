#pragma once

#include <karst/world.hpp>

#include "water/flow_solver.hpp"
#include "water/level_changes.hpp"
#include "water/water_saves.hpp"
#include "water/water_stream.hpp"

namespace karst::detail {

/// A world's water: it owns the parts, and hands each change to them in order.
class WaterSystem {
public:
    struct Hooks {
        std::function<void(const Bounds&)> report_level;  ///< See LevelChanges.
        std::function<void(const TileChanges&)> tell_servers;
    };
    /// The tiles that a commit is to change, as they were before it.
    using Pinned = std::map<TilePos, WaterStore::Refit>;

    WaterSystem(VolumeSet& volumes, Saver& saver, const Viewers& viewers, JobSystem* workers,
                const WorldOptions& options, Hooks hooks);

    /// After the volumes have been loaded.
    Result<> open(const WaterDef& def);

    WaterStore& store() { return store_; }
    const WaterDef& def() const { return setup_.def; }
    WaterTotals totals() const;
    std::uint64_t hash() const;

    Result<> set_def(const WaterDef& def);
    Result<> reset() { return restart(setup_.def); }
    Result<double> pour(WorldPos at, double cubic_metres);
    /// On a client.
    void receive(double cell_size, std::optional<double> sea_level, const WaterTotals& totals);
    /// Lets the sea into the caves near a point that are open to it.
    void survey(WorldPos point);

    Result<Pinned> pin(const Commit& commit);
    void follow(const Commit& commit, const Pinned& pinned);
    void follow(const VolumeState& volume, VolumeChange change);
    /// Runs a call that unloads the volume. The water there keeps still until it is back.
    Result<> unload(VolumeId volume, const std::function<Result<>()>& call);

    void update(double seconds);
    void finish_meshing();
    bool is_behind() const { return has_visuals_ && stream_.is_behind(viewers_); }
    WaterBatch take_batch() { return stream_.take_batch(); }

private:
    /// Whether a change of the ground is of any concern.
    bool is_used() const {
        return !store_.map().empty() || store_.grid().has_sea() || !setup_.def.springs.empty() ||
               !rivers_.empty() || !solver_.is_resting();
    }
    bool is_closed_in(const WaterGrid& grid, TilePos tile) const;
    bool is_closed(TilePos tile) const { return is_closed_in(store_.grid(), tile); }
    /// With the lakes, springs and drains of the rivers.
    WaterDef with_rivers(WaterDef def) const;
    void follow_rivers(const VolumeView& volume, bool is_there);
    Result<> restart(const WaterDef& def);
    Result<> fill(std::span<const Lake> lakes);
    void set_sea(std::optional<double> level);
    void cut_off_sea(const Pinned& pinned);
    void follow_grid();
    void follow_base(const Bounds& box);
    void survey_next(const Deadline& deadline);
    void hand_on_changes();

    const Viewers& viewers_;
    Hooks hooks_;
    double budget_;
    bool has_visuals_;
    WaterSetup setup_;
    bool has_begun_ = false;  ///< Whether it has ever had water. Until then nothing is saved.
    bool is_setup_saved_ = false;
    WaterStore store_;
    FlowSolver solver_;
    WaterSaves saves_;
    LevelChanges levels_;
    WaterStream stream_;
    std::map<VolumeId, Bounds> walls_;        ///< The volumes that hold water.
    std::map<std::string, WaterDef> rivers_;  ///< Of the volumes that have any with water.
    std::map<TilePos, bool> surveyed_;        ///< With whether all around it has been too.
    std::vector<TilePos> unsurveyed_;
    std::optional<std::uint64_t> viewers_surveyed_;
    WaterTotals received_;
};

Result<> check_water(const WaterDef& def);

}  // namespace karst::detail
