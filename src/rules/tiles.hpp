#pragma once

#include "rules/undo_step.hpp"

// Works out what a game does to the tiles of a terrain, and changes nothing.

namespace karst::detail {

/// The new tile has the id after the volume's last.
Result<UndoStep> plan_new_tile(const VolumeState& volume, std::int32_t x, std::int32_t z);
Result<UndoStep> plan_tile_removal(const VolumeState& volume, TileId id);
/// `tile` has the id, and the place that it is to go to.
Result<UndoStep> plan_tile_move(const VolumeState& volume, const Tile& tile);
Result<UndoStep> plan_generated_tile(const VolumeState& volume, TileId id,
                                     std::string_view generator, std::string_view settings,
                                     const SharedDefs& shared_defs);

Result<SharedTiles> require_tiles(const VolumeState& volume);

}  // namespace karst::detail
