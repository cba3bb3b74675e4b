#pragma once

#include <karst/jobs.hpp>
#include <memory>
#include <set>

#include "bodies/shape_builder.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Keeps the mass and the hulls of a volume up with its voxels, one build at a time.
class BodyShape {
public:
    BodyShape(const VolumeState& volume, bool needs_hulls);
    BodyShape(const BodyShape&) = delete;
    BodyShape& operator=(const BodyShape&) = delete;
    ~BodyShape() { builder_->cancel(); }

    void mark(const VoxelBox& changed);

    // Each of these fails while the voxels cannot be pinned.
    Result<> hand_to(JobSystem& workers);
    Result<> work(const Deadline& deadline);
    Result<> finish();

    /// Whether `built` has all that was marked.
    bool is_current() const { return !is_new_ && !is_out_ && stale_.empty(); }
    /// The number of builds that have ended.
    int builds() const { return builds_; }
    const BuiltShape& built() const { return built_; }

private:
    Result<> begin();
    void collect();

    const VolumeState& volume_;
    std::shared_ptr<ShapeBuilder> builder_;
    /// Whether a job for it has yet to end.
    std::shared_ptr<std::atomic<bool>> has_job_ = std::make_shared<std::atomic<bool>>();
    bool is_new_ = true;
    bool is_out_ = false;  ///< Whether a build has begun that has not been collected.
    std::set<ChunkPos> stale_;
    int builds_ = 0;
    BuiltShape built_;
};

}  // namespace karst::detail
