#include "water/displacement.hpp"

namespace karst::detail {
namespace {

/// The most that displaced water raises the rest at once. More stays on top of the new rock.
constexpr std::int64_t highest_rise = 4 * cell_units;

Height overlap(const Spans& spans, int cell, Stretch with) {
    return std::min(spans.ceiling[cell], with.top) - std::max(spans.floor[cell], with.bottom);
}

/// The highest cell of a column that has some of the stretch, or -1.
int highest_in(const Spans& spans, int column, Stretch stretch) {
    for (int cell = column; spans.has(cell); cell += tile_columns) {
        if (overlap(spans, cell, stretch) > 0) return cell;
    }
    return -1;
}

void keep_sea_in_place(const WaterTile& water, Spans& after, int column) {
    const Spans& before = *water.spans;
    for (int cell = column; after.has(cell); cell += tile_columns) {
        if (!after.is_sea(cell) || after.floor[cell] == lowest_height) continue;
        // A sea that has risen takes the open ground that it reaches, unless water stands higher.
        const int same = before.cell_at(column, after.floor[cell]);
        bool is_sea = after.sea > before.sea && after.floor[cell] >= before.sea &&
                      (same < 0 || water.top(same) <= after.sea);
        for (int old = column; before.has(old); old += tile_columns) {
            is_sea = is_sea ||
                     (before.is_sea(old) &&
                      overlap(after, cell,
                              {before.floor[old], std::min(before.ceiling[old], before.sea)}) > 0);
        }
        if (!is_sea) after.kind[cell] = Spans::Kind::open;
    }
}

class Displacement {
public:
    Displacement(std::map<TilePos, ReshapedTile>& tiles, WaterTotals& totals)
        : tiles_(tiles), totals_(totals) {}

    void run() {
        for (auto& [at, tile] : tiles_) carry_over(at, tile);
        spread(true);
        std::erase_if(displaced_, [&](const auto& it) {
            return it.second == 0 || give_to_own_column(it.first, it.second, false);
        });
        spread(false);
        // Nothing is left of its cave, so it comes out above.
        for (const auto& [cell, amount] : displaced_) {
            if (!give_to_own_column(cell, amount, true)) totals_.fell_out += amount;
        }
    }

private:
    using Key = std::pair<TilePos, int>;

    void give(WaterTile& tile, int cell, std::int64_t amount) {
        const Spans& spans = *tile.spans;
        const std::int64_t room =
            spans.is_fixed(cell)
                ? 0
                : std::max(highest_height - std::max(spans.floor[cell], 0) - tile.amount[cell], 0);
        tile.amount[cell] += static_cast<Height>(std::min(amount, room));
        const std::int64_t rest = amount - std::min(amount, room);
        spans.is_sea(cell) ? totals_.from_sea -= rest : totals_.fell_out += rest;
    }

    void carry_over(TilePos at, ReshapedTile& tile) {
        const WaterTile& before = *tile.before;
        tile.columns.for_each(
            [&](int x, int z) { keep_sea_in_place(before, *tile.spans, column_of(x, z)); });
        tile.after = std::make_shared<WaterTile>(tile.spans);
        WaterTile& after = *tile.after;
        const auto cells = std::min(before.amount.size(), after.amount.size());
        std::copy_n(before.amount.begin(), cells, after.amount.begin());
        for (int axis = 0; axis < 2; ++axis)
            std::copy_n(before.flow[axis].begin(), cells, after.flow[axis].begin());
        tile.columns.for_each([&](int x, int z) {
            const int column = column_of(x, z);
            for (int cell = column; cell < after.spans->cells(); cell += tile_columns)
                after.amount[cell] = 0;
            for (int old = column; before.spans->has(old); old += tile_columns)
                carry_cell(at, before, old, after);
        });
    }

