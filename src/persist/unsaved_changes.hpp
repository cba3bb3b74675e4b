#pragma once

#include "persist/save_batch.hpp"

namespace karst::detail {

/// What of one volume the storage has yet to get.
class UnsavedChanges {
public:
    /// What the storage has of a volume that joins a world.
    struct Start {
        std::optional<VolumeHeader> stored;
        bool is_new = true;         ///< As in SaveBatch::Volume.
        bool is_unchecked = false;  ///< Likewise.
    };

    /// Assets are stored only if `is_durable`.
    UnsavedChanges(std::shared_ptr<VolumeState> volume, VolumeHeader head, const Start& start,
                   bool is_durable);

    const VolumeState& volume() const { return *volume_; }
    const SavedVolumeState& standing() const { return standing_; }
    /// Whether it has left the world, and is kept only until it is saved.
    bool is_leaving() const { return standing_.state != SavedVolume::State::loaded; }
    /// Whether it is an interior that is still as its type makes it. Such a one is never saved.
    bool is_untouched() const { return is_untouched_; }
    bool has_changes() const;

    /// It takes the name of one that is removed in the same commit, or in an earlier one.
    void succeed(const UnsavedChanges& before);
    /// For one that was unloaded and is not yet saved. Gives it as it is to join the world again.
    const std::shared_ptr<VolumeState>& bring_back(VolumeId id);
    /// The same with another definition, in which its chunks and plants mean what they do now.
    const std::shared_ptr<VolumeState>& redefine(VolumeId id, const CheckedVolumeDef& checked_def,
                                                 StoredLayout definition, bool is_durable);
    SavedVolumeState& change_standing() { return standing_; }
    void note_edit() { is_untouched_ = false; }
    void note_plant(const PlantId& id);

    /// With up to so many chunks.
    SaveBatch::Volume snapshot(std::uint64_t run, std::size_t most) const;
    /// For the latest snapshot that went to the storage. Gives whether that was the last one of a
    /// volume that has left.
    bool saved(const SaveBatch::Volume& snapshot, std::span<const IndexNote> notes);
    void failed(const SaveBatch::Volume& snapshot);

private:
    const std::shared_ptr<VolumeState>& replace_volume(std::shared_ptr<VolumeState> volume);

    std::shared_ptr<VolumeState> volume_;
    std::shared_ptr<const StoredLayout> definition_;
    SavedVolumeState standing_;
    std::optional<SavedVolumeState> found_;
    Bytes stored_standing_;  ///< Empty if that is not known.
    bool is_new_, is_unchecked_, is_untouched_, lacks_definition_, lacks_assets_;
    std::map<PlantId, std::uint64_t> plants_;  ///< With the revision of each one's last change.
    std::uint64_t plant_revision_ = 0;
};

}  // namespace karst::detail
