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
constexpr std::int64_t chunk_bytes = sizeof(Chunk);
/// Of the chunks among which the longest unused are looked for at a time.
constexpr double sample_bytes = 4 << 20;
// However small the budget: what may be unsaved before edits wait, and the growth that is worth a
// look at all volumes.
constexpr std::int64_t least_backlog = 4 << 20;
constexpr std::int64_t least_growth = 256 << 10;

ChunkBox surroundings(const ViewerDef& viewer, const VolumeState& volume) {
    const LocalViewer eye = LocalViewer::of({}, viewer, volume.frame());
    const double reach = eye.detail * (1 + leeway) + 1;
    if (distance_to(volume.extent(), eye.position) > reach) return {};
    return chunks_of(VoxelBox::of(voxel_at(eye.position)).grown(static_cast<int>(reach)));
}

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
    const std::int64_t held = bytes();
    if (held <= room() || (held < left_after_trim_ + room() / 16 && now % search_period != 0))
        return;
    // One that was just used may be waiting for the rest of its round of meshing.
    evict(viewers, now - 1);
}

bool ChunkEvictor::is_pressed() const { return unsaved_bytes() > room() / 8 && bytes() > room(); }

bool ChunkEvictor::wants_save() const { return unsaved_bytes() > room() / 2 || is_pressed(); }

Result<> ChunkEvictor::make_room(const Commit& commit, const Viewers& viewers) {
    // Only an edit on the authority may still fail here, and only it can be repeated without end.
    if (!commit.carves || commit.edited.empty()) return {};
    if (edited_bytes_ >= std::max(room() / 32, least_growth)) {
        const auto most = static_cast<std::size_t>(std::max(room(), least_backlog) / chunk_bytes);
        if (auto saved = saver_.unsaved_chunks() > most ? saver_.catch_up(most) : Result<>{};
            !saved)
            return saved;
        edited_bytes_ = 0;
        // A server's tick could not read again what it has pinned, and an update follows it.
        if (volumes_.pager().may_wait() && bytes() - room() > std::max(room() / 16, least_growth))
            evict(viewers, INT64_MAX);
    }
    for (const Commit::Chunks& chunks : commit.chunks)
        edited_bytes_ += std::ssize(chunks.changes) * chunk_bytes;
    return {};
}

void ChunkEvictor::evict(const Viewers& viewers, std::int64_t recent) {
    const std::int64_t wanted = room() - room() / 8;
    std::int64_t held = bytes();
    for (bool may_be_more = true; may_be_more && held > wanted;) {
        const double share = std::min(1.0, sample_bytes / static_cast<double>(held));
        std::vector<Spare> spare = sample(share, viewers, recent);
        if (share < 1) spare.resize((spare.size() + 1) / 2);
        may_be_more = share < 1 && !spare.empty();
        for (const auto& [id, chunk] : spare) {
            if (held <= wanted) break;
            VolumeState& volume = volumes_.change(id);
            held -= volume.bytes();
            volume.evict(chunk);
            held += volume.bytes();
        }
    }
    evict_indexes(recent);
    left_after_trim_ = bytes();
}

std::vector<ChunkEvictor::Spare> ChunkEvictor::sample(double share, const Viewers& viewers,
                                                      std::int64_t recent) const {
    std::vector<Spare> spare;
    for (const VolumeState& volume : volumes_.edited()) {
        const std::vector<EvictableChunk> chunks = volume.evictable_chunks(share);
        if (chunks.empty()) continue;
        std::vector<ChunkBox> near;
        for (const auto& viewer : viewers.all())
            near.push_back(surroundings(viewer.second, volume));
        std::erase_if(near, [](const ChunkBox& box) { return box.empty(); });
        for (const EvictableChunk& chunk : chunks) {
            const auto holds = [&](const ChunkBox& box) { return box.contains(chunk.position); };
            if (chunk.used < recent && (chunk.level > 0 || std::ranges::none_of(near, holds)))
                spare.push_back({volume.id(), chunk});
        }
    }
    std::ranges::sort(spare, {}, [](const Spare& it) { return it.chunk.used; });
    return spare;
}

// It visits every node in memory, so it waits until there are half as many again.
void ChunkEvictor::evict_indexes(std::int64_t recent) {
    const std::int64_t held = index_bytes();
    index_left_ = std::min(index_left_, held);
    if (held - index_left_ < std::max({index_left_ / 2, room() / 16, least_growth})) return;
    for (const VolumeState& volume : volumes_.edited()) {
        if (volume.index_bytes() > 0) volumes_.change(volume.id()).evict_index(recent);
    }
    index_left_ = index_bytes();
}

std::int64_t ChunkEvictor::room() const {
    return packed_ != nullptr ? std::max(budget_ - packed_->bytes(), budget_ / 8) : budget_;
}

std::int64_t ChunkEvictor::unsaved_bytes() const {
    std::size_t chunks = 0;
    for (const VolumeState& volume : volumes_.edited()) chunks += volume.chunks().unsaved();
    return static_cast<std::int64_t>(chunks) * chunk_bytes;
}

std::int64_t ChunkEvictor::index_bytes() const {
    std::int64_t bytes = 0;
    for (const VolumeState& volume : volumes_.edited()) bytes += volume.index_bytes();
    return bytes;
}

std::int64_t ChunkEvictor::bytes() const {
    std::int64_t bytes = 0;
    for (const VolumeState& volume : volumes_.edited())
        bytes += volume.bytes() + volume.index_bytes();
    return bytes;
}

}  // namespace karst::detail
