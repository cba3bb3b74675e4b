#pragma once

#include <deque>
#include <functional>
#include <optional>

#include <karst/edit.hpp>

#include "rules/undo_step.hpp"

namespace karst::detail {

/// The latest steps of each author, in one list. For each voxel they are taken back strictly in
/// reverse order, so that an undo never keeps another from being exact.
class History {
public:
    struct Step {
        AuthorId author;
        UndoStep change;
        std::optional<double> held_at;  ///< On the world's clock, if a held brush made it.
        std::uint64_t serial = 0;       ///< As in Cause.
    };
    /// Carries out a change, or says why not and changes nothing.
    using Enact = std::function<Result<EditResult>(const UndoStep&, const Cause&)>;

    explicit History(int capacity) : capacity_(static_cast<std::size_t>(capacity)) {}

    /// A step for an act to fill.
    Step begin(AuthorId author) { return {.author = author, .serial = ++last_serial_}; }
    // Others may have edited since the step that these two give, so it is restated as if it had
    // come after them.
    /// The author's last step, if a held brush's next change may join it. Or else a new one.
    Result<Step> resume(AuthorId author, double now, const VolumeSet& volumes);
    /// The step that a consequence joins: its act's, or the author's last if others lie over that,
    /// or else a new one. None if the act cannot be undone.
    Result<std::optional<Step>> step_for(const Cause& cause, const VolumeSet& volumes);
    /// Makes it the latest, with the change. After an act its author can no longer redo.
    void add(Step step, UndoStep change, bool is_act = true);

    Result<EditResult> undo(std::optional<AuthorId> author, const Enact& enact);
    Result<EditResult> redo(std::optional<AuthorId> author, const Enact& enact);

    void forget(const std::function<bool(const Step&)>& which);

private:
    using Steps = std::deque<Step>;

    static Steps::iterator latest(Steps& steps, std::optional<AuthorId> author);
    /// Bounds the memory of a crowd, by forgetting the oldest steps.
    void trim(Steps& steps) const;
    bool is_covered(const Steps::iterator& step);
    /// None if later changes are in the way.
    Result<std::optional<Step>> restated(const Steps::iterator& step, const VolumeSet& volumes);

    std::size_t capacity_;  ///< For each author.
    std::uint64_t last_serial_ = 0;
    Steps done_, undone_;  ///< The latest is last.
};

}  // namespace karst::detail