    void carry_cell(TilePos at, const WaterTile& before, int old, WaterTile& after) {
        const Stretch water{before.spans->floor[old], before.top(old)};
        if (water.size() <= 0) return;
        std::int64_t left = before.amount[old];
        for (int cell = old % tile_columns; after.spans->has(cell); cell += tile_columns) {
            Height share = overlap(*after.spans, cell, water);
            if (share <= 0) continue;
            if (!before.spans->is_sea(old)) {
                // What was pressed in stays, as long as the roof does.
                if (after.spans->ceiling[cell] >= water.top)
                    share += before.amount[old] - water.size();
                left -= share;
            } else if (after.spans->kind[cell] == Spans::Kind::covered) {
                totals_.from_sea += share;
            } else {
                continue;
            }
            give(after, cell, share);
        }
        if (left > 0) displaced_[{at, old}] = left;
    }

    bool give_to_own_column(Key key, std::int64_t amount, bool may_pass_rock) {
        const ReshapedTile& tile = tiles_.at(key.first);
        const Spans& before = *tile.before->spans;
        int found = -1;
        for (int cell = key.second % tile_columns; tile.spans->has(cell); cell += tile_columns) {
            if (tile.spans->ceiling[cell] > before.floor[key.second] &&
                (may_pass_rock || tile.spans->floor[cell] < before.ceiling[key.second]))
                found = cell;
        }
        if (found >= 0) give(*tile.after, found, amount);
        return found >= 0;
    }

    /// Shares displaced water among what is left of the water, or of the air, that it was joined
    /// to.
    void spread(bool among_water) {
        seen_.clear();
        for (const auto& [key, amount] : displaced_) {
            if (!visit(key, among_water)) continue;
            std::vector<Key> joined{key};
            for (std::size_t i = 0; i < joined.size(); ++i) {
                for_each_way_out(
                    CellRef{joined[i].first, joined[i].second},
                    [&](TilePos at) {
                        const auto found = tiles_.find(at);
                        return found != tiles_.end() ? found->second.before->spans.get() : nullptr;
                    },
                    [&](CellRef next, Stretch opening) {
                        const Key other{next.tile, next.cell};
                        const Height level = std::min(top_of(joined[i]), top_of(other));
                        if ((!among_water || opening.bottom < level) && visit(other, among_water))
                            joined.push_back(other);
                    });
            }
            share(joined, among_water);
        }
    }

    Height top_of(Key key) const { return tiles_.at(key.first).before->top(key.second); }

    bool visit(Key key, bool among_water) {
        const WaterTile& tile = *tiles_.at(key.first).before;
        std::vector<bool>& seen = seen_.try_emplace(key.first, tile.amount.size()).first->second;
        if (seen[key.second] || (among_water && !tile.is_wet(key.second))) return false;
        seen[key.second] = true;
        return true;
    }

    void share(std::span<const Key> joined, bool among_water) {
        std::vector<std::pair<WaterTile*, int>> heirs;
        for (const auto& [at, old] : joined) {
            const ReshapedTile& tile = tiles_.at(at);
            const Spans& before = *tile.before->spans;
            const int cell = highest_in(
                *tile.spans, old % tile_columns,
                {before.floor[old], among_water ? tile.before->top(old) : before.ceiling[old]});
            if (cell >= 0) heirs.emplace_back(tile.after.get(), cell);
        }
        const std::int64_t count = std::ssize(heirs);
        const std::int64_t most = among_water ? count * highest_rise : count > 0 ? INT64_MAX : 0;
        std::int64_t shared = 0;
        for (const Key& key : joined) {
            const auto found = displaced_.find(key);
            if (found == displaced_.end()) continue;
            const std::int64_t taken = std::min(found->second, most - shared);
            found->second -= taken;
            shared += taken;
        }
        for (std::int64_t i = 0; i < count; ++i) {
            const auto& heir = heirs[static_cast<std::size_t>(i)];
            give(*heir.first, heir.second, shared / count + (i < shared % count ? 1 : 0));
        }
    }

    std::map<TilePos, ReshapedTile>& tiles_;
    WaterTotals& totals_;
    std::map<Key, std::int64_t> displaced_;  ///< By the cell that it was in.
    std::map<TilePos, std::vector<bool>> seen_;
};

}  // namespace

void displace_water(std::map<TilePos, ReshapedTile>& tiles, WaterTotals& totals) {
    Displacement(tiles, totals).run();
}

}  // namespace karst::detail
