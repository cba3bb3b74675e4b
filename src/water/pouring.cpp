#include "water/pouring.hpp"

#include <queue>
#include <ranges>

namespace karst::detail {
namespace {

/// Cells from where it begins.
constexpr std::size_t furthest_reach = 1024;
/// What a lake has to fill its hollow with.
constexpr std::int64_t all_units = INT64_MAX;

std::int64_t rough_cube_root(std::int64_t value) {
    std::int64_t root = 1;
    while (root * root * root < value) ++root;
    return root;
}

}  // namespace

int cell_near(const Spans& spans, int column, Height y) {
    int found = -1;
    for (int cell = column; spans.has(cell) && spans.ceiling[cell] > y; cell += tile_columns) {
        if (spans.floor[cell] <= y + 2 * cell_units) found = cell;
    }
    return found;
}

/// The cells that water has reached, which it fills up to one level.
struct Pouring::Flood {
    std::vector<CellRef> cells;
    Height level = 0;
    std::int64_t left = 0;        ///< That is not under the level.
    std::optional<CellRef> last;  ///< It has room for all that is left, under the level.
    bool has_shore = true;
};

Pouring::Tile* Pouring::find(TilePos at) {
    if (const auto found = tiles_.find(at); found != tiles_.end()) return &found->second;
    if (failure_ || is_closed_(at)) return nullptr;
    const Result<SharedTile> water = store_.read(at);
    if (!water) failure_ = water.error();
    if (!water) return nullptr;
    return &tiles_.emplace(at, Tile{**water, std::vector<bool>((*water)->amount.size())})
                .first->second;
}

std::optional<CellRef> Pouring::cell_near(WorldPos point) {
    const WaterGrid& grid = store_.grid();
    const Tile* tile = find(grid.tile_at(point));
    if (tile == nullptr) return {};
    const int cell = detail::cell_near(*tile->water.spans,
                                       column_of(grid.column_at(point.x), grid.column_at(point.z)),
                                       std::min(grid.height_of(point.y), highest_height - 1));
    return cell >= 0 ? std::optional(CellRef{grid.tile_at(point), cell}) : std::nullopt;
}

void Pouring::forget_visits() {
    for (auto& [at, tile] : tiles_) tile.is_seen.assign(tile.is_seen.size(), false);
}

void Pouring::set_amount(CellRef cell, std::int64_t amount, bool may_move) {
    Tile& tile = tile_of(cell);
    if (amount == tile.water.amount[cell.cell]) return;
    added_.poured +=
        amount - std::exchange(tile.water.amount[cell.cell], static_cast<Height>(amount));
    tile.is_changed = true;
    tile.may_move = tile.may_move || may_move;
}

// Cells are reached in order of the height that water must have to get there.
Pouring::Flood Pouring::flood(CellRef start, double radius, std::int64_t units, Height highest) {
    struct Event {
        Height height;
        std::int64_t order;
        std::optional<CellRef> cell;  ///< None where one that has been reached is full.

        bool operator<(const Event& other) const {
            return std::pair(height, order) > std::pair(other.height, other.order);
        }
    };
    forget_visits();
    Flood flood{.level = tile_of(start).water.top(start.cell), .left = units};
    std::priority_queue<Event> events;
    std::int64_t order = 0, rising = 0;
    const auto rise_to = [&](Height height) {
        const std::int64_t rise = std::min<std::int64_t>(
            std::min(height, highest) - flood.level, rising > 0 ? flood.left / rising : INT32_MAX);
        flood.left -= std::max<std::int64_t>(rise, 0) * rising;
        flood.level += static_cast<Height>(std::max<std::int64_t>(rise, 0));
        return flood.level >= height && height < highest;
    };
    events.push({flood.level, 0, start});
    while (!events.empty() && !failure_ && rise_to(events.top().height)) {
        const std::optional<CellRef> cell = events.top().cell;
        events.pop();
        rising -= cell ? 0 : 1;
        if (!cell || tile_of(*cell).is_seen[cell->cell]) continue;
        Tile& tile = tile_of(*cell);
        tile.is_seen[cell->cell] = true;
        if (units == all_units) take_from_sea(*cell, radius);
        const Spans& spans = *tile.water.spans;
        const Vec3 way{1.0 * cell->x() - start.x(), 0, 1.0 * cell->z() - start.z()};
        if (spans.is_fixed(cell->cell) || dot(way, way) > radius * radius) {
            flood.has_shore = false;
            continue;
        }
        const Height ceiling = spans.ceiling[cell->cell];
        const Height room = std::min(flood.level, ceiling) - tile.water.top(cell->cell);
        if (room > flood.left) {
            flood.last = cell;
            return flood;
        }
        flood.left -= room;
        flood.cells.push_back(*cell);
        rising += ceiling > flood.level ? 1 : 0;
        if (ceiling > flood.level && ceiling < highest) events.push({ceiling, ++order, {}});
        for_each_neighbour(*cell, [&](CellRef next, Stretch opening) {
            const Tile& other = tile_of(next);
            if (other.is_seen[next.cell]) return;
            events.push({std::max({opening.bottom, other.water.top(next.cell), flood.level}),
                         ++order, next});
        });
    }
    if (events.empty()) rise_to(highest);
    return flood;
}

std::int64_t Pouring::add(CellRef start, std::int64_t units) {
    // On level ground it lies a fiftieth as deep as it is wide.
    const double radius = 2.5 * static_cast<double>(rough_cube_root(units / cell_units));
    Flood flood =
        this->flood(start, std::min<double>(radius, furthest_reach), units, highest_height);
    if (flood.last) {
        set_amount(*flood.last, tile_of(*flood.last).water.amount[flood.last->cell] + flood.left,
                   true);
        flood.left = 0;
    }
    for (const CellRef cell : flood.cells) {
        const WaterTile& water = tile_of(cell).water;
        const Height ceiling = water.spans->ceiling[cell.cell];
        const Height extra = flood.left > 0 && ceiling > flood.level ? 1 : 0;
        flood.left -= extra;
        set_amount(
            cell,
            water.amount[cell.cell] + std::min(flood.level, ceiling) - water.top(cell.cell) + extra,
            true);
    }
    return units - flood.left;
}

// It lowers one level over a pool that holds several times as much, or over all that there is.
std::int64_t Pouring::take(CellRef start, std::int64_t units) {
    forget_visits();
    std::vector<CellRef> cells{start};
    tile_of(start).is_seen[start.cell] = true;
    std::int64_t found = 0;
    std::size_t count = 0;
    for (; count < cells.size() && found < 8 * units && count < furthest_reach * furthest_reach;
         ++count) {
        const CellRef cell = cells[count];
        const WaterTile& water = tile_of(cell).water;
        found += water.amount[cell.cell];
        for_each_neighbour(cell, [&](CellRef next, Stretch opening) {
            Tile& other = tile_of(next);
            if (other.is_seen[next.cell] || other.water.amount[next.cell] == 0 ||
                opening.bottom >= std::max(water.top(cell.cell), other.water.top(next.cell)))
                return;
            other.is_seen[next.cell] = true;
            cells.push_back(next);
        });
    }
    cells.resize(count);
    std::vector<Stretch> waters;
    for (const CellRef cell : cells) {
        const WaterTile& water = tile_of(cell).water;
        waters.push_back({water.spans->floor[cell.cell],
                          water.spans->floor[cell.cell] + water.amount[cell.cell]});
    }
    const auto above = [](Stretch water, std::int64_t level) {
        return water.top - std::clamp<std::int64_t>(level, water.bottom, water.top);
    };
    const auto all_above = [&](std::int64_t level) {
        std::int64_t sum = 0;
        for (const Stretch water : waters) sum += above(water, level);
        return sum;
    };
    units = std::min(units, found);
    const auto levels =
        std::views::iota(std::int64_t{lowest_height}, std::int64_t{2} * highest_height);
    const std::int64_t level = *std::ranges::partition_point(
        levels, [&](std::int64_t it) { return all_above(it) > units; });
    std::int64_t rest = units - all_above(level);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::int64_t taken = above(waters[i], rest > 0 ? level - 1 : level);
        rest -= taken - above(waters[i], level);
        set_amount(cells[i], waters[i].size() - taken, true);
    }
    return units;
}

