#pragma once

#include <karst/edit.hpp>

#include "persist/edits_codec.hpp"
#include "rules/characters.hpp"
#include "rules/event_queue.hpp"
#include "rules/history.hpp"
#include "rules/plan.hpp"
#include "rules/recording.hpp"

namespace karst::detail {

/// The authority's one way from a request to changed voxels, with their collapse, history and
/// events. Each call reads all that it needs before it changes anything.
class Editor final : ChangeListener {
public:
    Editor(VolumeSet& volumes, EventQueue& events, Wreckage& wreckage, std::int64_t max_voxels,
           int history_steps)
        : ChangeListener(volumes),
          events_(events),
          wreckage_(wreckage),
          resolver_(volumes, max_voxels),
          history_(history_steps) {}

    Characters& characters() { return characters_; }
    History& history() { return history_; }

    /// An author's edit puts no rock into a character.
    Result<Plan> plan(const Edit& edit, const EditOptions& options);
    /// Finds what the plan cuts loose. A failed read shows in the pager's status.
    void plan_collapse(const Edit& edit, Plan& plan) const;
    /// It leaves out what falls.
    EditResult preview(const Plan& plan) const;
    /// The plan has its collapse.
    Result<EditResult> commit(const Edit& edit, const Plan& plan, bool as_step);

    /// Sees a change just before it is made, and may refuse it.
    using Permit = std::function<Result<>(const Change&)>;
    Result<EditResult> undo(std::optional<AuthorId> author, const Permit& permit);
    Result<EditResult> redo(std::optional<AuthorId> author, const Permit& permit);
    Result<EditResult> reset(VolumeId volume);
    /// Puts the edits in place of the volume's own.
    Result<EditResult> overwrite(VolumeId volume, const VolumeEdits& edits);

    /// Makes a change of the game's that has been worked out, as a step to undo.
    Result<EditResult> make_step(Change change);

    Result<> begin_record();
    /// Null if nothing changed.
    Result<std::shared_ptr<const Recording>> end_record();
    Result<EditResult> apply(const Recording& recording, Direction direction);

    /// Forgets a player who has left. Their steps stay, for anyone to undo.
    void remove(AuthorId author);

private:
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;
    void forget_steps(VolumeId volume);

    /// Lets that fall, and adds it to the change.
    void drop(const VolumeState& volume, const Plan::Collapse& collapse, const Edit& edit,
              Change& change);
    /// Makes a change again, or its inverse, unless something is in the way.
    Result<EditResult> replay(const Permit& permit, const Change& change, AuthorId author);
    /// Reads what `enact` needs, and fails if any read since the call began has.
    Result<> prepare(const Change& change) const;
    /// Takes out of a change what it did to fragments, which is never taken back.
    Change lasting_part(Change change) const;
    EditResult enact(const Change& change, AuthorId author);
    EditResult report(const Change& change, AuthorId author);

    EventQueue& events_;
    Wreckage& wreckage_;
    Resolver resolver_;
    History history_;
    Characters characters_;
    std::map<AuthorId, HeldBrush> brushes_;

    std::optional<Recording> recording_;
};

}  // namespace karst::detail
