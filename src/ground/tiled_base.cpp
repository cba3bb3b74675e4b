#include "ground/tiled_base.hpp"

#include <algorithm>
#include <set>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "field/frame.hpp"

namespace karst::detail {
namespace {

std::pair<std::int32_t, std::int32_t> place_of(const Tile& tile) { return {tile.x, tile.z}; }

Error too_many_tiles() {
    return {ErrorCode::too_large,
            "a terrain may have " + std::to_string(Tiling::max_tiles) + " tiles at most"};
}

Error past_trim(const Tile& tile) {
    return {.message = "tile " + std::to_string(tile.x) + ", " + std::to_string(tile.z) +
                       " lies past the volume's size; set tiling.trimmed to false to have it"};
}

}  // namespace

TiledBase::TiledBase(std::shared_ptr<const Base> ground, double side, std::int32_t reach,
                     std::vector<Tile> tiles)
    : Base(ground->sides()),
      ground_(std::move(ground)),
      side_(side),
      reach_(reach),
      tiles_(std::move(tiles)) {
    if (tiles_.empty()) return;
    const auto [low, high] = std::ranges::minmax(tiles_, {}, &Tile::z);
    room_ = box_of({tiles_.front().x, low.z}) | box_of({tiles_.back().x, high.z});
}

Result<SharedTiles> TiledBase::with(std::vector<Tile> tiles) const {
    if (auto arranged = arrange(tiles, reach_); !arranged) return arranged.error();
    for (const Tile& tile : tiles) {
        if (box_of(tile).empty()) return past_trim(tile);
    }
    return std::make_shared<const TiledBase>(ground_, side_, reach_, std::move(tiles));
}

Result<SharedTiles> TiledBase::with(TileId gone, const std::optional<Tile>& come) const {
    std::vector<Tile> tiles;
    tiles.reserve(tiles_.size() + 1);
    tiles.assign(tiles_.begin(), tiles_.end());
    if (gone) std::erase_if(tiles, [&](const Tile& tile) { return tile.id == gone; });
    if (come) {
        if (tiles.size() == Tiling::max_tiles) return too_many_tiles();
        const auto next = std::ranges::lower_bound(tiles, place_of(*come), {}, place_of);
        // Only the next one can be in its way.
        std::vector<Tile> pair{*come};
        if (next != tiles.end()) pair.push_back(*next);
        if (auto arranged = arrange(pair, reach_); !arranged) return arranged.error();
        if (box_of(*come).empty()) return past_trim(*come);
        tiles.insert(next, *come);
    }
    return std::make_shared<const TiledBase>(ground_, side_, reach_, std::move(tiles));
}

VoxelBox TiledBase::whole_box_of(const Tile& tile) const {
    const auto edge = [&](double square) { return floor_to_grid(square * side_); };
    return {{edge(tile.x - 0.5), bounds().min.y, edge(tile.z - 0.5)},
            {edge(tile.x + 0.5), bounds().max.y, edge(tile.z + 0.5)}};
}

std::vector<VoxelBox> TiledBase::differences(const TiledBase& other) const {
    std::vector<Tile> tiles;
    std::ranges::set_symmetric_difference(tiles_, other.tiles_, std::back_inserter(tiles), {},
                                          place_of, place_of);
    std::vector<VoxelBox> boxes(tiles.size());
    std::ranges::transform(tiles, boxes.begin(),
                           [&](const Tile& tile) { return box_of(tile).grown(band); });
    return boxes;
}

std::shared_ptr<const Base> TiledBase::coarser(int level) const {
    return std::make_shared<TiledBase>(ground_->coarser(level), side_ / (1 << level), reach_,
                                       tiles_);
}

// The nearest tile, and those that share a side with it.
VoxelBox TiledBase::room_at(VoxelPos voxel) const {
    const Vec3 point = centre_of(voxel);
    const Tile own = tile_at(point);
    Tile nearest = own;
    for (int i = 0; i < 9 && !own.id; ++i) {
        const Tile next = square(own.x + i / 3 - 1, own.z + i % 3 - 1);
        if (next.id &&
            (!nearest.id || distance_to(box_of(next), point) < distance_to(box_of(nearest), point)))
            nearest = next;
    }
    if (!nearest.id) return {};
    VoxelBox room = box_of(nearest);
    for (const auto& [x, z] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
        if (const Tile next = square(nearest.x + x, nearest.z + z); next.id)
            room = room | box_of(next);
    }
    return room;
}

void TiledBase::clip(const VoxelBox& box, Steps* distance) const {
    Base::clip(box, distance);
    if (cover(box.grown(band)) == Side::rock) return;
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        for (std::int32_t x = box.min.x; x < box.max.x; ++x) {
            const Steps least = steps_to_wall(x + 0.5, z + 0.5);
            for (std::int32_t y = box.min.y; y < box.max.y && least != deep_rock; ++y) {
                Steps& steps = distance[box.index({x, y, z})];
                steps = std::max(steps, least);
            }
        }
    }
}

