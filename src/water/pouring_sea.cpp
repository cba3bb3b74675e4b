// The part of Pouring that finds sea which rock has cut off, and makes ordinary water of it.

#include "water/pouring.hpp"

namespace karst::detail {
namespace {

/// Cells from a new wall. A larger part stays sea.
constexpr double widest_enclosure = 128;

}  // namespace

Pouring::Sea& Pouring::sea_at(CellRef cell) {
    Tile& tile = tile_of(cell);
    tile.seas.resize(tile.water.amount.size());
    return tile.seas[cell.cell];
}

// Depth first, so that in the open sea it soon gets far enough.
std::vector<CellRef> Pouring::enclosed_sea(CellRef start, double radius) {
    std::vector<CellRef> cells{start}, ahead{start};
    sea_at(start) = Sea::enclosed;
    bool is_open = false;
    while (!ahead.empty() && !is_open) {
        const CellRef cell = ahead.back();
        ahead.pop_back();
        const Vec3 way{1.0 * cell.x() - start.x(), 0, 1.0 * cell.z() - start.z()};
        is_open = dot(way, way) > radius * radius || failure_ ||
                  tile_of(cell).water.spans->floor[cell.cell] == lowest_height;
        for_each_neighbour(cell, [&](CellRef next, Stretch opening) {
            if (!tile_of(next).water.spans->is_sea(next.cell) ||
                opening.bottom >= store_.grid().sea)
                return;
            is_open = is_open || sea_at(next) == Sea::open;
            if (sea_at(next) != Sea::unknown) return;
            sea_at(next) = Sea::enclosed;
            cells.push_back(next);
            ahead.push_back(next);
        });
    }
    if (!is_open && !failure_) return cells;
    for (const CellRef cell : cells) sea_at(cell) = Sea::open;
    return {};
}

void Pouring::make_ordinary(CellRef cell) {
    Tile& tile = tile_of(cell);
    if (!tile.own_spans) tile.own_spans = std::make_shared<Spans>(*tile.water.spans);
    tile.own_spans->kind[cell.cell] = Spans::Kind::open;
    tile.water.spans = tile.own_spans;
    tile.is_changed = true;
}

void Pouring::take_from_sea(CellRef start, double radius) {
    if (!tile_of(start).water.spans->is_sea(start.cell) || sea_at(start) != Sea::unknown) return;
    for (const CellRef cell : enclosed_sea(start, radius)) {
        make_ordinary(cell);
        tile_of(cell).may_move = true;
    }
}

void Pouring::cut_off_sea(std::span<const CellRef> around) {
    std::vector<std::vector<CellRef>> parts;
    bool has_open_sea = false;
    for (const CellRef cell : around) {
        if (find(cell.tile) == nullptr || sea_at(cell) != Sea::unknown) continue;
        std::vector<CellRef> part = enclosed_sea(cell, widest_enclosure);
        has_open_sea = has_open_sea || part.empty();
        if (!part.empty()) parts.push_back(std::move(part));
    }
    // A small sea that the designer made stays one.
    if (!has_open_sea && !parts.empty())
        parts.erase(std::ranges::max_element(parts, {}, &std::vector<CellRef>::size));
    for (const std::vector<CellRef>& part : parts) {
        for (const CellRef cell : part) {
            WaterTile& water = tile_of(cell).water;
            water.amount[cell.cell] = water.top(cell.cell) - water.spans->floor[cell.cell];
            added_.from_sea += water.amount[cell.cell];
            make_ordinary(cell);
        }
    }
}

}  // namespace karst::detail
