#include "volume/voxel_history.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// 64 MB of chunks. After a larger change, its first ones count as they are now.
constexpr std::size_t max_versions = 8192;

}  // namespace

class VoxelHistory::View final : public Field {
public:
    View(const VoxelHistory& past, const VolumeState& volume, double time)
        : past_(past), volume_(volume), time_(time) {}

    const Base& base() const override { return volume_.base(); }

    ChunkRef chunk(ChunkPos position) const override {
        const auto [first, end] = past_.versions_.equal_range({volume_.id(), position});
        const auto found =
            std::find_if(first, end, [&](const auto& it) { return it.second.until > time_; });
        return found != end ? found->second.chunk : volume_.chunk(position);
    }

    Side side(const VoxelBox& box) const override {
        const auto is_in_box = [&](const auto& it) {
            return it.second.volume == volume_.id() && chunks_of(box).contains(it.second.position);
        };
        return std::ranges::any_of(past_.reverted_, is_in_box) ? Side::either : volume_.side(box);
    }

private:
    const VoxelHistory& past_;
    const VolumeState& volume_;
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
    return cast_world_ray(volumes(), ray, filter, [&](const VolumeState& volume) -> const Field& {
        return view.emplace(*this, volume, time);
    });
}

void VoxelHistory::changed(const VolumeState& volume, const ChunkChanges& record,
                           const VoxelEdit* /*edit*/) {
    for (const ChangedChunk& change : record) {
        const ChunkKey key{volume.id(), change.position};
        by_age_.push_back(versions_.emplace(key, Version{now_, change.before}));
        if (!volume.chunks().find(change.position)) reverted_.emplace_back(now_, key);
        if (by_age_.size() > max_versions) forget_oldest();
        if (reverted_.size() > max_versions) reverted_.pop_front();
    }
}

void VoxelHistory::forget_oldest() {
    versions_.erase(by_age_.front());
    by_age_.pop_front();
}

}  // namespace karst::detail
