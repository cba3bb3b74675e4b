#include "water/water_system.hpp"

#include <ranges>

#include "core/checks.hpp"
#include "core/hash.hpp"
#include "schema/field_checks.hpp"
#include "water/pouring.hpp"
#include "water/span_sampler.hpp"

namespace karst::detail {
namespace {

/// Of WorldOptions::chunk_budget.
constexpr std::int64_t budget_divisor = 8;
/// Tiles around a point that a survey looks at, and how many it remembers.
constexpr int survey_reach = 3;
constexpr std::size_t most_surveyed = 1 << 16;
/// Moving tiles that a start reads at once.
constexpr int most_preloaded = 128;

std::uint64_t hash_terrain(const VolumeSet& volumes) {
    std::uint64_t sum = 0;
    for (const VolumeState& volume : volumes.all()) {
        if (holds_water(volume)) sum += volume.ground_hash();
    }
    return sum;
}

/// Whether the sea has a way into a dry cell.
bool is_leaking(const Spans& spans) {
    bool is_leaking = false;
    for (int cell = 0; cell < spans.cells() && !is_leaking; ++cell) {
        if (!spans.has(cell) || spans.is_fixed(cell) || spans.floor[cell] >= spans.sea) continue;
        for_each_way_out(
            CellRef{{}, cell}, [&](TilePos at) { return at == TilePos{} ? &spans : nullptr; },
            [&](CellRef next, Stretch opening) {
                is_leaking = is_leaking || (spans.is_sea(next.cell) && opening.bottom < spans.sea);
            });
    }
    return is_leaking;
}

}  // namespace

Result<> check_water(const WaterDef& def) {
    if (auto checked = check(FieldView(def)); !checked) return within("water", checked.error());
    const double limit = WaterDef::max_height * def.cell_size;
    Checks checks;
    checks.range("water: sea_level", def.sea_level.value_or(0), -limit, limit, "m");
    for (const Lake& lake : def.lakes)
        checks.range("water: a lake's Y", lake.position.y, -limit, limit, "m");
    return checks.result();
}

WaterSystem::WaterSystem(VolumeSet& volumes, Saver& saver, const Viewers& viewers,
                         JobSystem* workers, const WorldOptions& options, Hooks hooks)
    : viewers_(viewers),
      hooks_(std::move(hooks)),
      budget_(options.water_budget),
      has_visuals_(options.visuals),
      store_(volumes, {}, OwnGround(options.own_ground)),
      solver_(store_, workers, std::bind_front(&WaterSystem::is_closed, this)),
      saves_(store_, saver, options.chunk_budget / budget_divisor),
      levels_(store_, hooks_.report_level),
      stream_(store_, options.mesh_output) {}

Result<> WaterSystem::open(const WaterDef& def) {
    if (auto checked = check_water(def); !checked) return checked;
    WaterSaves::Loaded loaded = saves_.load();
    if (!loaded.setup) {
        setup_.of_layout = def;
        return def == WaterDef{} && rivers_.empty() ? Result<>{} : restart(def);
    }
    setup_ = *std::move(loaded.setup);
    has_begun_ = true;
    std::erase_if(setup_.unloaded, [names = store_.volumes().ids_by_name()](const auto& it) {
        return names.contains(it.first);
    });
    solver_.define(with_rivers(setup_.def));
    if (setup_.ground != hash_terrain(store_.volumes())) loaded.awake = store_.map().tiles();
    for (const TilePos tile : loaded.awake) solver_.disturb(tile, true);
    // An update does not wait for them, so a flood would lose its first steps.
    for (const TilePos tile : loaded.awake | std::views::take(most_preloaded)) {
        Rect::of(tile).grown(1).for_each([&](int x, int z) {
            if (!is_closed({z, x})) static_cast<void>(store_.read({z, x}));
        });
    }
    if (std::exchange(setup_.of_layout, def) == def) {
        hand_on_changes();
        return {};
    }
    // Another size would take away the water that players have left.
    WaterDef next = def;
    if (!store_.map().empty()) next.cell_size = setup_.def.cell_size;
    return set_def(next);
}

WaterTotals WaterSystem::totals() const {
    WaterTotals totals = store_.is_replica() ? received_ : store_.totals();
    totals.unit = store_.grid().unit();
    if (!store_.is_replica()) totals.is_resting = solver_.is_resting();
    return totals;
}

std::uint64_t WaterSystem::hash() const {
    auto hash = static_cast<std::uint64_t>(store_.grid().sea - lowest_height);
    for (const TilePos tile : store_.map().tiles()) {
        const auto own = static_cast<std::int64_t>(store_.map().find(tile)->summary().hash);
        hash = combine(combine(combine(hash, tile.x), tile.z), own);
    }
    return hash;
}

Result<> WaterSystem::set_def(const WaterDef& def) {
    if (auto checked = check_water(def); !checked) return checked;
    if (def.cell_size != setup_.def.cell_size) return restart(def);
    std::vector<Lake> lakes;
    std::ranges::copy_if(def.lakes, std::back_inserter(lakes), [&](const Lake& lake) {
        return std::ranges::count(setup_.def.lakes, lake) == 0;
    });
    set_sea(def.sea_level);
    Result<> filled = fill(lakes);
    if (filled) setup_.def = def;
    if (!filled) set_sea(setup_.def.sea_level);
    solver_.define(with_rivers(setup_.def));
    is_setup_saved_ = false;
    hand_on_changes();
    return filled;
}

Result<> WaterSystem::restart(const WaterDef& def) {
    // The lakes are filled apart first, so that a failure to read the ground changes nothing.
    WaterStore fresh = store_.blank({def.cell_size, def.sea_level});
    Pouring pouring(fresh, [&](TilePos tile) { return is_closed_in(fresh.grid(), tile); });
    for (const WaterDef all = with_rivers(def); const Lake& lake : all.lakes) {
        if (auto filled = pouring.fill(lake); !filled) return filled;
    }
    setup_.def = def;
    solver_.clear();
    store_.clear(fresh.grid());
    for (const auto& [tile, may_move] : std::move(pouring).finish(store_))
        solver_.disturb(tile, may_move);
    solver_.define(with_rivers(def));
    follow_grid();
    is_setup_saved_ = false;
    hand_on_changes();
    return {};
}

Result<> WaterSystem::fill(std::span<const Lake> lakes) {
    Pouring pouring(store_, std::bind_front(&WaterSystem::is_closed, this));
    for (const Lake& lake : lakes) {
        if (auto filled = pouring.fill(lake); !filled) return filled;
    }
    for (const auto& [tile, may_move] : std::move(pouring).finish(store_))
        solver_.disturb(tile, may_move);
    return {};
}

void WaterSystem::set_sea(std::optional<double> level) {
    const Height sea = WaterGrid(store_.grid().cell, level).sea;
    if (sea == store_.grid().sea) return;
    store_.set_sea(sea);
    if (!store_.is_replica()) {
        for (const TilePos tile : store_.map().tiles()) solver_.disturb(tile, true);
    }
    follow_grid();
}

void WaterSystem::follow_grid() {
    surveyed_.clear();
    viewers_surveyed_.reset();
    stream_.follow_grid();
    levels_.report_all();
}

Result<double> WaterSystem::pour(WorldPos at, double cubic_metres) {
    Checks checks;
    checks.position("the place", at)
        .range("the water to pour", cubic_metres, -Water::max_pour, Water::max_pour, "m³");
    if (checks.failed()) return checks.error();
    for (const VolumeView* volume : store_.volumes().finder().around(at)) {
        if (volume->traits().has_owner &&
            volume->bounds().contains(voxel_at(volume->frame().to_voxels(at))))
            return Error{ErrorCode::not_allowed, "an interior holds no water"};
    }
    const double unit = store_.grid().unit();
    Pouring pouring(store_, std::bind_front(&WaterSystem::is_closed, this));
    const Result<std::int64_t> poured = pouring.pour(at, std::llround(cubic_metres / unit));
    if (poured) {
        for (const auto& [tile, may_move] : std::move(pouring).finish(store_))
            solver_.disturb(tile, may_move);
    }
    hand_on_changes();
    return poured ? Result<double>(static_cast<double>(*poured) * unit) : poured.error();
}

void WaterSystem::receive(double cell_size, std::optional<double> sea_level,
                          const WaterTotals& totals) {
    received_ = totals;
    setup_.def = {.sea_level = sea_level, .cell_size = cell_size};
    if (cell_size != store_.grid().cell) {
        store_.clear({cell_size, sea_level});
        follow_grid();
    }
    set_sea(sea_level);
}

void WaterSystem::survey(WorldPos point) {
    if (!store_.grid().has_sea()) return;
    const TilePos middle = store_.grid().tile_at(point);
    if (surveyed_.size() > most_surveyed) surveyed_.clear();
    if (const auto known = surveyed_.find(middle); known != surveyed_.end() && known->second)
        return;
    Rect::of(middle).grown(survey_reach).for_each([&](int x, int z) {
        if (surveyed_.try_emplace({z, x}).second) unsurveyed_.push_back({z, x});
    });
    surveyed_[middle] = true;
}

void WaterSystem::survey_next(const Deadline& deadline) {
    if (std::exchange(viewers_surveyed_, viewers_.revision()) != viewers_.revision() &&
        store_.grid().has_sea()) {
        for (const auto& [id, viewer] : viewers_.all()) {
            if (!Viewers::is_of_body(id)) survey(viewer.position);
        }
    }
    for (; !unsurveyed_.empty() && !deadline.passed(); unsurveyed_.pop_back()) {
        const TilePos tile = unsurveyed_.back();
        if (store_.map().find(tile) ||
            !may_have_sea(store_.volumes().finder(), store_.grid(), tile))
            continue;
        const Result<SharedTile> water = store_.peek(tile);
        if (!water) return;
        if (is_leaking(*(*water)->spans)) solver_.disturb(tile, true);
    }
}

bool WaterSystem::is_closed_in(const WaterGrid& grid, TilePos tile) const {
    return std::ranges::any_of(setup_.unloaded, [&](const auto& it) {
        return grid.columns_in(it.second).tiles().contains(tile.x, tile.z);
    });
}

void WaterSystem::update(double seconds) {
    if (!has_begun_ && !is_used() && !stream_.has_pieces()) return;
    const Deadline deadline(budget_);
    if (!store_.is_replica()) {
        // The rest is for meshes.
        solver_.update(seconds, Deadline(has_visuals_ ? budget_ * 0.6 : budget_));
        survey_next(Deadline(deadline.seconds_left() / 4));
    }
    hand_on_changes();
    levels_.update(seconds);
    if (has_visuals_) stream_.update(viewers_, seconds, deadline);
    if (!store_.is_replica())
        saves_.update(seconds, viewers_, std::bind_front(&FlowSolver::has, &solver_));
}

void WaterSystem::finish_meshing() {
    hand_on_changes();
    if (has_visuals_) stream_.finish(viewers_);
}

void WaterSystem::hand_on_changes() {
    const TileChanges changes = store_.take_changes();
    stream_.follow(changes);
    levels_.follow(changes);
    has_begun_ = has_begun_ || !changes.empty();
    if (store_.is_replica()) return;
    if (!changes.empty()) hooks_.tell_servers(changes);
    has_begun_ = has_begun_ || setup_.def != WaterDef{} || store_.totals().poured != 0;
    if (!has_begun_) return;
    if (!std::exchange(is_setup_saved_, true)) {
        setup_.ground = hash_terrain(store_.volumes());
        saves_.save(setup_);
    }
    saves_.save(changes, solver_.awake());
}

}  // namespace karst::detail
