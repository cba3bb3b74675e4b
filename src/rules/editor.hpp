#pragma once

#include <karst/edit.hpp>

#include "persist/edits_codec.hpp"
#include "rules/characters.hpp"
#include "rules/event_queue.hpp"
#include "rules/history.hpp"
#include "rules/recording.hpp"
#include "rules/resolve.hpp"

namespace karst::detail {

/// An edit that has been worked out, and has changed nothing yet.
struct Plan {
    AuthorId author;
    std::vector<ResolvedEdit> edits;
    std::vector<Record> records;  ///< Of each.
    HeldBrush brush;              ///< The author's, after this edit.

    void drop(std::size_t index) {
        edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(index));
        records.erase(records.begin() + static_cast<std::ptrdiff_t>(index));
    }
};

/// The authority's one way from a request to changed voxels, with their collapse, history and
/// events.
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
    EditResult preview(const Plan& plan) const;
    EditResult commit(const Edit& edit, const Plan& plan, bool as_step);

    Result<EditResult> undo(std::optional<AuthorId> author);
    Result<EditResult> redo(std::optional<AuthorId> author);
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

    /// Lets fall what the record has cut loose, and adds that to the change.
    void collapse(const VolumeState& volume, const Record& record, const Edit& edit,
                  AuthorId author, Change& change);
    /// Makes a change again, or its inverse, unless something is in the way.
    Result<EditResult> replay(const Change& change, AuthorId author);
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
