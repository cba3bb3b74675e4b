#pragma once

#include <optional>

#include <vector>

#include "net/protocol.hpp"

namespace karst::detail {

/// One change of a volume, as all clients hear of it. Each part is worked out when the first of
/// them needs it.
class EditBroadcast {
public:
    /// The chunks of one cell that it changes, that it reads, and the edited ones that it only
    /// reads.
    struct Part {
        CellPos cell;
        ChunkMask changed = 0, read = 0, edited = 0;
    };

    /// Of the first of a commit's changes that are left. All of them have been stored.
    EditBroadcast(std::span<const Commit::Chunks> changes, const std::optional<Cue>& cue,
                  Bytes preface);

    const VolumeState& volume() const { return volume_; }
    const ChunkChanges& record() const { return record_; }
    /// It is at the centre of the edit's one solid.
    const std::optional<Cue>& cue() const { return cue_; }
    /// A message that goes just before it, or none.
    const Bytes& preface() const { return preface_; }
    /// Holds those that changed.
    const ChunkBox& box() const { return box_; }

    /// Only `changed` is set in these.
    const std::vector<Part>& changed() const { return changed_; }
    /// With the chunks that a client must have to make the change from `message`.
    const std::vector<Part>& reads() const;
    ChunkBox box_read() const;
    /// A command, or else deltas. Empty if those would be too long.
    const Bytes& message(bool with_cue) const;

private:
    Bytes deltas() const;
    /// Of a chunk that it does not change.
    bool was_edited(ChunkPos position) const;

    std::span<const Commit::Chunks> later_;
    const VolumeState& volume_;
    const ChunkChanges& record_;
    const VoxelEdit* edit_;
    std::optional<Cue> cue_;
    Bytes preface_;
    ChunkBox box_;
    std::vector<Part> changed_;
    mutable std::vector<Part> reads_;
    mutable std::optional<Bytes> plain_, cued_;
};

/// Whether the cue can go along with the edit's command.
bool goes_with(const Cue& cue, const VoxelEdit& edit, const VolumeState& volume);

}  // namespace karst::detail
