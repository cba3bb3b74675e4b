#pragma once

#include <map>

#include <karst/world.hpp>

#include "stream/mesh_queue.hpp"
#include "stream/neighbour_changes.hpp"
#include "stream/readiness.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Shares the time for meshing between collision and visuals, and between edits and new ground.
class Streamer {
public:
    /// With no job system, `update` meshes.
    Streamer(const VolumeSet& volumes, JobSystem* jobs, const WorldOptions& options);

    Viewers& viewers() { return viewers_; }
    const Viewers& viewers() const { return viewers_; }
    MeshQueue& visuals() { return visuals_; }
    MeshQueue& collision() { return collision_; }
    Readiness& readiness() { return readiness_; }

    const MeshBudget& budget() const { return budget_; }
    Result<> set_budget(const MeshBudget& budget);
    void restyle(const VolumeState& volume);
    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);

    /// Gives what is left of the time for streaming, of which it spares a share from 0 to 1.
    Deadline update(double spared);
    void finish();
    Result<> make_ready(ViewerId viewer);
    bool is_behind() const {
        return collision_.is_behind(viewers_) || visuals_.is_behind(viewers_);
    }

private:
    void mark(const VolumeState& volume, const ChunkChanges& changes);
    void mark(const NeighbourChanges::Regions& regions);
    void move(const VolumeState& volume);

    std::array<MeshQueue*, 2> queues() { return {&collision_, &visuals_}; }
    MeshQueue* most_urgent();
    void follow_viewers(const Deadline& deadline);
    void show_edits(const Deadline& deadline);
    void stream(int steps, const Deadline& deadline);
    void stream_within(const Deadline& deadline);
    void hand_to_workers(const Deadline& deadline);

    JobSystem* jobs_;
    MeshBudget budget_;
    bool is_starting_ = true;
    bool was_idle_ = true;  ///< Whether the last update streamed nothing.
    Viewers viewers_;
    NeighbourChanges neighbours_;
    MeshQueue collision_, visuals_;
    Readiness readiness_;
    Mesher mesher_;
};

Result<> check(const MeshBudget& budget);

}  // namespace karst::detail
