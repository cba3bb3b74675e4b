#pragma once

#include <map>

#include "volume/saved_state.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// The act that last cut each body loose, unsettled it or threw it. What the body breaks belongs to
/// that act. A restart keeps its author.
class BodyCauses {
public:
    struct Hooks {
        /// Whether a callback of the game's rules an author, which the next run could not ask.
        std::function<bool(AuthorId)> has_rule;
        /// Takes note of an author of the last run who had none.
        std::function<void(AuthorId)> assume_no_rule;
        StateWriter write;
    };

    explicit BodyCauses(Hooks hooks) : hooks_(std::move(hooks)) {}

    Result<> load(const SavedState& saved, const VolumeSet& volumes);
    /// Does nothing unless an author has changed.
    void save();

    Cause of(VolumeId body) const;
    void set(const VolumeState& body, const Cause& cause);
    void forget(VolumeId body);

private:
    struct Entry {
        std::string name;
        Cause cause;
    };

    Hooks hooks_;
    std::map<VolumeId, Entry> causes_;
    bool is_unsaved_ = false;
};

}  // namespace karst::detail
