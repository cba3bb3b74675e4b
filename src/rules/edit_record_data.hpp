#pragma once

#include <karst/edit.hpp>
#include <map>
#include <string>

#include "rules/undo_step.hpp"

namespace karst::detail {

/// What an EditRecord holds. It knows its volumes by name and ground, so that it outlasts them.
class EditRecordData {
public:
    using Plants = std::map<PlantId, Listing>;

    /// It begins.
    explicit EditRecordData(const VolumeSet& volumes);

    void append(const UndoStep& change) { change_.append(change); }
    /// It forgets what it has of volumes that have gone.
    void end(const VolumeSet& volumes);
    bool empty() const { return change_.empty() && plants_after_.empty(); }

    struct Replay {
        UndoStep change;
        Plants plants;
    };
    /// For these volumes' ids. incompatible if one that it needs is missing or other than it was.
    Result<Replay> replay(const VolumeSet& volumes, Direction direction) const;

private:
    struct Subject {
        std::string name;
        std::uint64_t ground = 0;
    };

    UndoStep change_;
    Plants plants_before_, plants_after_;  ///< Once it has ended, only those that differ.
    std::map<VolumeId, Subject> subjects_;
};

}  // namespace karst::detail
