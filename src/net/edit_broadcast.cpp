#include "net/edit_broadcast.hpp"

#include <algorithm>

#include "edit/edit_codec.hpp"
#include "field/chunk_codec.hpp"
#include "net/delta.hpp"
#include "net/rules_codec.hpp"

namespace karst::detail {
namespace {

/// A larger change waits its turn as stale chunks, and holds up no live edit.
constexpr std::size_t max_delta_chunks = 256;
constexpr std::size_t max_delta_bytes = 16'384;

using PartsByCell = std::map<CellPos, EditBroadcast::Part>;

std::vector<EditBroadcast::Part> listed(const PartsByCell& parts) {
    std::vector<EditBroadcast::Part> list;
    list.reserve(parts.size());
    for (const auto& [cell, part] : parts) list.emplace_back(part).cell = cell;
    return list;
}

}  // namespace

EditBroadcast::EditBroadcast(std::span<const Commit::Chunks> changes, const std::optional<Cue>& cue,
                             Bytes preface)
    : later_(changes.subspan(1)),
      volume_(changes[0].volume),
      record_(changes[0].changes),
      edit_(changes[0].edit != nullptr && can_write(*changes[0].edit) ? changes[0].edit : nullptr),
      cue_(cue),
      preface_(std::move(preface)) {
    const CellGrid grid = volume_.edits().grid();
    PartsByCell parts;
    for (const ChangedChunk& change : record_) {
        box_ = box_ | ChunkBox::of(change.position);
        parts[grid.cell_of(change.position)].changed |= grid.bit_of(change.position);
    }
    changed_ = listed(parts);
}

bool EditBroadcast::was_edited(ChunkPos position) const {
    for (const Commit::Chunks& later : later_) {
        const auto found = std::ranges::find(later.changes, position, &ChangedChunk::position);
        if (&later.volume == &volume_ && found != later.changes.end())
            return *found->before != *volume_.base_chunk(position);
    }
    return volume_.edits().may_have(ChunkBox::of(position));
}

const std::vector<EditBroadcast::Part>& EditBroadcast::reads() const {
    if (!reads_.empty()) return reads_;
    const CellGrid grid = volume_.edits().grid();
    PartsByCell parts;
    for (const Part& part : changed_) parts[part.cell] = {{}, part.changed, part.changed};
    if (edit_ == nullptr) return reads_ = listed(parts);
    for (const ChunkPart& read : parts_read(*edit_, volume_.extent())) {
        Part& part = parts[grid.cell_of(read.position)];
        const ChunkMask bit = grid.bit_of(read.position);
        part.read |= bit;
        if ((part.changed & bit) == 0 && was_edited(read.position)) part.edited |= bit;
    }
    return reads_ = listed(parts);
}

ChunkBox EditBroadcast::box_read() const {
    ChunkBox box;
    for (const Part& part : reads())
        box = box | volume_.edits().grid().box_around(part.cell, part.read);
    return box;
}

const Bytes& EditBroadcast::message(bool with_cue) const {
    if (!plain_ && edit_ == nullptr) plain_ = deltas();
    if (!plain_) {
        ByteWriter out = detail::message(ToClient::edit);
        write_edit(out.natural(volume_.id().value), *edit_);
        plain_ = out.raw(hash_record(record_)).bytes();
        if (cue_) write_cue(out, *cue_);
        cued_ = out.take();
    }
    return with_cue && cued_ ? *cued_ : *plain_;
}

Bytes EditBroadcast::deltas() const {
    if (record_.size() > max_delta_chunks) return {};
    ByteWriter out = detail::message(ToClient::delta);
    out.natural(volume_.id().value).raw(hash_record(record_));
    for (const ChangedChunk& change : record_) {
        write_chunk_position(out, change.position);
        write_delta(out, change, volume_);
        if (out.bytes().size() > max_delta_bytes) return {};
    }
    return out.take();
}

bool goes_with(const Cue& cue, const VoxelEdit& edit, const VolumeState& volume) {
    return cue.volume == volume.id() && edit.solids.size() == 1 && can_write(edit) &&
           length(volume.frame().to_voxels(cue.place) - edit.solids[0].centre_in_voxels()) < 0.01;
}

}  // namespace karst::detail
