#include "persist/chunk_evictor.hpp"

#include "core/bounds.hpp"
#include "stream/local_viewer.hpp"

namespace karst::detail {
namespace {

/// Of its detail distance: how far a viewer moves before its surroundings are read again.
constexpr double leeway = 0.25;
constexpr int viewers_in_update = 4;
/// Updates between searches for what to drop, while none finds enough.
constexpr std::int64_t search_period = 16;

ChunkBox surroundings(const ViewerDef& viewer, const VolumeState& volume) {
    const LocalViewer eye = LocalViewer::of({}, viewer, volume.frame());
    const double reach = eye.detail * (1 + leeway) + 1;
    if (distance_to(volume.extent(), eye.position) > reach) return {};
    return chunks_of(VoxelBox::of(voxel_at(eye.position)).grown(static_cast<int>(reach)));
}

struct Spare {
    VolumeId volume;
    EvictableChunk chunk;
};

}  // namespace

void ChunkEvictor::prefetch(const Viewers& viewers) {
    Pager& pager = volumes_.pager();
    if (pager.jobs() == nullptr || volumes_.all().empty()) return;
    const VolumeId newest = volumes_.all().back().id();
    if (std::exchange(newest_, newest) != newest) fetched_.clear();
    std::erase_if(fetched_, [&](const auto& it) { return !viewers.all().contains(it.first); });
    int left = viewers_in_update;
    for (auto it = viewers.all().upper_bound(turn_); it != viewers.all().end(); ++it) {
        const auto& [id, viewer] = *it;
        const auto last = fetched_.find(id);
        if (last != fetched_.end() &&
            length(viewer.position - last->second) <= viewer.detail_distance * leeway) {
            continue;
        }
        bool is_loaded = true;
        const Bounds reach = bounds_around(viewer.position, viewer.detail_distance * (1 + leeway));
        for (const VolumeState* volume : volumes_.around(reach))
            is_loaded = volume->edits().load(surroundings(viewer, *volume)) && is_loaded;
        if (is_loaded) fetched_[id] = viewer.position;
        turn_ = id;
        if (--left == 0) return;
    }
    turn_ = {};
}

void ChunkEvictor::trim(const Viewers& viewers) {
    const std::int64_t now = volumes_.pager().clock();
    std::int64_t held = bytes();
    if (held <= budget_ || (held < left_after_trim_ + budget_ / 16 && now % search_period != 0))
        return;

    std::vector<Spare> candidates;
    for (const VolumeState& volume : volumes_.all()) {
        std::vector<ChunkBox> near;
        for (const auto& viewer : viewers.all())
            near.push_back(surroundings(viewer.second, volume));
        std::erase_if(near, [](const ChunkBox& box) { return box.empty(); });
        for (const EvictableChunk& chunk : volume.evictable_chunks()) {
            const auto holds = [&](const ChunkBox& box) { return box.contains(chunk.position); };
            // One that was just used may be waiting for the rest of its round of meshing.
            if (chunk.used >= now - 1 || (chunk.level == 0 && std::ranges::any_of(near, holds)))
                continue;
            candidates.push_back({volume.id(), chunk});
        }
    }
    std::ranges::sort(candidates, {}, [](const Spare& it) { return it.chunk.used; });
    for (const auto& [id, chunk] : candidates) {
        if (held <= budget_ - budget_ / 8) break;
        VolumeState& volume = volumes_.change(id);
        held -= volume.bytes();
        volume.evict(chunk);
        held += volume.bytes();
    }
    left_after_trim_ = held;
}

bool ChunkEvictor::is_pressed() const {
    std::size_t unsaved = 0;
    for (const VolumeState& volume : volumes_.all()) unsaved += volume.chunks().unsaved();
    return static_cast<std::int64_t>(unsaved * sizeof(Chunk)) > budget_ / 8 && bytes() > budget_;
}

std::int64_t ChunkEvictor::bytes() const {
    std::int64_t bytes = 0;
    for (const VolumeState& volume : volumes_.all()) bytes += volume.bytes();
    return bytes;
}

}  // namespace karst::detail
