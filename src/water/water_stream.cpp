#include "water/water_stream.hpp"

#include "mesh/conventions.hpp"
#include "water/span_sampler.hpp"

namespace karst::detail {
namespace {

/// Its four squares around the origin hold every coordinate, in the smallest cells.
constexpr int top_level = 22;
/// A near piece is made again when its water has risen or sunk by this much.
constexpr Height least_shown = cell_units / 256;
/// The most tiles from a viewer to the end of the near pieces.
constexpr double furthest_detail = 8;
/// Seconds from one making of a piece to the next, at least: for each tile from the viewer, and for
/// each level further out.
constexpr double near_interval = 1.0 / 40, far_interval = 0.25;
/// Seconds that a client waits after a change of the ground for the server's water there.
constexpr double server_delay = 0.5;

TilePos first_of(const WaterPieceId& id) {
    return {id.z * (1 << id.level), id.x * (1 << id.level)};
}

Rect tiles_of(const WaterPieceId& id) {
    const TilePos first = first_of(id);
    return {first.x, first.x + (1 << id.level), first.z, first.z + (1 << id.level)};
}

bool has_water_in(const WaterTile& tile, const Rect& columns) {
    bool is_wet = false;
    columns.for_each([&](int x, int z) {
        for (int cell = column_of(x, z); !is_wet && tile.spans->has(cell); cell += tile_columns)
            is_wet = tile.is_wet(cell);
    });
    return is_wet;
}

bool looks_alike(const TileBlock& a, const TileBlock& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (!a[i] || !b[i]
                ? a[i] != b[i]
                : largest_change(*a[i], *b[i], columns_read(i), least_shown / 2) >= least_shown)
            return false;
    }
    return true;
}

void convert(WaterPiece& piece, const MeshOutput& output) {
    piece.transform = converted(piece.transform, output);
    for (auto* array : {&piece.positions, &piece.normals, &piece.flows})
        convert_axes(*array, output);
    convert_winding(piece.indices, output);
    if (output.units_per_metre == 1) return;
    const auto scale = static_cast<float>(output.units_per_metre);
    for (Float3& it : piece.positions) it = {it.x * scale, it.y * scale, it.z * scale};
}

}  // namespace

void WaterStream::follow(const TileChanges& changes) {
    if (wishes_.empty()) return;
    for (const auto& [tile, before] : changes) {
        is_outdated_ =
            is_outdated_ || (!store_.grid().has_sea() && !before != !store_.map().find(tile));
        Rect::of(tile).grown(1).for_each([&](int x, int z) { mark({0, x, z}, 0); });
        for (int level = 1; !nodes_.empty() && level <= nodes_.rbegin()->first.level; ++level)
            mark({level, tile.x >> level, tile.z >> level}, 0);
    }
}

void WaterStream::follow_ground(const Rect& tiles, bool is_base) {
    const double not_before = now_ + (store_.is_replica() ? server_delay : 0);
    for (const auto& [id, node] : nodes_) {
        if (id.level > 0 && !(is_base && store_.grid().has_sea())) break;
        if (!(tiles_of(id).grown(id.level == 0 ? 1 : 0) & tiles).empty()) mark(id, not_before);
    }
}

void WaterStream::follow_grid() {
    is_outdated_ = true;
    for (auto& [id, node] : nodes_) {
        node.tiles = {};
        mark(id, 0);
    }
}

void WaterStream::mark(const WaterPieceId& id, double not_before) {
    const auto node = nodes_.find(id);
    if (node == nodes_.end()) return;
    const double due = std::max(not_before, node->second.next_at);
    double& known = stale_.try_emplace(id, due).first->second;
    known = std::min(known, due);
}

std::vector<WaterStream::Wish> WaterStream::wishes_of(const Viewers& viewers) const {
    std::vector<Wish> wishes;
    if (!store_.grid().has_sea() && store_.map().empty()) return wishes;
    for (const auto& [id, viewer] : viewers.all()) {
        if (!viewer.visuals) continue;
        wishes.push_back(
            {viewer.position, viewer.view_distance,
             std::min(viewer.detail_distance, furthest_detail * store_.grid().tile_size())});
    }
    return wishes;
}

bool WaterStream::needs_round(std::span<const Wish> wishes) const {
    const double leeway = store_.grid().tile_size() / 4;
    return is_outdated_ || !std::ranges::equal(wishes, wishes_, [&](const Wish& a, const Wish& b) {
               return length(a.position - b.position) < leeway &&
                      a.view_distance == b.view_distance && a.detail_distance == b.detail_distance;
           });
}

bool WaterStream::is_behind(const Viewers& viewers) const {
    return is_in_round_ || needs_round(wishes_of(viewers));
}

void WaterStream::update(const Viewers& viewers, double seconds, const Deadline& deadline) {
    now_ += seconds;
    const Deadline for_changes(is_in_round_ ? deadline.seconds_left() / 2
                                            : deadline.seconds_left());
    remake_due(for_changes);
    do {
        if (!is_in_round_) {
            std::vector<Wish> wishes = wishes_of(viewers);
            if (!needs_round(wishes)) return;
            begin_round(std::move(wishes));
        }
        if (!missing_.empty()) {
            make(missing_.back(), nodes_[missing_.back()], true);
            missing_.pop_back();
        }
        if (missing_.empty()) end_round();
    } while (!deadline.passed());
}

