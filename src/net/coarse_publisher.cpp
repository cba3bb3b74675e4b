#include "net/coarse_publisher.hpp"

#include <algorithm>

#include "field/chunk_codec.hpp"
#include "net/client_chunk_state.hpp"

namespace karst::detail {
namespace {

/// Voxels along one side, from which a change shows from afar.
constexpr int large_change = 20;
/// That are made here for small edits, while no save is to come.
constexpr double small_chunks_per_second = 120;
/// That may wait for a read in one update.
constexpr int most_waiting = 64;

}  // namespace

void CoarsePublisher::follow(const ChunkChanges& record) {
    const int coarsest = CoarseLevels::coarsest_for(cells_.volume().bounds());
    for (VoxelBox box : boxes_around(record)) {
        const bool is_large = std::max({box.size().x, box.size().y, box.size().z}) >= large_change;
        for (int level = 1; level <= coarsest; ++level) {
            box = CoarseLevels::resting_on(box);
            chunks_of(box).for_each([&](ChunkPos position) {
                add({level, position}, {revision(), revision()});
                if (is_large) large_.insert({level, position});
            });
        }
    }
}

void CoarsePublisher::follow_rebase() {
    unknown_through_ = hurry();
    cells_.for_each_cell([&](LevelCell place, const InterestCells::Cell& cell) {
        cells_.grid().for_each(place.position, place.level > 0 ? cell.edited : 0, [&](ChunkPos at) {
            add({place.level, at}, {revision(), revision()});
        });
    });
}

void CoarsePublisher::add(LevelPos chunk, Change change) {
    const auto [found, is_new] = changes_.try_emplace(chunk, change);
    found->second.last = change.last;
    if (is_new) by_age_.emplace(change.first, chunk);
}

void CoarsePublisher::update(double seconds, const Deadline& deadline) {
    credit_ = std::min(credit_ + seconds * small_chunks_per_second, small_chunks_per_second);
    const std::uint64_t saved = cells_.volume().chunks().saved_revision();
    int waiting = 0;
    const auto goes_on = [&] { return waiting < most_waiting && !deadline.passed(); };
    // The finest first, as each level rests on the one before.
    const auto publish_large = [&](int last_level) {
        for (auto next = large_.begin();
             next != large_.end() && next->level <= last_level && goes_on();) {
            if (!publish(*next++, Version::current, deadline)) ++waiting;
        }
    };
    // In a busy world the coarser ones rest on so many changes that a save may be sooner.
    publish_large(2);
    for (auto next = by_age_.begin(); next != by_age_.end() && goes_on();) {
        const auto [first, chunk] = *next++;
        const bool is_due = first <= saved || first <= hurried_through_;
        if (!is_due && (will_save_ || credit_ < 1)) break;
        if (!publish(chunk, first <= saved ? Version::last_saved : Version::current, deadline)) {
            ++waiting;
        } else if (!is_due) {
            --credit_;
        }
    }
    publish_large(CoarseLevels::max_level);
}

const Bytes* CoarsePublisher::message(LevelPos chunk, const Deadline& deadline) {
    auto& published = cells_.find(cells_.grid().cell_of(chunk))->published;
    const ChunkMask bit = cells_.grid().bit_of(chunk.position);
    if (const auto found = published.find(bit); found != published.end()) return &found->second;
    const bool may_be_behind = will_save_ && changes_.contains(chunk) &&
                               cells_.volume().chunks().saved_revision() >= unknown_through_;
    std::optional<Bytes> bytes =
        encode(chunk, may_be_behind ? Version::last_saved : Version::current, deadline);
    return bytes ? &(published[bit] = *std::move(bytes)) : nullptr;
}

std::optional<Bytes> CoarsePublisher::encode(LevelPos chunk, Version version,
                                             const Deadline& deadline) const {
    CoarseLevels& levels = cells_.volume().coarse_levels();
    const Result<CoarseLevels::Content> content = version == Version::current
                                                      ? levels.current(chunk, deadline)
                                                      : levels.last_saved(chunk, deadline);
    if (!content) return {};
    ByteWriter voxels;
    if (content->chunk) {
        keep_encoding(content->chunk, cells_.volume().palette());
        write_chunk(voxels, *content->chunk, cells_.volume().palette());
    }
    return ByteWriter().natural(content->losses).block(voxels.bytes()).bytes();
}

bool CoarsePublisher::publish(LevelPos chunk, Version version, const Deadline& deadline) {
    const LevelCell place = cells_.grid().cell_of(chunk);
    const ChunkMask bit = cells_.grid().bit_of(chunk.position);
    InterestCells::Cell* cell = cells_.find(place);
    bool is_news = cell != nullptr;
    if (cell != nullptr && cell->published.contains(bit)) {
        std::optional<Bytes> bytes = encode(chunk, version, deadline);
        if (!bytes) return false;
        is_news = *bytes != cell->published[bit];
        cell->published[bit] = *std::move(bytes);
    } else {
        // Nobody has it, so only those who took it for unedited have anything to learn.
        is_news = is_news && (cell->edited & bit) == 0;
        if (version == Version::current) unknown_through_ = revision();
    }
    if (is_news) {
        cell->edited |= bit;
        for (ClientChunkState* client : cell->subscribers) client->mark_stale(chunk);
    }

    const Change change = changes_.extract(chunk).mapped();
    by_age_.erase({change.first, chunk});
    const std::uint64_t saved = cells_.volume().chunks().saved_revision();
    if (version == Version::last_saved && change.last > saved) {
        add(chunk, {saved + 1, change.last});
    } else {
        large_.erase(chunk);
    }
    return true;
}

}  // namespace karst::detail
