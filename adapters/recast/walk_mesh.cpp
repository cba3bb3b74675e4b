#include "walk_mesh.hpp"

#include <limits>
#include <unordered_set>

#include "boxes.hpp"

namespace karst::recast {
namespace {

/// A reference of Detour's has 22 bits for the tile and the polygon together, so a mesh has room
/// for fewer tiles while one of them has many polygons.
constexpr int references = 1 << 22;
constexpr int max_search_nodes = 65535;
constexpr int max_corridor = 8192;

// Metres from a point to the floor that it stands for.
constexpr double floor_below = 3;
constexpr double floor_above = 2.2;
constexpr double floor_beside = 0.75;
/// A path to a goal with no floor leads toward one that is this near it.
constexpr double stand_in_distance = 16;
/// A point that is nearer than this to the line between its neighbours adds nothing.
constexpr double least_bend = 0.02;
constexpr double floor_sample_spacing = 2;

class PolygonList final : public dtPolyQuery {
public:
    void process(const dtMeshTile* /*tile*/, dtPoly** /*polys*/, dtPolyRef* refs,
                 int count) override {
        found.insert(found.end(), refs, refs + count);
    }

    std::vector<dtPolyRef> found;
};

int polygons_in(const TileData& data) {
    return reinterpret_cast<const dtMeshHeader*>(data.data())->polyCount;
}

bool add(dtNavMesh& mesh, TileData& data) {
    return dtStatusSucceed(mesh.addTile(data.data(), static_cast<int>(data.size()), 0, 0, nullptr));
}

void append(std::vector<WorldPos>& points, WorldPos next) {
    if (points.size() >= 2) {
        const WorldPos before = points[points.size() - 2];
        if (length(cross(points.back() - before, normalized(next - before))) < least_bend)
            points.pop_back();
    }
    points.push_back(next);
}

}  // namespace

WalkMesh::WalkMesh(const Grid& grid) : grid_(grid) { rebuild(); }

bool WalkMesh::set(TilePos tile, const TileData& data) {
    if (const dtMeshTile* old = find(tile))
        mesh_->removeTile(mesh_->getTileRef(old), nullptr, nullptr);
    data_.erase(tile);
    if (data.empty()) return true;
    TileData& kept = data_[tile] = data;
    if ((polygons_in(kept) <= mesh_->getParams()->maxPolys && add(*mesh_, kept)) || rebuild())
        return true;
    data_.erase(tile);
    return false;
}

bool WalkMesh::rebuild() {
    int polygons = references / Navigation::max_tiles;
    for (const auto& [position, data] : data_) {
        while (polygons < polygons_in(data)) polygons *= 2;
    }
    if (std::ssize(data_) > references / polygons) return false;
    const auto side = static_cast<float>(grid_.tile_size());
    const dtNavMeshParams params{{}, side, side, references / polygons, polygons};
    mesh_.emplace().init(&params);
    query_.init(&*mesh_, max_search_nodes);
    for (auto& [position, data] : data_) add(*mesh_, data);
    return true;
}

Path WalkMesh::find_path(WorldPos from, WorldPos to) const {
    const std::optional<Spot> start = floor_at(from);
    if (!start) return {};
    const std::optional<Spot> goal = floor_at(to);
    Spot end =
        goal ? *goal : nearest(to, Navigation::around(to, stand_in_distance)).value_or(*start);
    std::vector<dtPolyRef> corridor(max_corridor);
    int count = 0;
    query_.findPath(start->polygon, end.polygon, start->at.data(), end.at.data(), &filter_,
                    corridor.data(), &count, max_corridor);
    if (count == 0) return {};
    corridor.resize(count);
    const bool arrives = corridor.back() == end.polygon;
    if (!arrives) {
        end.polygon = corridor.back();
        query_.closestPointOnPoly(end.polygon, grid_.to_floats(to).data(), end.at.data(), nullptr);
    }
    return {arrives && goal, straighten(*start, end, corridor)};
}

bool WalkMesh::leads_out(WorldPos point, const Bounds& area) const {
    const std::optional<Spot> start = floor_at(point);
    if (!start) return false;
    std::unordered_set<dtPolyRef> seen{start->polygon};
    for (std::vector<dtPolyRef> open{start->polygon}; !open.empty();) {
        const dtMeshTile* tile = nullptr;
        const dtPoly* polygon = nullptr;
        mesh_->getTileAndPolyByRefUnsafe(open.back(), &tile, &polygon);
        open.pop_back();
        for (const int corner : std::span(polygon->verts, polygon->vertCount)) {
            if (!holds(area, grid_.to_world(tile->verts + 3 * corner))) return true;
        }
        for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
            if (seen.insert(tile->links[i].ref).second) open.push_back(tile->links[i].ref);
        }
    }
    return false;
}

