#pragma once

#include <karst/world.hpp>

#include "ground/fragment_base.hpp"
#include "persist/volume_reader.hpp"

namespace karst::detail {

/// Brings volumes into a world and takes them out: at the start, and then in play. It gives them
/// their ids. With workers, only `redefine` and a `load` that was not prepared wait for the
/// storage.
class VolumeLoader {
public:
    VolumeLoader(VolumeSet& volumes, Saver& saver, const SaveOptions& options);

    /// The ids are in ascending order, one for each of the layout's volumes. It writes nothing but
    /// what the journal has, unless the layout has changed and the options say so.
    Result<> open(std::span<const VolumeDef> layout, std::span<const VolumeId> ids);
    void update() { reader_.update(); }

    /// A client's volume has the id that it has on the server.
    Result<VolumeId> add(const VolumeDef& def, VolumeId id = {}) {
        return traits_of(def).has_parent ? add_fragment(def, {}, id)
                                         : add(def, id, origin_in_play(def.name));
    }
    /// With no `rock`, the definition has the voxels. Only one that lasts is named here, and saved.
    Result<VolumeId> add_fragment(VolumeDef def, const std::shared_ptr<const FragmentBase>& rock,
                                  VolumeId id = {});
    /// No world starts with this one, and it is saved only once it has been changed.
    Result<VolumeId> add_interior(const VolumeDef& def);

    Result<Loading> prepare(const std::string& name);
    Result<VolumeId> load(const std::string& name);
    Result<VolumeId> redefine(VolumeId volume, const VolumeDef& def);
    Result<> dismiss(VolumeId volume, SavedVolume::State state);

private:
    using Origin = SavedVolumeState::Origin;

    Origin origin_in_play(const std::string& name) const {
        return matcher_.has(name) ? Origin::replacement : Origin::added;
    }
    VolumeId next_id() const { return {last_.value + 1}; }
    /// One that no volume of any name has had, found with no call of the storage.
    std::uint32_t new_slot();
    /// Whether it can tell, with no call of the storage, that the save has no such volume.
    bool is_known_absent(const std::string& name) const;
    void forget_name(const std::string& name);
    Result<> check_room(const std::string& name) const;
    /// Waits for the storage to say so.
    Result<> check_name_free(const std::string& name);

    Result<VolumeId> add(const VolumeDef& def, VolumeId id, Origin origin);
    Result<VolumeId> add_new(const CheckedVolumeDef& checked_def, VolumeId id, Origin origin,
                             bool is_unchecked);
    void admit(const Candidate& candidate, bool is_unchecked);
    void admit(const SharedVolume& volume, StoredLayout definition, Origin origin,
               const UnsavedChanges::Start& start);

    VolumeSet& volumes_;
    Saver& saver_;
    ChangeTracker& tracker_;
    std::string shard_;
    int max_interiors_;
    LayoutMatcher matcher_;
    VolumeReader reader_;
    /// The volumes but fragments that the save has or is about to get, as far as this world knows;
    /// and the interiors among them.
    std::set<std::string> names_, interiors_;
    VolumeId last_, last_debris_ = VolumeSet::first_debris;
    std::int64_t slots_given_ = 0;
};

}  // namespace karst::detail