Result<std::int64_t> Pouring::pour(WorldPos at, std::int64_t units) {
    const std::optional<CellRef> start = cell_near(at);
    if (failure_) return *failure_;
    if (is_closed_(store_.grid().tile_at(at)))
        return Error{ErrorCode::not_loaded, "the ground there is unloaded"};
    if (!start)
        return Error{ErrorCode::invalid_argument, "the point is in rock, or under all ground"};
    const Spans& spans = *tile_of(*start).water.spans;
    if (!spans.is_fixed(start->cell)) {
        units = units >= 0 ? add(*start, units) : -take(*start, -units);
        return failure_ ? Result<std::int64_t>(*failure_) : units;
    }
    if (!spans.is_sea(start->cell)) units = std::max<std::int64_t>(units, 0);
    added_.poured += units;
    spans.is_sea(start->cell) ? added_.from_sea -= units : added_.fell_out += units;
    return units;
}

Result<> Pouring::fill(const Lake& lake) {
    const WaterGrid& grid = store_.grid();
    const Height level = std::min(grid.height_of(lake.position.y), highest_height);
    if (const std::optional<CellRef> start = cell_near(lake.position)) {
        const double radius = std::min<double>(lake.radius / grid.cell, furthest_reach);
        take_from_sea(*start, radius);
        const Flood flood = this->flood(*start, radius, all_units, level);
        for (const CellRef cell : flood.cells) {
            const WaterTile& water = tile_of(cell).water;
            const Height top = std::min(level, water.spans->ceiling[cell.cell]);
            const Height amount =
                top - water.spans->floor[cell.cell] + (level - top) / head_per_excess;
            set_amount(cell, std::max(amount, water.amount[cell.cell]), !flood.has_shore);
        }
    }
    return failure_ ? Result<>(*failure_) : Result<>{};
}

std::map<TilePos, bool> Pouring::finish(WaterStore& store) && {
    std::map<TilePos, bool> changed;
    for (auto& [at, tile] : tiles_) {
        if (!tile.is_changed) continue;
        store.write(at, std::make_shared<const WaterTile>(std::move(tile.water)), false);
        changed[at] = tile.may_move;
    }
    WaterTotals& totals = store.totals();
    totals.poured += added_.poured;
    totals.from_sea += added_.from_sea;
    totals.fell_out += added_.fell_out;
    return changed;
}

}  // namespace karst::detail
