#pragma once

#include "ground/remnant_base.hpp"
#include "persist/saver.hpp"
#include "persist/stored_volume.hpp"

namespace karst::detail {

/// Decides which volumes a world has: from its layout and its save at the start, and then in play.
class VolumeLoader {
public:
    VolumeLoader(VolumeSet& volumes, Saver& saver, const SaveOptions& options)
        : volumes_(volumes), saver_(saver), options_(options) {}

    /// The ids are in ascending order, one for each of the layout's volumes. It writes nothing,
    /// unless the layout has changed and the options say so.
    Result<> open(std::span<const VolumeDef> layout, std::span<const VolumeId> ids);

    /// A client's volume has the id that it has on the server.
    Result<VolumeId> add(const VolumeDef& def, VolumeId id = {}) {
        return remnant_of(def) != nullptr ? add_fragment(def, {}, id)
                                          : add(def, id, origin_in_play(def.name));
    }
    /// With no `rock`, the definition has the voxels. Only one that lasts is named here, and saved.
    Result<VolumeId> add_fragment(VolumeDef def, const std::shared_ptr<const RemnantBase>& rock,
                                  VolumeId id = {});
    /// No world starts with this one, whatever state it was saved in.
    Result<VolumeId> add_on_demand(const VolumeDef& def) {
        return add(def, {}, Standing::Origin::on_demand);
    }
    Result<VolumeId> load(const std::string& name);
    Result<VolumeId> redefine(VolumeId volume, const VolumeDef& def);
    Result<> dismiss(VolumeId volume, SavedVolume::State state);

private:
    /// A volume that is to be brought in, and whose lease is held.
    struct Candidate {
        std::string name;
        VolumeId id;
        bool is_asked_for = false;  ///< By name, in play.

        std::optional<Head> stored;
        Standing::Origin origin = Standing::Origin::layout;
        SharedVolume volume;                ///< Null if it was removed, or does not fit.
        std::optional<std::string> misfit;  ///< How the save differs from the layout.
        StoredLayout::Volume definition;    ///< Of the volume before its standing changed it.
    };

    using Standings = std::map<std::string, Standing>;

    bool is_own(const Standing& standing) const {
        return options_.shard.empty() || standing.shard == options_.shard;
    }
    Storage& storage() const { return volumes_.pager().storage(); }
    Standing::Origin origin_in_play(const std::string& name) const {
        return layout_.contains(name) ? Standing::Origin::replacement : Standing::Origin::added;
    }
    Result<> read_layout(std::span<const VolumeDef> layout);
    /// Those of this world that are not the layout's, in their order.
    std::vector<std::string> others_in(const Standings& standings) const;
    Result<> check_whole(const Standings& standings) const;
    /// False if another shard has it.
    Result<bool> claim(const std::string& name);
    void leave_out(const std::string& name, const Standing& standing) const;
    void report_left_behind(const Standings& standings) const;
    /// Checks that the world has room for the name, and takes its lease.
    Result<> make_way(const std::string& name);
    Result<VolumeId> add(const VolumeDef& def, VolumeId id, Standing::Origin origin);
    Result<VolumeId> add_leased(Blueprint blueprint, VolumeId id, Standing::Origin origin);

    Result<> bring_in(std::vector<Candidate>& candidates, bool is_all);
    Result<> examine(Candidate& candidate) const;
    Result<Blueprint> blueprint_of(const Head& head) const;
    Result<std::uint32_t> migrate_stored(const Head& head, const Blueprint& blueprint);
    Result<> reconcile(const std::vector<Candidate>& candidates, bool is_all);
    void admit(const Candidate& candidate);

    VolumeSet& volumes_;
    Saver& saver_;
    SaveOptions options_;
    std::map<std::string, Blueprint> layout_;
    /// Those of unloaded volumes, where the storage is not durable; and skins, which fragments
    /// share.
    Assets assets_at_hand_;
    VolumeId last_, last_debris_ = VolumeSet::first_debris;
};

}  // namespace karst::detail
