#pragma once

#include "water/water_store.hpp"

namespace karst::detail {

/// Adds water to a store and takes it away. Nothing changes until `finish`.
class Pouring {
public:
    /// Water reaches no tile for which `is_closed` says so.
    Pouring(WaterStore& store, std::function<bool(TilePos)> is_closed)
        : store_(store), is_closed_(std::move(is_closed)) {}

    /// Gives the units that it has added.
    Result<std::int64_t> pour(WorldPos at, std::int64_t units);
    Result<> fill(const Lake& lake);
    /// If new rock has parted the sea around these cells, what it encloses becomes ordinary water.
    void cut_off_sea(std::span<const CellRef> around);

    /// Writes the tiles to a store of the same grid. Gives each, and whether its water may move.
    std::map<TilePos, bool> finish(WaterStore& store) &&;

private:
    enum class Sea : std::uint8_t { unknown, enclosed, open };
    struct Tile {
        WaterTile water;
        std::vector<bool> is_seen;
        bool is_changed = false, may_move = false;
        std::vector<Sea> seas = {};  ///< For each cell, once a search has come here.
        std::shared_ptr<Spans> own_spans = {};
    };
    struct Flood;

    /// Null if it is closed, or cannot be read.
    Tile* find(TilePos at);
    Tile& tile_of(CellRef cell) { return *find(cell.tile); }
    template <class Visit>
    void for_each_neighbour(CellRef cell, Visit&& visit) {
        const auto spans_of = [&](TilePos at) {
            const Tile* tile = find(at);
            return tile != nullptr ? tile->water.spans.get() : nullptr;
        };
        for_each_way_out(cell, spans_of, visit);
    }
    std::optional<CellRef> cell_near(WorldPos point);
    void forget_visits();
    void set_amount(CellRef cell, std::int64_t amount, bool may_move);

    Flood flood(CellRef start, double radius, std::int64_t units, Height highest);
    std::int64_t add(CellRef start, std::int64_t units);
    std::int64_t take(CellRef start, std::int64_t units);

    // In pouring_sea.cpp.
    Sea& sea_at(CellRef cell);
    /// The cells of sea that are joined to one, or none if they reach further than `radius`.
    std::vector<CellRef> enclosed_sea(CellRef start, double radius);
    void make_ordinary(CellRef cell);
    /// For a lake: it leaves an enclosed part of the sea dry.
    void take_from_sea(CellRef start, double radius);

    WaterStore& store_;
    std::function<bool(TilePos)> is_closed_;
    std::map<TilePos, Tile> tiles_;
    std::optional<Error> failure_;
    WaterTotals added_;
};

/// The cell that a point is in, or that is at most two cells above it; or -1.
int cell_near(const Spans& spans, int column, Height y);

}  // namespace karst::detail