Side TiledBase::unbounded_side(const VoxelBox& box) const {
    const Side covered = cover(box);
    if (covered == Side::air) return covered;
    const Side side = ground_->side(box & room_.grown(1));
    return side == Side::rock ? covered : side;
}

void TiledBase::sample_unbounded(const GridView& out) const {
    const Side covered = cover(out.box.grown(band));
    if (covered == Side::air) return out.fill(deep_air, 0);
    ground_->sample(out);
    if (covered == Side::rock) return;
    clip(out.box, out.distance);
    for (std::size_t i = 0; i < out.size(); ++i) {
        if (out.distance[i] >= 0) out.material[i] = 0;
    }
}

std::int32_t TiledBase::square_of(double at) const {
    return floor_to_grid(std::clamp(at / side_ + 0.5, -Frame::max_side, Frame::max_side));
}

Tile TiledBase::square(std::int32_t x, std::int32_t z) const {
    const auto found = std::ranges::lower_bound(tiles_, std::pair(x, z), {}, place_of);
    return found != tiles_.end() && found->x == x && found->z == z ? *found : Tile{x, z};
}

Side TiledBase::cover(const VoxelBox& box) const {
    const Tile low = tile_at(corner_of(box.min) + Vec3{0.25, 0, 0.25});
    const Tile high = tile_at(corner_of(box.max) - Vec3{0.25, 0, 0.25});
    const auto first = std::ranges::lower_bound(tiles_, place_of(low), {}, place_of);
    const auto end = std::ranges::upper_bound(tiles_, place_of(high), {}, place_of);
    const std::int64_t count = std::count_if(
        first, end, [&](const Tile& tile) { return low.z <= tile.z && tile.z <= high.z; });
    if (count == 0) return Side::air;
    return count == (std::int64_t{high.x} - low.x + 1) * (high.z - low.z + 1) ? Side::rock
                                                                              : Side::either;
}

Steps TiledBase::steps_to_wall(double x, double z) const {
    const bool is_inside = bool{tile_at({x, 0, z}).id};
    const auto gap = [&](double at, std::int32_t to) {
        return std::abs(at - to * side_) - side_ / 2;
    };
    double nearest = band;
    // Where a tile is narrower than the band, only the next ones count.
    const double reach = std::min<double>(band, side_);
    for (std::int32_t i = square_of(x - reach); i <= square_of(x + reach); ++i) {
        for (std::int32_t j = square_of(z - reach); j <= square_of(z + reach); ++j) {
            if (bool{square(i, j).id} != is_inside)
                nearest = std::min(nearest, std::max(gap(x, i), gap(z, j)));
        }
    }
    const Steps size = to_steps(static_cast<float>(std::max(nearest, 0.0)));
    return is_inside ? static_cast<Steps>(~size) : size;
}

std::int32_t reach_of(const Tiling& tiling, double voxel_size) {
    return floor_to_grid(std::min(Frame::max_side * voxel_size, max_coordinate) / 2 / tiling.size) -
           1;
}

Result<> arrange(std::vector<Tile>& tiles, std::int32_t reach) {
    if (tiles.size() > Tiling::max_tiles) return too_many_tiles();
    std::ranges::sort(tiles, {}, place_of);
    Checks checks;
    std::set<TileId> ids;
    for (const Tile& tile : tiles) {
        checks.range("a tile's x", tile.x, -reach, reach)
            .range("a tile's z", tile.z, -reach, reach)
            .that(tile.id && ids.insert(tile.id).second, "each tile must have an id of its own");
    }
    if (const auto twice = std::ranges::adjacent_find(tiles, {}, place_of); twice != tiles.end()) {
        checks.that(false, "two tiles would lie at " + std::to_string(twice->x) + ", " +
                               std::to_string(twice->z));
    }
    return checks.result();
}

}  // namespace karst::detail
