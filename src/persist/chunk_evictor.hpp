#pragma once

#include "persist/saver.hpp"
#include "save/memory_storage.hpp"
#include "stream/viewers.hpp"

namespace karst::detail {

/// Decides which edited chunks are in memory: those near a viewer, and of the others the last used.
class ChunkEvictor {
public:
    /// `packed` is the storage of a world that was given none. It takes from the budget.
    ChunkEvictor(VolumeSet& volumes, Saver& saver, std::int64_t budget, const MemoryStorage* packed)
        : volumes_(volumes), saver_(saver), budget_(budget), packed_(packed) {}

    /// Has the workers read what is near the viewers that have moved.
    void prefetch(const Viewers& viewers);
    /// Drops saved chunks until the rest are within the budget.
    void trim(const Viewers& viewers);
    /// Whether it takes a save to get there.
    bool is_pressed() const;
    /// The same, or soon will. A save that begins now can end before edits have to wait for it.
    bool wants_save() const;
    /// For edits that come faster than saves or updates. It may wait for a save, and drop chunks
    /// that were pinned.
    Result<> make_room(const Commit& commit, const Viewers& viewers);

private:
    struct Spare {
        VolumeId volume;
        EvictableChunk chunk;
    };

    /// What the packed chunks leave of the budget.
    std::int64_t room() const;
    /// Of chunks and indexes.
    std::int64_t bytes() const;
    std::int64_t index_bytes() const;
    std::int64_t unsaved_bytes() const;
    // These three spare what was used at the time `recent` or since.
    void evict(const Viewers& viewers, std::int64_t recent);
    /// Of the next share of all chunks, those that may go, the longest unused first.
    std::vector<Spare> sample(double share, const Viewers& viewers, std::int64_t recent) const;
    void evict_indexes(std::int64_t recent);

    VolumeSet& volumes_;
    Saver& saver_;
    std::int64_t budget_;
    const MemoryStorage* packed_;
    std::int64_t left_after_trim_ = 0, index_left_ = 0;
    std::int64_t edited_bytes_ = 0;  ///< Since `make_room` last looked.
    std::map<ViewerId, WorldPos> fetched_;
    VolumeId newest_;  ///< When those were.
    ViewerId turn_;
};

}  // namespace karst::detail
