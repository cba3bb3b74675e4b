// The queries of a WaterMap.

#include <limits>

#include "volume/queries.hpp"
#include "water/span_sampler.hpp"
#include "water/water_map.hpp"

namespace karst::detail {
namespace {

using FoundWater = Result<std::optional<WaterSample>>;
using FoundHit = Result<std::optional<Hit>>;

constexpr double endless = std::numeric_limits<double>::infinity();
const std::optional<WaterSample> no_water;

/// The sea at a point below its level, where no tile says otherwise.
FoundWater default_sea_at(const VolumeFinder& volumes, const WaterMap& map, WorldPos point) {
    const WaterGrid& grid = map.grid();
    double floor = grid.metres(lowest_height), surface = grid.metres(grid.sea);
    bool is_under_terrain = false;
    if (const auto top = map.own_ground().top_at(volumes, point.x, point.z)) {
        is_under_terrain = point.y < *top;
        if (!is_under_terrain) floor = *top;
    }
    for (const VolumeView* volume : volumes.around(
             Bounds{{point.x, floor, point.z}, {point.x, grid.metres(highest_height), point.z}})) {
        const Frame& frame = volume->frame();
        if (volume->traits().has_owner &&
            volume->bounds().contains(voxel_at(frame.to_voxels(point))))
            return no_water;
        if (!holds_water(*volume)) continue;
        const PinnedVoxels voxels(*volume);
        RockView rock(voxels, Style::contoured);
        const FoundHit above = first_hit_in(*volume, rock, {point, {0, 1, 0}, endless});
        const FoundHit below =
            above ? first_hit_in(*volume, rock, {point, {0, -1, 0}, endless}) : above;
        if (!below) return below.error();
        if (*above && *below) return no_water;
        if (*below) floor = std::max(floor, (*below)->point.y);
        if (!*above) continue;
        surface = std::min(surface, (*above)->point.y);
        is_under_terrain =
            is_under_terrain || (volume->traits().has_lowest_layer &&
                                 frame.to_voxels((*above)->point).y < volume->bounds().min.y + 1);
    }
    if (is_under_terrain && floor == grid.metres(lowest_height)) return no_water;
    return std::optional(WaterSample{surface, surface - floor, {}, true});
}

/// Whether a tile may have water between two heights.
bool may_be_wet(const TileRecord& record, const WaterGrid& grid, Stretch heights) {
    const Stretch wet = record.summary().heights;
    return heights.bottom < grid.sea ||
           (wet.size() > 0 && heights.bottom <= wet.top && heights.top >= wet.bottom - cell_units);
}

WaterSample sample_of(const WaterTile& tile, int cell, const WaterGrid& grid) {
    return {grid.metres(tile.top(cell)), grid.metres(tile.top(cell) - tile.spans->floor[cell]),
            tile.velocity(cell), tile.spans->is_sea(cell)};
}

FoundWater find_in(const TileSummary::Block& block, const VolumeFinder& volumes,
                   const WaterMap& map, WorldPos point) {
    const WaterGrid& grid = map.grid();
    const Height y = grid.height_of(point.y);
    if (block.depth == 0) return y < grid.sea ? default_sea_at(volumes, map, point) : no_water;
    const Height level = block.level * TileSummary::level_step;
    const Height depth = block.depth * TileSummary::depth_step;
    if (y >= level || y < level - depth - 2 * cell_units) return no_water;
    return std::optional(WaterSample{grid.metres(level), grid.metres(depth), block.velocity()});
}

/// `water_of` gives a record's water, or null for it to be told from the summary.
template <class WaterOf>
FoundWater find_water(const WaterMap& map, const VolumeFinder& volumes, WorldPos point,
                      WaterOf&& water_of) {
    const WaterGrid& grid = map.grid();
    const Height y = grid.height_of(point.y);
    const std::int32_t x = grid.column_at(point.x), z = grid.column_at(point.z);
    const std::int32_t near_x = grid.column_at(point.x + grid.cell / 2) == x ? x - 1 : x + 1;
    const std::int32_t near_z = grid.column_at(point.z + grid.cell / 2) == z ? z - 1 : z + 1;
    // Where its own column has rock at that height, the point may be in the air of the next.
    for (const auto& [at_x, at_z] : {std::pair(x, z), {near_x, z}, {x, near_z}, {near_x, near_z}}) {
        const SharedRecord& record = map.find(tile_of(at_x, at_z));
        if (!record) return find_in({}, volumes, map, point);
        SharedTile tile = record->at_hand();
        if (!tile && !may_be_wet(*record, grid, {y, y})) return no_water;
        if (!tile) {
            const Result<SharedTile> loaded = water_of(*record);
            if (!loaded) return loaded.error();
            tile = *loaded;
        }
        if (!tile)
            return find_in(record->summary().block_of(column_of(at_x, at_z)), volumes, map, point);
        int cell = tile->spans->cell_at(column_of(at_x, at_z), y);
        if (cell < 0) cell = tile->spans->cell_at(column_of(at_x, at_z), y + least_depth);
        if (cell < 0) continue;
        if (!tile->is_wet(cell) || y >= tile->top(cell)) return no_water;
        // An interior lies below all ground, where the sea has no floor.
        if (tile->spans->floor[cell] == lowest_height) return default_sea_at(volumes, map, point);
        return std::optional(sample_of(*tile, cell, grid));
    }
    return no_water;
}

/// Visits the squares of a grid that a ray passes between two distances, until `visit` says no.
template <class Visit>
void walk_squares(const Ray& ray, double size, double from, double to, Visit&& visit) {
    const WorldPos start = ray.origin + ray.direction * (from + std::min(1e-6, (to - from) / 2));
    std::int32_t x = floor_to_grid(start.x / size), z = floor_to_grid(start.z / size);
    const auto exit = [&](std::int32_t square, double origin, double direction) {
        return direction == 0 ? endless
                              : ((square + (direction > 0 ? 1 : 0)) * size - origin) / direction;
    };
    while (true) {
        const double by_x = exit(x, ray.origin.x, ray.direction.x);
        const double by_z = exit(z, ray.origin.z, ray.direction.z);
        const double end = std::clamp(std::min(by_x, by_z), from, to);
        if (!visit(x, z, from, end) || end >= to) return;
        from = end;
        (by_x < by_z ? x : z) += (by_x < by_z ? ray.direction.x : ray.direction.z) > 0 ? 1 : -1;
    }
}

/// The part of a ray that is between two planes across an axis.
std::pair<double, double> part_between(double origin, double direction, double low, double high) {
    if (direction == 0)
        return origin < low || origin > high ? std::pair(1.0, 0.0) : std::pair(0.0, endless);
    const double one = (low - origin) / direction, other = (high - origin) / direction;
    return {std::min(one, other), std::max(one, other)};
}

Hit water_hit(const Ray& ray, double distance, Vec3 normal) {
    return {.point = ray.origin + ray.direction * distance,
            .normal = normal,
            .distance = distance,
            .is_water = true};
}

std::optional<Hit> cast_in_tile(const WaterTile& tile, TilePos at, const WaterGrid& grid,
                                const Ray& ray, double from, double to) {
    std::optional<Hit> hit;
    walk_squares(ray, grid.cell, from, to, [&](int x, int z, double enter, double leave) {
        if (tile_of(x, z) != at) return true;
        for (int cell = column_of(x, z); tile.spans->has(cell); cell += tile_columns) {
            if (!tile.is_wet(cell)) continue;
            const auto [first, last] =
                part_between(ray.origin.y, ray.direction.y, grid.metres(tile.spans->floor[cell]),
                             grid.metres(tile.top(cell)));
            const double distance = std::max(first, enter);
            if (distance > std::min(last, leave) || last <= 0 || (hit && hit->distance <= distance))
                continue;
            hit = water_hit(ray, distance,
                            distance > 0 && ray.direction.y < 0 ? Vec3{0, 1, 0} : -ray.direction);
        }
        return !hit;
    });
    return hit;
}

}  // namespace

bool WaterMap::may_reach(const Bounds& box) const {
    const Stretch heights{grid_.height_of(box.min.y), grid_.height_of(box.max.y)};
    return heights.bottom < grid_.sea || !search(
                                             grid_.columns_in(box).grown(1).tiles(),
                                             [&](TilePos, const TileRecord& record) {
                                                 return !may_be_wet(record, grid_, heights);
                                             });
}

Result<> WaterMap::load(const Bounds& box) const {
    Result<> outcome;
    search(grid_.columns_in(box).grown(1).tiles(), [&](TilePos, const TileRecord& record) {
        const bool is_needed =
            may_be_wet(record, grid_, {grid_.height_of(box.min.y), grid_.height_of(box.max.y)});
        if (const auto loaded = is_needed ? record.load() : SharedTile(); !loaded)
            outcome = loaded.error();
        return may_go_on(outcome);
    });
    return outcome;
}

double WaterMap::top_at(double x, double z) const {
    const SharedRecord& record = find(grid_.tile_at({x, 0, z}));
    return grid_.metres(std::max(grid_.sea, record ? record->summary().heights.top : grid_.sea) +
                        cell_units);
}

FoundWater WaterMap::at(const VolumeFinder& volumes, WorldPos point) const {
    return find_water(*this, volumes, point,
                      [](const TileRecord& record) { return record.load(); });
}

std::optional<WaterSample> WaterMap::roughly_at(const VolumeFinder& volumes, WorldPos point) const {
    const FoundWater found = find_water(
        *this, volumes, point, [](const TileRecord&) { return Result<SharedTile>(SharedTile()); });
    return found ? *found : no_water;
}

FoundHit WaterMap::cast_at_sea(const VolumeFinder& volumes, const Ray& ray) const {
    const std::optional<Hit> miss;
    const double above = ray.origin.y - grid_.metres(grid_.sea);
    if (!grid_.has_sea() || (above >= 0 && ray.direction.y >= 0)) return miss;
    const double distance = above < 0 ? 0 : above / -ray.direction.y;
    if (distance > std::min(ray.max_distance, 2 * max_coordinate)) return miss;
    const Hit hit = water_hit(ray, distance, above < 0 ? -ray.direction : Vec3{0, 1, 0});
    if (find(grid_.tile_at(hit.point))) return miss;
    const FoundWater sea = default_sea_at(volumes, *this, hit.point);
    if (!sea) return sea.error();
    return *sea ? hit : miss;
}

FoundHit WaterMap::cast(const VolumeFinder& volumes, const Ray& ray) const {
    FoundHit found = cast_at_sea(volumes, ray);
    if (!found) return found;
    const double reach = *found ? (*found)->distance : ray.max_distance;
    const double size = grid_.tile_size();
    const auto along_x =
        part_between(ray.origin.x, ray.direction.x, extent_.x0 * size, extent_.x1 * size);
    const auto along_z =
        part_between(ray.origin.z, ray.direction.z, extent_.z0 * size, extent_.z1 * size);
    const double from = std::max({along_x.first, along_z.first, 0.0});
    const double to = std::min({along_x.second, along_z.second, reach, 4 * max_coordinate});
    if (empty() || from > to) return found;
    walk_squares(ray, size, from, to, [&](int x, int z, double enter, double leave) {
        const SharedRecord& record = find({z, x});
        const Height one = grid_.height_of(ray.origin.y + ray.direction.y * enter);
        const Height other = grid_.height_of(ray.origin.y + ray.direction.y * leave);
        if (!record || !may_be_wet(*record, grid_, {std::min(one, other), std::max(one, other)}))
            return true;
        const Result<SharedTile> tile = record->load();
        const FoundHit hit =
            tile ? FoundHit(cast_in_tile(**tile, {z, x}, grid_, ray, enter, leave)) : tile.error();
        if (!hit || *hit) found = hit;
        return hit && !*hit;
    });
    return found;
}

}  // namespace karst::detail
