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

}  // namespace

EditBroadcast::EditBroadcast(std::span<const Commit::Chunks> changes, const std::optional<Cue>& cue,
                             Bytes preface)
    : later_(changes.subspan(1)),
      volume_(changes[0].volume),
      record_(changes[0].changes),
      edit_(changes[0].edit != nullptr && can_write(*changes[0].edit) ? changes[0].edit : nullptr),
      cue_(cue),
      preface_(std::move(preface)) {
    for (const ChangedChunk& change : record_) box_ = box_ | ChunkBox::of(change.position);
}

bool EditBroadcast::was_edited(ChunkPos position) const {
    for (const Commit::Chunks& later : later_) {
        const auto found = std::ranges::find(later.changes, position, &ChangedChunk::position);
        if (&later.volume == &volume_ && found != later.changes.end())
            return *found->before != *volume_.base_chunk(position);
    }
    return volume_.edits().may_have(ChunkBox::of(position));
}

const std::vector<EditBroadcast::Read>& EditBroadcast::reads() const {
    if (!reads_.empty()) return reads_;
    for (const ChangedChunk& change : record_)
        reads_.push_back({change.position, *change.before != *volume_.base_chunk(change.position)});
    if (edit_ == nullptr) return reads_;
    for (const ChunkPart& part : parts_read(*edit_, volume_.extent())) {
        if (std::ranges::binary_search(record_, part.position, {}, &ChangedChunk::position))
            continue;
        reads_.push_back({part.position, was_edited(part.position)});
    }
    return reads_;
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
