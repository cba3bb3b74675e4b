#include "rules/undo_step.hpp"

#include "field/channels.hpp"
#include "volume/retile.hpp"

namespace karst::detail {
namespace {

bool is_retiled(const UndoStep& change, const ChunkKey& key) {
    const auto found = change.tiles.find(key.volume);
    return found != change.tiles.end() && found->second.reaches(key.position);
}

void append_chunk(UndoStep& whole, ChunkKey key, const ChangedChunk& next) {
    const auto [found, is_new] = whole.chunks.try_emplace(key, next);
    ChangedChunk& change = found->second;
    if (is_new && is_retiled(whole, key)) {
        change.before = whole.tiles.at(key.volume).before->chunk(key.position);
        change.box = change.box | change.differences().box_in(key.position);
    }
    if (is_new) return;
    change.after = next.after;
    change.box = change.box | next.box;
    if (*change.after == *change.before && !whole.tiles.contains(key.volume))
        whole.chunks.erase(found);
}

Error changed_since() { return {ErrorCode::blocked, "later changes are in the way"}; }

/// The volume's tiles, and the edits where they change, must be as the change found them.
Result<> check_tiles(const UndoStep& change, const VolumeState& volume) {
    const TileChange& retiling = change.tiles.at(volume.id());
    if (volume.tiled()->tiles() != retiling.before->tiles()) return changed_since();
    const auto edited = edits_in_the_way(volume, *retiling.after);
    if (!edited) return edited.error();
    for (const ChunkPos at : *edited) {
        const auto found = change.chunks.find({volume.id(), at});
        const Result<ChunkRef> now = volume.chunk(at);
        if (!now) return now.error();
        if (found == change.chunks.end() || *found->second.before != **now) return changed_since();
    }
    return {};
}

/// Whether the chunk has rock where a tile has gone since.
bool is_stranded(const UndoStep& change, const VolumeState& volume, const ChangedChunk& chunk) {
    if (!volume.traits().has_tiles || change.tiles.contains(volume.id())) return false;
    return (ChunkBits::of_signs(chunk.after->distance) -
            ChunkBits::of_signs(chunk.before->distance) -
            ChunkBits::of_signs(room_in(volume.base(), chunk.position)))
        .any();
}

/// A fragment that goes one way and then the other is in neither list.
void append_fragments(const Falls& next, Falls& same_way, Falls& other_way) {
    for (const auto& fragment : next) {
        if (std::erase(other_way, fragment) == 0) same_way.push_back(fragment);
    }
}

}  // namespace

bool TileChange::reaches(ChunkPos position) const {
    return std::ranges::any_of(before->differences(*after), [&](const VoxelBox& box) {
        return chunks_of(box).contains(position);
    });
}

bool UndoStep::touches(VolumeId volume) const {
    const auto is_its_own = [&](const auto& fall) { return fall->fragment.parent == volume; };
    return tiles.contains(volume) || std::ranges::any_of(fallen, is_its_own) ||
           std::ranges::any_of(chunks,
                               [&](const auto& chunk) { return chunk.first.volume == volume; });
}

void UndoStep::append(VolumeId volume, const ChunkChanges& record) {
    for (const ChangedChunk& next : record) append_chunk(*this, {volume, next.position}, next);
}

void UndoStep::append(const UndoStep& next) {
    // A chunk that shows the base follows it.
    for (auto it = chunks.begin(); it != chunks.end() && !next.tiles.empty(); ++it) {
        auto& [key, change] = *it;
        if (!is_retiled(next, key)) continue;
        change.after = next.tiles.at(key.volume).after->chunk(key.position);
        change.box = change.box | change.differences().box_in(key.position);
    }
    for (const auto& [volume, retiling] : next.tiles)
        tiles.try_emplace(volume, TileChange{retiling.before, retiling.before});
    for (const auto& [key, change] : next.chunks) append_chunk(*this, key, change);
    for (const auto& [volume, retiling] : next.tiles) tiles.at(volume).after = retiling.after;
    append_fragments(next.fallen, fallen, recalled);
    append_fragments(next.recalled, recalled, fallen);
}

UndoStep UndoStep::inverse() const {
    UndoStep inverse{chunks, recalled, fallen, tiles};
    for (auto& [volume, retiling] : inverse.tiles) std::swap(retiling.before, retiling.after);
    for (auto& [key, change] : inverse.chunks) std::swap(change.before, change.after);
    return inverse;
}

Result<UndoStep> UndoStep::rebased(const VolumeSet& volumes) const {
    for (const auto& [id, retiling] : tiles) {
        if (volumes.find(id) == nullptr) return changed_since();
        if (auto same = check_tiles(*this, volumes[id]); !same) return same.error();
    }
    UndoStep rebased = *this;
    for (auto& [key, change] : rebased.chunks) {
        if (volumes.find(key.volume) == nullptr || is_stranded(*this, volumes[key.volume], change))
            return changed_since();
        Result<ChunkRef> read = volumes[key.volume].chunk(key.position);
        if (!read) return read.error();
        ChunkRef now = *std::move(read);
        if (now == change.before || *now == *change.before) continue;
        const ChunkBits own = change.differences();
        if (own.meets(ChangedChunk{key.position, change.before, now}.differences()))
            return changed_since();
        auto after = std::make_shared<Chunk>(*now);
        own.for_each([&](std::size_t i) { copy_voxel(*change.after, i, *after); });
        drop_unused_channels(*after);
        change.before = std::move(now);
        change.after = std::move(after);
    }
    return rebased;
}

bool UndoStep::overlaps(const UndoStep& other) const {
    const auto retiles_under = [](const UndoStep& a, const UndoStep& b) {
        return !a.tiles.empty() && std::ranges::any_of(b.chunks, [&](const auto& it) {
            return is_retiled(a, it.first);
        });
    };
    const auto retiles_too = [&](const auto& theirs) { return tiles.contains(theirs.first); };
    if (retiles_under(*this, other) || retiles_under(other, *this) ||
        std::ranges::any_of(other.tiles, retiles_too))
        return true;
    return std::ranges::any_of(other.chunks, [&](const auto& theirs) {
        const auto mine = chunks.find(theirs.first);
        return mine != chunks.end() && !(mine->second.box & theirs.second.box).empty() &&
               mine->second.differences().meets(theirs.second.differences());
    });
}

std::map<VolumeId, ChunkChanges> UndoStep::records() const {
    std::map<VolumeId, ChunkChanges> records;
    for (const auto& [key, change] : chunks) records[key.volume].push_back(change);
    return records;
}

}  // namespace karst::detail
