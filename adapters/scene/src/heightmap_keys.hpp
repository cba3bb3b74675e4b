#pragma once

#include <karst/import.hpp>

#include "scene/table.hpp"

namespace karst::scene {

/// The keys `raw`, `crop` and `encoding`.
HeightmapOptions read_heightmap_options(Table& table);

/// Null after a fault, which is reported on the line of `key`.
std::shared_ptr<const HeightmapFile> load_heightmap(Table& table, std::string_view key,
                                                    std::span<const std::filesystem::path> files,
                                                    const HeightmapOptions& options);

/// Sizes a terrain to its elevation file, with sea level at its centre unless it has an offset.
void take_true_scale(VolumeDef& volume, const HeightmapFile& map);

}  // namespace karst::scene
