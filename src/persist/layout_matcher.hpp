#pragma once

#include "persist/saver.hpp"
#include "persist/stored_volume.hpp"

namespace karst::detail {

/// A volume that is to join a world, and whose lease is held.
struct Candidate {
    std::string name;
    std::optional<StoredVolume> stored;
    VolumeId id;
    bool is_asked_for = false;  ///< By name, in play.

    // What matching makes of it.
    SavedVolumeState::Origin origin = SavedVolumeState::Origin::layout;
    SharedVolume volume;                ///< Null if it was removed, or does not fit.
    std::optional<std::string> misfit;  ///< How the save differs from the layout.
    StoredLayout definition;            ///< Of the volume before its standing changed it.
};

/// Makes volumes out of a layout and a save. Where the two differ it refuses, migrates or sets the
/// save aside, as the options say.
class LayoutMatcher {
public:
    LayoutMatcher(VolumeSet& volumes, Saver& saver, SaveOptions options)
        : volumes_(volumes), saver_(saver), options_(std::move(options)) {}

    Result<> define(std::span<const VolumeDef> layout);
    bool has(const std::string& name) const { return layout_.contains(name); }
    /// For a volume that leaves for a storage that takes no assets.
    void remember(const Assets& assets) { assets_at_hand_.insert(assets.begin(), assets.end()); }
    StoredLayout definition_of(const CheckedVolumeDef& checked_def) const;

    /// All that `match` needs of the save. A worker may call it, if the storage is durable.
    Result<Candidate> read(const std::string& name) const;
    /// `is_all` says that they are all of the world. It calls the storage only for a volume of the
    /// layout that was never saved, or that has changed.
    Result<> match(std::vector<Candidate>& candidates, bool is_all);

private:
    Storage& storage() const { return volumes_.pager().storage(); }
    bool is_of_layout(const std::string& name, const VolumeHeader* head) const;
    /// Whether release 1 has saved it, from a file that gives other ground now.
    bool keeps_its_ground(const std::string& name, const VolumeHeader& head) const;
    Result<CheckedVolumeDef> with_saved_ground(const std::string& name,
                                               const StoredVolume& stored) const;
    void report_kept_ground(const Candidate& candidate) const;
    Result<> examine(Candidate& candidate) const;
    Result<CheckedVolumeDef> checked_def_of(const StoredVolume& stored) const;
    Result<> check_room_aside() const;
    Result<> add_migration(const Candidate& candidate, std::vector<Storage::Write>& writes);
    Result<> reconcile(const std::vector<Candidate>& candidates, bool is_all);

    VolumeSet& volumes_;
    Saver& saver_;
    SaveOptions options_;
    std::map<std::string, CheckedVolumeDef> layout_;
    /// Those of unloaded volumes, where the storage is not durable; and skins, which fragments
    /// share.
    Assets assets_at_hand_;
};

}  // namespace karst::detail
