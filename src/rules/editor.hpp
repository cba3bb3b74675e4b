#pragma once

#include <karst/edit.hpp>

#include "persist/edits_codec.hpp"
#include "rules/characters.hpp"
#include "rules/edit_record_data.hpp"
#include "rules/event_queue.hpp"
#include "rules/history.hpp"
#include "rules/planned_edit.hpp"

namespace karst::detail {

/// The authority's one way from a request to changed voxels, with their collapse, history and
/// events. Each call reads all that it needs before it changes anything.
class Editor final : ChangeListener {
public:
    Editor(VolumeSet& volumes, EventQueue& events, FragmentSet& fragments, std::int64_t max_voxels,
           int history_steps)
        : ChangeListener(volumes),
          events_(events),
          fragments_(fragments),
          resolver_(volumes, max_voxels),
          history_(history_steps) {}

    Characters& characters() { return characters_; }
    History& history() { return history_; }

    /// An author's edit puts no rock into a character.
    Result<PlannedEdit> plan(const Edit& edit, const EditOptions& options);
    /// Finds what the plan cuts loose. A failed read shows in the pager's status.
    void plan_collapse(const Edit& edit, PlannedEdit& plan) const;
    /// It leaves out what falls.
    EditResult preview(const PlannedEdit& plan) const;
    /// The plan has its collapse.
    Result<EditResult> commit(const Edit& edit, const PlannedEdit& plan, bool as_step);

    /// Sees a change just before it is made, and may refuse it.
    using Permit = std::function<Result<>(const UndoStep&)>;
    Result<EditResult> undo(std::optional<AuthorId> author, const Permit& permit);
    Result<EditResult> redo(std::optional<AuthorId> author, const Permit& permit);
    Result<EditResult> reset(VolumeId volume);
    /// Puts the edits in place of the volume's own.
    Result<EditResult> overwrite(VolumeId volume, const VolumeEdits& edits);

    /// Makes a change of the game's that has been worked out, as a step to undo.
    Result<EditResult> make_step(UndoStep change);

    Result<> begin_record();
    /// Null if nothing changed.
    Result<std::shared_ptr<const EditRecordData>> end_record();
    Result<EditResult> apply(const EditRecordData& recording, Direction direction);

    /// Forgets a player who has left. Their steps stay, for anyone to undo.
    void remove(AuthorId author);

private:
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;
    void forget_steps(VolumeId volume);

    /// Lets that fall, and adds it to the change.
    void drop(const VolumeState& volume, const PlannedEdit::Collapse& collapse, const Edit& edit,
              UndoStep& change);
    /// Makes a change again, or its inverse, unless something is in the way.
    Result<EditResult> replay(const Permit& permit, const UndoStep& change, AuthorId author);
    /// Reads what `enact` needs, and fails if any read since the call began has.
    Result<> prepare(const UndoStep& change) const;
    /// Takes out of a change what it did to fragments, which is never taken back.
    UndoStep lasting_part(UndoStep change) const;
    EditResult enact(const UndoStep& change, AuthorId author);
    EditResult report(const UndoStep& change, AuthorId author);

    EventQueue& events_;
    FragmentSet& fragments_;
    Resolver resolver_;
    History history_;
    Characters characters_;
    std::map<AuthorId, HeldBrush> brushes_;

    std::optional<EditRecordData> recording_;
};

}  // namespace karst::detail
