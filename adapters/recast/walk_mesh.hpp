#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <map>
#include <optional>

#include "tile_builder.hpp"

namespace karst::recast {

/// The finished tiles, and the queries on them.
class WalkMesh {
public:
    explicit WalkMesh(const Grid& grid);

    const Grid& grid() const { return grid_; }
    /// Empty data removes the tile. So does data for which the mesh has no room, and it then gives
    /// false.
    bool set(TilePos tile, const TileData& data);

    Path find_path(WorldPos from, WorldPos to) const;
    /// Whether one can walk from the point out of the area.
    bool leads_out(WorldPos point, const Bounds& area) const;

    std::vector<std::vector<WorldPos>> polygons() const;
    /// Only its tiles and polygons.
    NavigationStats stats() const;

private:
    struct Spot {
        dtPolyRef polygon = 0;
        std::array<float, 3> at = {};
    };

    /// Makes Detour's mesh anew from the tiles, unless they are too many for the largest of them.
    bool rebuild();
    std::optional<Spot> floor_at(WorldPos point) const;
    std::optional<Spot> nearest(WorldPos point, const Bounds& within) const;
    std::vector<WorldPos> straighten(const Spot& from, const Spot& to,
                                     std::span<const dtPolyRef> corridor) const;
    const dtMeshTile* find(TilePos tile) const;

    Grid grid_;
    std::map<TilePos, TileData> data_;  ///< The mesh points into it.
    std::optional<dtNavMesh> mesh_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
};

}  // namespace karst::recast
