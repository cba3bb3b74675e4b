#include "water/level_changes.hpp"

namespace karst::detail {
namespace {

constexpr double report_interval = 0.5;
/// Metres.
constexpr double least_change = 0.1;
/// Ground so many metres under a level may become too deep to wade, or shallow enough.
constexpr double wading_range = 2;

}  // namespace

void LevelChanges::report_all() const {
    const std::optional<Bounds> ground = store_.volumes().bounds();
    if (ground) report_(*ground);
}

void LevelChanges::update(double seconds) {
    until_next_ -= seconds;
    if (pending_.empty()) return;
    const bool is_due = until_next_ <= 0;
    if (is_due) until_next_ = report_interval;
    static const TileSummary dry;
    for (auto it = pending_.begin(); it != pending_.end();) {
        auto& [tile, before] = *it;
        const SharedRecord& now = store_.map().find(tile);
        const bool is_final = !now || !now->is_moving();
        if ((is_final || is_due) &&
            compare(tile, before ? before->summary() : dry, now ? now->summary() : dry, is_final))
            before = now;
        it = is_final ? pending_.erase(it) : std::next(it);
    }
}

bool LevelChanges::compare(TilePos tile, const TileSummary& before, const TileSummary& now,
                           bool is_final) const {
    constexpr int side = TileSummary::block_side;
    const WaterGrid& grid = store_.grid();
    const Height least = grid.height_of(least_change);
    Rect columns;
    Stretch heights{highest_height, lowest_height};
    const auto include = [&](Stretch more) {
        heights = {std::min(heights.bottom, more.bottom), std::max(heights.top, more.top)};
    };
    for (int i = 0; i < std::ssize(now.blocks); ++i) {
        const TileSummary::Block &one = before.blocks[i], &other = now.blocks[i];
        const bool are_wet = one.depth > 0 && other.depth > 0;
        if (are_wet ? std::abs(one.level - other.level) * TileSummary::level_step < least
                    : one.depth == other.depth)
            continue;
        const int x = i % TileSummary::side * side, z = i / TileSummary::side * side;
        columns = columns | Rect{x, x + side, z, z + side}.grown(side / 2);
        for (const TileSummary::Block* block : {&one, &other}) {
            const Height level = block->level * TileSummary::level_step;
            if (block->depth > 0)
                include({level - (are_wet ? 0 : block->depth * TileSummary::depth_step), level});
        }
    }
    // The blocks show neither small changes, nor water that lies under other water.
    if (is_final ? before.hash != now.hash
                 : columns.empty() &&
                       std::abs(now.amount - before.amount) > std::int64_t{least} * tile_columns) {
        columns = Rect::whole_tile().grown(1);
        for (const Stretch wet : {before.heights, now.heights}) {
            if (wet.size() > 0) include(wet);
        }
    }
    if (columns.empty() || heights.size() < 0) return false;
    Bounds box = grid.bounds_of(tile, columns, heights.bottom, heights.top);
    box.min.y -= wading_range;
    report_(box);
    return true;
}

}  // namespace karst::detail
