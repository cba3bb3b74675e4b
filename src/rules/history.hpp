#pragma once

#include <deque>
#include <functional>
#include <optional>

#include <karst/edit.hpp>

#include "rules/undo_step.hpp"

namespace karst::detail {

/// A world's one list of steps. For each voxel they are taken back strictly in reverse order, so
/// that an undo never keeps another from being exact.
class History {
public:
    struct Step {
        AuthorId author;
        UndoStep change;
        std::optional<double> held_at;  ///< On the world's clock, if a held brush made it.
    };
    /// Carries out a change, or says why not and changes nothing.
    using Enact = std::function<Result<EditResult>(const UndoStep&, AuthorId)>;

    explicit History(int capacity) : capacity_(static_cast<std::size_t>(capacity)) {}

    /// The author's last step, if a held brush's next change may join it. Others may have edited
    /// since, so it is restated as if it had come after them.
    Result<std::optional<UndoStep>> resumable(AuthorId author, double now,
                                              const VolumeSet& volumes);
    /// Makes that the latest step.
    void resume(AuthorId author, double now, UndoStep restated);
    /// The author can no longer redo.
    void add(Step step, bool joins_last);

    Result<EditResult> undo(std::optional<AuthorId> author, const Enact& enact);
    Result<EditResult> redo(std::optional<AuthorId> author, const Enact& enact);

    void forget(const std::function<bool(const Step&)>& which);

private:
    using Steps = std::deque<Step>;

    static Steps::iterator latest(Steps& steps, std::optional<AuthorId> author);
    bool is_covered(const Steps::iterator& step);

    std::size_t capacity_;
    Steps done_, undone_;  ///< The latest is last.
};

}  // namespace karst::detail
