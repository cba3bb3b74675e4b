#pragma once

#include "save/catalogue.hpp"
#include "save/leases.hpp"

// Nothing in a save is overwritten by a change of layout or a restore: its head moves to a numbered
// group, and its edits stay in their slot.
namespace karst::detail {

/// No volume has this name. Its lease keeps two worlds from changing the groups at once.
inline const std::string numbering_lease;

/// Why a group was set aside, and what it holds.
struct SetAsideNote {
    std::string reason;
    bool is_whole = false;  ///< All volumes and the game's data, and so nothing else belongs to it.
};

/// What the keys of a group begin with. By itself it is the key of the note.
std::string aside_key(int number);
/// By number.
Result<std::map<int, SetAsideNote>> read_aside_notes(Storage& storage);

/// In one commit: sets the keys aside, or if the note says so all heads and data, and then does the
/// writes. It takes the leases that this needs. Gives the group's number, or 0 if nothing was
/// there.
Result<int> set_aside(Leases& leases, const SetAsideNote& note, std::vector<std::string> keys,
                      std::vector<Storage::Write> writes);

}  // namespace karst::detail
