#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <karst/jobs.hpp>

#include "stream/coverage.hpp"
#include "stream/round.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Meshes the ground around the viewers, one round at a time. A round holds every piece that
/// changed since the last, so what is on show is always of one moment, and no late result is ever
/// stale.
class Streamer final : ChangeListener {
public:
    /// With no job system, `update` meshes.
    Streamer(VolumeSet& volumes, JobSystem* jobs, MeshMaterials materials);
    ~Streamer() override;

    Viewers& viewers() { return viewers_; }

    void update();
    void finish();
    std::vector<MeshBatch> take_batches() { return std::exchange(batches_, {}); }

    bool is_behind() const;
    std::int64_t pieces() const { return std::ssize(shown_); }
    std::int64_t triangles() const { return triangles_; }

private:
    void changed(const VolumeState& volume, const Record& record, const VoxelEdit* edit) override;

    void start_round();
    void add_nearest_regions(std::vector<Round::Task>& tasks);
    void complete_round();
    /// Whether it was on show.
    bool forget(const PieceId& id);

    JobSystem* jobs_;
    MeshMaterials materials_;
    Viewers viewers_;
    std::vector<Coverage> coverage_;  ///< Of each volume.
    Grid grid_;
    Mesher mesher_;

    std::shared_ptr<Round> round_;
    MeshBatch next_batch_;
    std::vector<MeshBatch> batches_;
    std::map<PieceId, std::int64_t> shown_;  ///< With their triangles.
    std::int64_t triangles_ = 0;
};

}  // namespace karst::detail
