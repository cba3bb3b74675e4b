#pragma once

#include <set>

#include "persist/batch.hpp"

namespace karst::detail {

/// What of one volume the storage has yet to get.
class Account {
public:
    /// `stored` is the head that the storage has. Assets are stored only if `is_durable`.
    Account(std::shared_ptr<VolumeState> volume, Head head, const std::optional<Head>& stored,
            bool is_durable);

    const VolumeState& volume() const { return *volume_; }
    Standing& standing() { return head_.standing; }
    /// Whether it has left the world, and is kept only until it is saved.
    bool is_leaving() const { return head_.standing.state != SavedVolume::State::loaded; }

    /// The other's shelf is erased in the commit that stores this one's head.
    void succeed(const Account& before) { obsolete_ = before.volume().chunks().shelf(); }
    void note_plant(const PlantId& id) { plants_.insert(id); }
    bool has_edits() const { return !volume_->chunks().is_saved() || !plants_.empty(); }
    bool has_changes() const;

    /// With up to so many chunks.
    Batch::Volume snapshot(std::size_t most);
    /// One of these two follows each snapshot.
    void saved(const Batch::Volume& snapshot, std::span<const IndexNote> notes);
    void failed(const Batch::Volume& snapshot);

private:
    std::shared_ptr<VolumeState> volume_;
    Head head_;
    bool is_new_, lacks_definition_, lacks_assets_;
    Bytes stored_standing_;  ///< Empty if that is not known.
    std::set<PlantId> plants_;
    std::optional<Shelf> obsolete_;
};

}  // namespace karst::detail
