#include "volume/voxel_history.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// 64 MB of chunks. After a larger change, its first ones count as they are now.
constexpr std::size_t max_versions = 8192;

}  // namespace

class VoxelHistory::View final : public PagedField {
public:
    View(const VoxelHistory& past, const PinnedVoxels& now, double time)
        : past_(past), now_(now), time_(time) {}

    const Base& base() const override { return now_.base(); }
    Result<> pin(const VoxelBox& box) const override { return now_.pin(box); }

    ChunkRef chunk(ChunkPos position) const override {
        const auto [first, end] = past_.versions_.equal_range({now_.volume().id(), position});
        const auto found =
            std::find_if(first, end, [&](const auto& it) { return it.second.until > time_; });
        return found != end ? found->second.chunk : now_.chunk(position);
    }

    Side side(const VoxelBox& box) const override {
        const auto is_in_box = [&](const auto& it) {
            return it.second.volume == now_.volume().id() &&
                   chunks_of(box).contains(it.second.position);
        };
        return std::ranges::any_of(past_.reverted_, is_in_box) ? Side::either : now_.side(box);
    }

private:
    const VoxelHistory& past_;
    const PinnedVoxels& now_;
    double time_;
};

void VoxelHistory::advance_to(double time) {
    now_ = time;
    while (!by_age_.empty() && by_age_.front()->second.until <= now_ - seconds_) forget_oldest();
    while (!reverted_.empty() && reverted_.front().first <= now_ - seconds_) reverted_.pop_front();
}

Result<std::optional<Hit>> VoxelHistory::cast(const Ray& ray, double time,
                                              const QueryFilter& filter) const {
    std::optional<View> view;
    const auto as_then = [&](const PinnedVoxels& now) -> const PagedField& {
        return view.emplace(*this, now, time);
    };
    return cast_world_ray(volumes_.finder(), ray, filter, as_then);
}

void VoxelHistory::follow(const Commit& commit) {
    for (const Commit::Chunks& chunks : commit.chunks) {
        for (const ChangedChunk& change : chunks.changes) {
            const ChunkKey key{chunks.volume.id(), change.position};
            by_age_.push_back(versions_.emplace(key, Version{now_, change.before}));
            if (!chunks.volume.edits().value(change.position)) reverted_.emplace_back(now_, key);
            if (by_age_.size() > max_versions) forget_oldest();
            if (reverted_.size() > max_versions) reverted_.pop_front();
        }
    }
}

void VoxelHistory::forget_oldest() {
    versions_.erase(by_age_.front());
    by_age_.pop_front();
}

}  // namespace karst::detail