void WaterStream::finish(const Viewers& viewers) {
    for (auto& [id, time] : stale_) time = now_;
    update(viewers, 0, Deadline::never());
}

void WaterStream::begin_round(std::vector<Wish> wishes) {
    wishes_ = std::move(wishes);
    is_outdated_ = false;
    is_in_round_ = true;
    for (auto& [id, node] : nodes_) node.is_wanted = false;
    Rect{-1, 1, -1, 1}.for_each([&](int x, int z) { select({top_level, x, z}); });
}

void WaterStream::select(WaterPieceId id) {
    const WaterGrid& grid = store_.grid();
    const double tiles = 1 << id.level;
    bool is_seen = false, splits = false;
    for (const Wish& wish : wishes_) {
        const double distance = grid.distance_to(first_of(id), wish.position, tiles);
        is_seen = is_seen || distance <= wish.view_distance;
        splits =
            splits || (id.level > 0 && distance <= wish.view_distance &&
                       distance < std::max(wish.detail_distance, tiles * grid.tile_size() / 2));
    }
    if (!is_seen || (!grid.has_sea() && !store_.map().any_in(tiles_of(id)))) return;
    if (splits) {
        Rect{0, 2, 0, 2}.for_each(
            [&](int x, int z) { select({id.level - 1, 2 * id.x + x, 2 * id.z + z}); });
    } else if (const auto known = nodes_.find(id); known != nodes_.end()) {
        known->second.is_wanted = true;
    } else {
        missing_.push_back(id);
    }
}

void WaterStream::end_round() {
    is_in_round_ = false;
    for (auto it = nodes_.begin(); it != nodes_.end();) {
        auto& [id, node] = *it;
        if (std::exchange(node.is_in_round, false) || !node.is_wanted)
            deliver(id, std::exchange(node.held, {}));
        if (!node.is_wanted) stale_.erase(id);
        it = node.is_wanted ? std::next(it) : nodes_.erase(it);
    }
}

void WaterStream::remake_due(const Deadline& deadline) {
    std::vector<std::pair<double, WaterPieceId>> due;
    for (const auto& [id, time] : stale_) {
        if (time <= now_) due.emplace_back(time, id);
    }
    std::ranges::sort(due);
    for (const auto& [time, id] : due) {
        stale_.erase(id);
        make(id, nodes_.at(id), false);
        if (deadline.passed()) return;
    }
}

bool WaterStream::read_block(TilePos at, TileBlock& tiles) {
    const auto read = [&](TilePos tile, SharedTile& into) {
        const Result<SharedTile> water = store_.peek(tile);
        if (water) into = *water;
        return bool{water};
    };
    if (!store_.map().find(at) && !may_have_sea(store_.volumes().finder(), store_.grid(), at))
        return true;
    bool is_whole = read(at, tiles[4]);
    for (std::size_t i = 0; i < tiles.size() && tiles[4]; ++i) {
        const auto index = static_cast<std::int32_t>(i);
        if (i != 4 && has_water_in(*tiles[4], columns_read(8 - i)))
            is_whole = read(at + TilePos{index / 3 - 1, index % 3 - 1}, tiles[i]) && is_whole;
    }
    return is_whole;
}

// From further off, the same rise is fewer pixels.
double WaterStream::interval_of(const WaterPieceId& id) const {
    if (id.level > 0) return far_interval * id.level;
    const WaterGrid& grid = store_.grid();
    double tiles = furthest_detail;
    for (const Wish& wish : wishes_)
        tiles = std::min(tiles, grid.distance_to(first_of(id), wish.position) / grid.tile_size());
    return near_interval * std::max(tiles, 1.0);
}

void WaterStream::make(const WaterPieceId& id, Node& node, bool is_new) {
    TileBlock tiles;
    const bool is_read = id.level > 0 || read_block(first_of(id), tiles);
    // A client hears when it has come.
    if (!is_read && !store_.is_replica()) stale_[id] = now_ + far_interval / 4;
    if (!is_new && tiles[4] && looks_alike(tiles, node.tiles)) return;
    WaterPiece piece;
    if (tiles[4]) {
        piece = mesh_near_water(tiles, first_of(id), store_.grid());
    } else if (id.level > 0 || !is_read) {
        piece = mesh_far_water(store_.map(), store_.volumes().finder(), first_of(id), id.level);
    }
    node.tiles = std::move(tiles);
    node.next_at = now_ + interval_of(id);
    node.is_in_round ? static_cast<void>(node.held = std::move(piece))
                     : deliver(id, std::move(piece));
}

void WaterStream::deliver(const WaterPieceId& id, WaterPiece piece) {
    if (piece.indices.empty()) {
        pieces_.erase(id);
        if (known_.contains(id)) removed_.insert(id);
        return;
    }
    piece.id = id;
    convert(piece, output_);
    removed_.erase(id);
    pieces_[id] = std::move(piece);
}

WaterBatch WaterStream::take_batch() {
    WaterBatch batch{{removed_.begin(), removed_.end()}};
    for (const WaterPieceId& id : std::exchange(removed_, {})) known_.erase(id);
    for (auto& [id, piece] : std::exchange(pieces_, {})) {
        known_.insert(id);
        batch.pieces.push_back(std::move(piece));
    }
    return batch;
}

}  // namespace karst::detail
