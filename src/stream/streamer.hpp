#pragma once

#include <map>

#include <karst/world.hpp>

#include "stream/mesh_queue.hpp"
#include "stream/readiness.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Shares the time for meshing between collision and visuals, and between edits and new ground.
class Streamer final : ChangeListener {
public:
    /// With no job system, `update` meshes.
    Streamer(VolumeSet& volumes, JobSystem* jobs, const WorldOptions& options);

    Viewers& viewers() { return viewers_; }
    const Viewers& viewers() const { return viewers_; }
    MeshQueue& visuals() { return visuals_; }
    MeshQueue& collision() { return collision_; }
    Readiness& readiness() { return readiness_; }

    Result<> set_budget(const MeshBudget& budget);
    void restyle(VolumeId volume);

    /// Gives what is left of the time for streaming, of which it spares a share from 0 to 1.
    Deadline update(double spared);
    void finish();
    Result<> make_ready(ViewerId viewer);
    bool is_behind() const {
        return collision_.is_behind(viewers_) || visuals_.is_behind(viewers_);
    }

private:
    void changed(const VolumeState& volume, const ChunkChanges& record,
                 const VoxelEdit* edit) override;
    void rebased(const VolumeState& volume, const VoxelBox& box) override;
    void coarsened(const VolumeState& volume, const VoxelBox& box) override {
        rebased(volume, box);
    }
    void posed(const VolumeState& volume) override;
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;

    std::array<MeshQueue*, 2> lanes() { return {&collision_, &visuals_}; }
    MeshQueue* most_urgent();
    void follow(const Deadline& deadline);
    void show_edits(const Deadline& deadline);
    void stream(int steps, const Deadline& deadline);
    void stream_within(const Deadline& deadline);
    void hand_to_workers(const Deadline& deadline);

    JobSystem* jobs_;
    MeshBudget budget_;
    bool is_starting_ = true;
    bool was_idle_ = true;  ///< Whether the last update streamed nothing.
    Viewers viewers_;
    MeshQueue collision_, visuals_;
    Readiness readiness_;
    Mesher mesher_;
};

Result<> check(const MeshBudget& budget);

}  // namespace karst::detail
