#pragma once

#include "game/save_place.hpp"

namespace karst::cli {

/// What a copy does about parts of its source that cannot be read.
enum class OnDamage { fail, skip };

/// Copies a snapshot of `from` to where there is no save yet. A file appears whole or not at all.
/// Gives a line for each part that was skipped.
Result<std::vector<std::string>> copy_to_new(const game::SavePlace& from, const game::SavePlace& to,
                                             OnDamage on_damage);

/// Puts a copy of `backup` in the place of a damaged file, and gives the name that this has now.
Result<std::filesystem::path> replace_damaged(const game::SavePlace& backup,
                                              const std::filesystem::path& file);

}  // namespace karst::cli
