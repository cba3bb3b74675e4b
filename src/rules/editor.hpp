#pragma once

#include <karst/edit.hpp>
#include <karst/jobs.hpp>
#include <karst/voxels.hpp>

#include "persist/edits_codec.hpp"
#include "rules/characters.hpp"
#include "rules/edit_record_data.hpp"
#include "rules/event_queue.hpp"
#include "rules/history.hpp"
#include "rules/planned_edit.hpp"

namespace karst::detail {

class ErosionJob;

/// The authority's one way from a request to a commit, with its collapse and its history. It knows
/// nothing of players' rules.
class Editor {
public:
    using Plants = std::vector<std::pair<PlantId, Listing>>;

    Editor(const VolumeSet& volumes, Committer commit, const EventQueue& events,
           FragmentSet& fragments, JobSystem* workers, std::int64_t max_voxels, int history_steps)
        : volumes_(volumes),
          commit_(std::move(commit)),
          events_(events),
          fragments_(fragments),
          workers_(workers),
          resolver_(volumes, max_voxels),
          history_(history_steps) {}

    Characters& characters() { return characters_; }
    History& history() { return history_; }
    /// From now on loose ground that is cut off falls as rock does, since nothing makes it slide.
    void turn_slides_off() { has_slides_ = false; }

    /// Plans an edit, finds its collapse and commits it.
    Result<EditResult> edit(const Edit& edit, VolumeId only, bool as_step = true);
    Result<EditResult> preview(const Edit& edit, VolumeId only);
    /// An edit that gives its voxels in place of shapes. It is in editor_voxels.cpp.
    Result<EditResult> write(VolumeId volume, const VoxelData& voxels);
    /// Runs the job to its end first. It and `plan_erosion` are in editor_erosion.cpp.
    Result<EditResult> erode(ErosionJob& job);

    // The same a step at a time, for rules that look at the plan.
    /// An author's edit puts no rock into a character.
    Result<PlannedEdit> plan(const Edit& edit, const EditOptions& options,
                             Scope scope = Scope::volume);
    Result<PlannedEdit> plan_erosion(ErosionJob& job, AuthorId author);
    // These four are in editor_collapse.cpp.
    /// Finds what the plan cuts loose.
    Result<> plan_collapse(const Edit& edit, PlannedEdit& plan) const;
    /// The removal of the rock in the solids, whatever its hardness, with its collapse.
    Result<PlannedEdit> plan_crack(VolumeId volume, std::vector<Solid> solids,
                                   const Cause& cause) const;
    /// The fall of what rock is left of those voxels.
    Result<PlannedEdit> plan_fall(VolumeId volume, const VoxelSet& voxels,
                                  const Cause& cause) const;
    /// A step of loose ground that has been worked out, with its collapse.
    Result<PlannedEdit> plan_slide(VolumeId volume, ChunkChanges changes, const Cause& cause) const;
    /// It leaves out what falls.
    Result<EditResult> preview(const PlannedEdit& plan) const;
    /// The plan has its collapse. A crack joins the step of its cause.
    Result<EditResult> commit(const Edit& edit, PlannedEdit plan, bool as_step);

    /// Sees a change just before it is made, and may refuse it.
    using Permit = std::function<Result<>(const UndoStep&)>;
    Result<EditResult> undo(std::optional<AuthorId> author, const Permit& permit);
    Result<EditResult> redo(std::optional<AuthorId> author, const Permit& permit);
    Result<EditResult> reset(VolumeId volume);
    /// Puts the edits in place of the volume's own.
    Result<EditResult> overwrite(VolumeId volume, const VolumeEdits& edits);

    /// Makes a change of the game's that has been worked out, as a step to undo.
    Result<EditResult> make_step(UndoStep change, Plants plants = {});

    Result<> begin_record();
    /// Null if nothing changed.
    Result<std::shared_ptr<const EditRecordData>> end_record();
    Result<EditResult> apply(const EditRecordData& recording, Direction direction);

    /// Forgets a player who has left. Their steps stay, for anyone to undo.
    void remove(AuthorId author);
    void forget_steps(VolumeId volume);

private:
    /// Adds the fall of islands that are in `field`, which stands in for the volume's own voxels.
    Result<> add_collapse(const VolumeState& volume, const PagedField& field,
                          std::span<const VoxelSet> islands, const std::optional<Blast>& blast,
                          PlannedEdit& plan) const;
    /// The change as it applies now, unless something is in the way.
    Result<UndoStep> restate(const Permit& permit, const UndoStep& change) const;
    Result<EditResult> replay(const Permit& permit, const UndoStep& change, const Cause& cause);
    /// The step that an edit goes into, if any.
    Result<std::optional<History::Step>> step_for(const Edit& edit, const PlannedEdit& plan,
                                                  bool as_step);
    Commit commit_of(const UndoStep& change, Plants plants = {}) const;
    /// Adds the objects that rest on what the change takes.
    Result<> unsettle(Commit& commit, const UndoStep& change) const;
    /// Makes the commit, which does what the change says, and adds that to any record.
    Result<EditResult> enact(Commit& commit, const UndoStep& change, const Cause& cause);
    /// Takes out of a change what it did to fragments, which is never taken back.
    UndoStep lasting_part(UndoStep change) const;

    const VolumeSet& volumes_;
    Committer commit_;
    const EventQueue& events_;
    FragmentSet& fragments_;
    JobSystem* workers_;
    Resolver resolver_;
    History history_;
    Characters characters_;
    std::map<AuthorId, HeldBrush> brushes_;
    bool has_slides_ = true;

    std::optional<EditRecordData> recording_;
};

}  // namespace karst::detail
