#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "walk_mesh.hpp"
#include "workers.hpp"

namespace karst::recast {

/// Decides which tiles are built and when, and puts them into the mesh.
class TileScheduler {
public:
    /// The definition has been checked.
    explicit TileScheduler(const NavigationDef& def);

    const WalkMesh& mesh() const { return *mesh_; }
    const std::vector<Bounds>& areas() const { return areas_; }
    NavigationStats stats() const;

    Result<> keep(std::vector<Bounds> areas);
    Result<> update(const World& world);
    Result<> finish(const WorldGround& world);
    WorldGround ground_of(const World& world) const { return {world, ground_ != nullptr}; }

private:
    class Job;

    struct Extent {
        double bottom = 0, top = 0;
        double distance = 0;  ///< From the middle of its area. The nearest are built first.
    };

    struct Column {
        Extent extent;
        bool is_wanted = true;
        bool is_stale = true;  ///< The ground has changed since its last snapshot.
        /// A column has one at a time, and nothing else reaches the mesh, so none lands late.
        std::shared_ptr<Job> job;
    };

    Result<std::map<TilePos, Extent>> columns_of(std::span<const Bounds> areas) const;
    void centre_on(WorldPos point);
    void drop_spare(bool stale_only);
    std::vector<TilePos> startable() const;
    void start(const WorldGround& world, TilePos tile);
    /// Returns how many jobs are still under way. `outcome` gets the failure of any other.
    int land_finished(Result<>& outcome);

    std::unique_ptr<WalkMesh> mesh_;
    std::shared_ptr<const GameGeometry> ground_;
    std::unique_ptr<Workers> workers_;
    JobSystem* jobs_;
    double budget_;
    std::vector<Bounds> areas_;
    std::map<TilePos, Column> columns_;
    std::int64_t built_ = 0, failed_ = 0;
};

}  // namespace karst::recast
