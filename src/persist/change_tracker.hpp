#pragma once

#include "persist/batch_writer.hpp"
#include "persist/unsaved_changes.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Follows the volumes that are saved, from their joining a world to the save of their leaving.
class ChangeTracker {
public:
    /// What a change asks of the saver.
    enum class Change {
        edit,     ///< The game may pay for it.
        other,    ///< A save, in its time.
        leaving,  ///< A save soon, since a lease waits for it.
    };

    ChangeTracker(VolumeSet& volumes, Leases& leases, bool is_durable,
                  std::function<void(Change)> on_change)
        : volumes_(volumes),
          leases_(leases),
          is_durable_(is_durable),
          on_change_(std::move(on_change)) {}

    /// Adds a volume to the world. Any other of its name has been removed.
    void admit(std::shared_ptr<VolumeState> volume, VolumeHeader head,
               const UnsavedChanges::Start& start);
    /// Takes any volume out of the world. One that is unloaded takes its fragments along.
    void dismiss(VolumeId volume, SavedVolume::State state);
    /// Adds one that is still unloading, and its fragments, under the ids from `first` on. Gives
    /// the last of those.
    VolumeId bring_back(const std::string& name, VolumeId first);
    /// Replaces a volume by one of the same ground under another id. See UnsavedChanges.
    void redefine(VolumeId volume, VolumeId id, const CheckedVolumeDef& checked_def,
                  StoredLayout definition, SavedVolumeState::Origin origin);

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);

    /// The latest of that name, which may be leaving; or null.
    const UnsavedChanges* find(const std::string& name) const;
    /// Whether the world has a saved volume of that name.
    bool has(const std::string& name) const;
    /// Whether it is unloaded and not yet saved.
    bool is_unloading(const std::string& name) const;
    bool has_changes() const;
    bool any_leaving() const;
    /// That a save would take.
    std::size_t unsaved_chunks() const;

    /// Adds the volumes that have changed, and the leases of all.
    void snapshot(SaveBatch& batch, std::size_t most_chunks) const;
    void settle(const SaveBatch& batch, const SaveOutcome& receipt);
    /// Takes all that a lost lease covers out of the world, and adds what was unsaved to `lost`.
    void give_up(const std::string& lease, SaveBatch& lost);

private:
    struct Entry {
        Entry(UnsavedChanges of, Leases& leases)
            : changes(std::move(of)),
              lease(leases, changes.standing().lease(changes.volume().def().name)) {}

        UnsavedChanges changes;
        Leases::Want lease;
    };

    /// Null for a fragment that is not saved.
    UnsavedChanges* changes_of(const VolumeState& volume);
    void erase(std::uint32_t serial);

    VolumeSet& volumes_;
    Leases& leases_;
    bool is_durable_;
    std::function<void(Change)> on_change_;
    std::map<std::uint32_t, Entry> entries_;       ///< By serial, so in the order of their coming.
    std::map<std::string, std::uint32_t> latest_;  ///< The serial of each name.
    std::uint32_t last_serial_ = 0;
};

}  // namespace karst::detail
