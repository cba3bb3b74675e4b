#pragma once

#include "cli/options.hpp"
#include "console/fields.hpp"
#include "game/save_place.hpp"

// The verbs of `karst save` that look at a save's journals too.
namespace karst::cli {

Result<console::Fields> list_kept_changes(const game::SavePlace& place, const Options& options);
Result<console::Fields> import_kept_changes(const game::SavePlace& place, const Options& options);
Result<console::Fields> prune(const game::SavePlace& place, const Options& options);

/// Logs each journal on this machine that has changes which the save lacks.
void mention_pending_journals(const game::SavePlace& place);

}  // namespace karst::cli
