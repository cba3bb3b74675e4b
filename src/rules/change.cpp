#include "rules/change.hpp"

#include "field/channels.hpp"

namespace karst::detail {
namespace {

void append_chunk(std::map<ChunkKey, ChunkChange>& chunks, ChunkKey key, const ChunkChange& next) {
    const auto [found, is_new] = chunks.try_emplace(key, next);
    if (is_new) return;
    ChunkChange& change = found->second;
    change.after = next.after;
    change.box = change.box | next.box;
    if (*change.after == *change.before) chunks.erase(found);
}

/// A fragment that goes one way and then the other is in neither list.
void append_fragments(const Change::Fragments& next, Change::Fragments& same_way,
                      Change::Fragments& other_way) {
    for (const auto& fragment : next) {
        if (std::erase(other_way, fragment) == 0) same_way.push_back(fragment);
    }
}

}  // namespace

void Change::append(VolumeId volume, const Record& record) {
    for (const ChunkChange& next : record) append_chunk(chunks, {volume, next.position}, next);
}

void Change::append(const Change& next) {
    for (const auto& [key, change] : next.chunks) append_chunk(chunks, key, change);
    append_fragments(next.fallen, fallen, recalled);
    append_fragments(next.recalled, recalled, fallen);
}

Change Change::inverse() const {
    Change inverse{chunks, recalled, fallen};
    for (auto& [key, change] : inverse.chunks) std::swap(change.before, change.after);
    return inverse;
}

std::optional<Change> Change::rebased(const VolumeSet& volumes) const {
    Change rebased = *this;
    for (auto& [key, change] : rebased.chunks) {
        if (volumes.find(key.volume) == nullptr) return {};
        ChunkRef now = volumes[key.volume].chunk(key.position);
        if (*now == *change.before) continue;
        const ChunkBits own = change.differences();
        if ((own & ChunkChange{key.position, change.before, now}.differences()).any()) return {};
        auto after = std::make_shared<Chunk>(*now);
        own.for_each([&](std::size_t i) { copy_voxel(*change.after, i, *after); });
        drop_unused_channels(*after);
        change.before = std::move(now);
        change.after = std::move(after);
    }
    return rebased;
}

bool Change::overlaps(const Change& other) const {
    return std::ranges::any_of(other.chunks, [&](const auto& theirs) {
        const auto mine = chunks.find(theirs.first);
        return mine != chunks.end() && !(mine->second.box & theirs.second.box).empty() &&
               (mine->second.differences() & theirs.second.differences()).any();
    });
}

std::map<VolumeId, Record> Change::records() const {
    std::map<VolumeId, Record> records;
    for (const auto& [key, change] : chunks) records[key.volume].push_back(change);
    return records;
}

}  // namespace karst::detail
