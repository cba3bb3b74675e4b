#pragma once

#include "editor/scene_item.hpp"

namespace karst::editor {

/// For a scene's `tiling.tiles`: one to a line, so that version control merges them.
Literal tile_list(std::span<const Tile> tiles);

/// One step. It cuts a terrain of one piece into tiles, and keeps its ground: where they do not fit
/// its size, they are trimmed. An endless one keeps 15 by 15 tiles around its middle.
Result<> cut_into_tiles(Level& level, const SceneItem& terrain);

/// Whether the terrain is trimmed, and the square lies past its size.
bool is_past_trim(const SceneItem& terrain, const Tile& square);
/// One step. It lets the ground of a trimmed terrain fill its outer tiles, and adds any `square` as
/// a tile.
Result<> grow_past_trim(Level& level, const SceneItem& terrain, std::optional<Tile> square = {});

}  // namespace karst::editor