std::vector<std::vector<WorldPos>> WalkMesh::polygons() const {
    std::vector<std::vector<WorldPos>> outlines;
    for (const auto& [position, data] : data_) {
        const dtMeshTile* tile = find(position);
        for (const dtPoly& polygon : std::span(tile->polys, tile->header->polyCount)) {
            std::vector<WorldPos>& outline = outlines.emplace_back(polygon.vertCount);
            for (std::size_t i = 0; i < outline.size(); ++i)
                outline[i] = grid_.to_world(tile->verts + 3 * polygon.verts[i]);
        }
    }
    return outlines;
}

NavigationStats WalkMesh::stats() const {
    NavigationStats counts{.tiles = std::ssize(data_)};
    for (const auto& [position, data] : data_) counts.polygons += find(position)->header->polyCount;
    return counts;
}

std::optional<WalkMesh::Spot> WalkMesh::floor_at(WorldPos point) const {
    const double side = grid_.agent.radius + floor_beside;
    return nearest(point,
                   {point - Vec3{side, floor_below, side}, point + Vec3{side, floor_above, side}});
}

std::optional<WalkMesh::Spot> WalkMesh::nearest(WorldPos point, const Bounds& within) const {
    // Further out there are no tiles, and Detour's numbers for them would overflow.
    if (length(point - grid_.origin()) > 4 * Navigation::max_spread) return std::nullopt;
    // The tree of a tile's polygons is only as exact as its cells.
    const auto half = grid_.to_floats(grid_.origin() + (within.max - within.min) / 2 +
                                      Vec3{1, 1, 1} * grid_.cell_size);
    PolygonList near;
    query_.queryPolygons(grid_.to_floats(middle(within)).data(), half.data(), &filter_, &near);
    std::optional<Spot> best;
    double least = std::numeric_limits<double>::infinity();
    for (const dtPolyRef polygon : near.found) {
        Spot spot{polygon};
        query_.closestPointOnPoly(polygon, grid_.to_floats(point).data(), spot.at.data(), nullptr);
        const WorldPos place = grid_.to_world(spot.at.data());
        // A point in the air of a tunnel means its floor, though the ground above may be nearer.
        const Vec3 offset = place - point;
        const double distance = length({offset.x, offset.y / (offset.y < 0 ? 3 : 1), offset.z});
        if (distance >= least || !holds(within, place)) continue;
        least = distance;
        best = spot;
    }
    return best;
}

std::vector<WorldPos> WalkMesh::straighten(const Spot& from, const Spot& to,
                                           std::span<const dtPolyRef> corridor) const {
    const int most = 2 * static_cast<int>(corridor.size()) + 2;
    std::vector<float> corners(3 * static_cast<std::size_t>(most));
    std::vector<dtPolyRef> entered(most);
    int count = 0;
    // With a point on each edge that it crosses, each stretch lies in one polygon.
    query_.findStraightPath(from.at.data(), to.at.data(), corridor.data(),
                            static_cast<int>(corridor.size()), corners.data(), nullptr,
                            entered.data(), &count, most, DT_STRAIGHTPATH_ALL_CROSSINGS);
    std::vector<WorldPos> points;
    for (int i = 0; i < count; ++i) {
        const WorldPos corner = grid_.to_world(&corners[3 * i]);
        const Vec3 onward = grid_.to_world(&corners[3 * std::min(i + 1, count - 1)]) - corner;
        // One polygon may span a whole hill.
        const int steps = 1 + static_cast<int>(length(onward) / floor_sample_spacing);
        for (int step = 0; step < steps; ++step) {
            std::array<float, 3> at = {};
            query_.closestPointOnPoly(entered[i] != 0 ? entered[i] : to.polygon,
                                      grid_.to_floats(corner + onward * step / steps).data(),
                                      at.data(), nullptr);
            append(points, grid_.to_world(at.data()));
        }
    }
    return points;
}

const dtMeshTile* WalkMesh::find(TilePos tile) const {
    return mesh_->getTileAt(tile.x - grid_.home.x, tile.z - grid_.home.z, 0);
}

}  // namespace karst::recast
