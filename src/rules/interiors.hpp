#pragma once

#include <functional>
#include <map>

#include <karst/digger.hpp>

#include "persist/volume_loader.hpp"

namespace karst::detail {

/// The types of interior, and the volumes that owners have of them.
class Interiors {
public:
    struct Home {
        std::string owner;
        const VolumeDef* type = nullptr;
        std::int64_t awaited_until = -1;  ///< By the pager's clock: someone is on the way in.

        std::string name() const { return type->name + ":" + owner; }
    };

    Interiors(VolumeSet& volumes, VolumeLoader& loader, Saver& saver)
        : volumes_(volumes), loader_(loader), saver_(saver) {}

    Result<> define(std::span<const VolumeDef> types);
    std::span<const VolumeDef> types() const { return types_; }
    /// Null unless the volume is someone's interior.
    const Home* find(VolumeId volume) const;

    /// Brings the interior that a player asks for into the world, if their rules allow it, and
    /// pins its cavity. Where the thread may not wait, each call takes that a step further.
    Result<VolumeId> open(const ToolRequest& request, const std::string& guest,
                          const DiggerDef& def);
    /// How far a body must move to stand in the cavity, clear of rock if there is such a place.
    Result<Vec3> way_in(VolumeId interior, const Capsule& body) const;
    bool may_edit(VolumeId volume, const std::string& player) const;
    void note_exit(VolumeId interior, const std::string& player);
    void unload_unless(const std::function<bool(VolumeId, const Home&)>& is_wanted);
    void follow(const VolumeState& volume, VolumeChange change);

private:
    /// The one that a player asks for, if their rules let them in.
    Result<Home> choose(const ToolRequest& request, const std::string& guest,
                        const DiggerDef& def) const;
    /// None unless the world has it.
    VolumeId loaded(const Home& home) const;
    Result<VolumeId> bring_in(const Home& home, bool may_be_new);
    void move_with_fragments(VolumeId interior, WorldPos place);
    Result<const VolumeDef*> find_type(const std::string& name) const;
    WorldPos free_place(Vec3 size, VolumeId own) const;

    VolumeSet& volumes_;
    VolumeLoader& loader_;
    Saver& saver_;
    std::vector<VolumeDef> types_;
    std::map<VolumeId, Home> homes_;
};

}  // namespace karst::detail
