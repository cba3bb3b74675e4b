#pragma once

#include <karst/digger.hpp>

#include "rules/planned_edit.hpp"
#include "rules/undo_step.hpp"
#include "volume/protected_regions.hpp"

// Whether a player's definition allows an edit.
namespace karst::detail {

/// The switches and the lists of materials, which need no look at the ground.
Result<> check_switches(const Edit& edit, const DiggerDef& def);

/// Takes out of the plan the objects that the player may not carve, and the volumes in which a
/// build may not stand. It checks the materials of an edit that names none.
Result<> trim_plan(const Edit& edit, const DiggerDef& def, const VolumeSet& volumes,
                   PlannedEdit& plan);

/// Where one player may change the world: by the protected regions, and by the game's own rules.
class PlaceRules {
public:
    PlaceRules(AuthorId author, const DiggerDef& def, const VolumeSet& volumes,
               const ProtectedRegions& regions)
        : author_(author), def_(def), volumes_(volumes), regions_(regions) {}

    bool allow_everywhere() const { return !def_.can_dig && !def_.can_build && regions_.empty(); }

    /// The plan has its collapse.
    Result<> check_edit(const Edit& edit, const PlannedEdit& plan) const;
    /// Of Editor::plan_slide.
    Result<> check_slide(const PlannedEdit& plan) const;
    /// Of an undo or a redo.
    Result<> check_step(const UndoStep& change) const;
    /// Of an object that would become a body.
    Result<> check_unsettling(const VolumeState& object) const {
        return check_volume(object, {}, {.dig = true});
    }
    Result<> check_place(Tool tool, const Sphere& place) const;
    /// The bodies in the blast that the player may not move.
    Result<std::vector<VolumeId>> spared_by(const Explosion& explosion) const;

private:
    struct Asks {
        bool dig = false, build = false;
    };

    /// What falls, and the objects that lose their rest.
    Result<> check_collapse(const PlannedEdit& plan) const;
    /// `box` holds what changes. A volume that can move counts whole, as any change may move it.
    Result<> check_volume(const VolumeState& volume, VoxelBox box, Asks asks) const;
    Result<> ask_game(const Attempt& attempt, Asks asks) const;

    AuthorId author_;
    const DiggerDef& def_;
    const VolumeSet& volumes_;
    const ProtectedRegions& regions_;
};

}  // namespace karst::detail
