#include "tile_scheduler.hpp"

#include <atomic>
#include <chrono>
#include <string>

#include "boxes.hpp"

namespace karst::recast {
namespace {

/// In cells. Heights are rounded outward to this, so that an agent on a slope seldom asks for more.
constexpr double height_step = 64;
/// In cells. With the rounding and an agent's height it fits the 13 bits of Recast's half cells.
constexpr double max_area_height = 3600;
constexpr double max_column_height = max_area_height + 2 * height_step;
constexpr std::size_t max_spare_tiles = 1024;
constexpr int jobs_for_each_worker = 4;
/// Bounds the memory that snapshots hold while `finish` works.
constexpr std::size_t finishing_batch = 64;

Error areas_too_large(const std::string& what, double limit, const std::string& unit) {
    return {ErrorCode::too_large, "the navigation mesh would " + what + " the limit of " +
                                      std::to_string(std::llround(limit)) + " " + unit};
}

Error tile_too_large(WorldPos corner, const std::string& why) {
    return {ErrorCode::too_large,
            "the navigation tile at x = " + std::to_string(std::llround(corner.x)) +
                ", z = " + std::to_string(std::llround(corner.z)) + " is left empty: " + why};
}

/// Built-in ground is meshed in less time than Recast then takes. A game's may take any time,
/// and so may a formula.
bool has_generator(const World& world) {
    return std::ranges::any_of(world.volumes(), [](const Volume& volume) {
        const auto* terrain = std::get_if<Terrain>(&volume.def().base);
        return terrain != nullptr && (!terrain->generator.empty() || !terrain->formula.empty() ||
                                      !terrain->biomes.empty());
    });
}

}  // namespace

/// Runs once, on whichever thread comes to it first. It takes the snapshot itself, since that may
/// wait for the storage.
class TileScheduler::Job {
public:
    Job(WorldView world, TileInput input) : world_(std::move(world)), input_(std::move(input)) {}

    void run() {
        if (is_taken_.exchange(true)) return;
        mesh(SIZE_MAX);
        if (outcome_) data_ = build_tile(input_);
        is_done_ = true;
        is_done_.notify_all();
    }

    /// For a job that no worker has: meshes one more piece, or with none left does the rest.
    void step() {
        if (!rock_ || meshed_ < rock_->parts()) return mesh(1);
        run();
    }

    bool is_done() const { return is_done_; }
    void wait() const { is_done_.wait(false); }
    std::optional<TileData> take() { return std::move(data_); }
    const Result<>& outcome() const { return outcome_; }

private:
    void mesh(std::size_t most) {
        if (!rock_) {
            const Result<Snapshot> taken = world_.snapshot(within_world(input_.region));
            if (!taken) outcome_ = taken.error();
            rock_ = taken ? *taken : Snapshot();
            input_.water = *rock_;
            auto plants = world_.plant_colliders(within_world(input_.region));
            if (!plants) outcome_ = plants.error();
            if (plants) input_.plants = *std::move(plants);
        }
        const std::size_t first = meshed_;
        meshed_ += std::min(most, rock_->parts() - first);
        std::ranges::move(rock_->mesh(first, meshed_), std::back_inserter(input_.rock));
    }

    WorldView world_;
    std::optional<Snapshot> rock_;
    std::size_t meshed_ = 0;
    TileInput input_;
    Result<> outcome_;
    std::optional<TileData> data_;
    std::atomic<bool> is_taken_ = false, is_done_ = false;
};

TileScheduler::TileScheduler(const NavigationDef& def)
    : mesh_(std::make_unique<WalkMesh>(Grid{
          def.agent, def.cell_size, static_cast<int>(std::lround(def.tile_size / def.cell_size))})),
      ground_(def.ground ? std::make_shared<const GameGeometry>(def.ground) : nullptr),
      workers_(def.jobs == nullptr && def.threads > 0 ? std::make_unique<Workers>(def.threads)
                                                      : nullptr),
      jobs_(workers_ ? workers_.get() : def.jobs),
      budget_(def.budget) {}

NavigationStats TileScheduler::stats() const {
    NavigationStats counts = mesh_->stats();
    counts.waiting = std::ranges::count_if(
        columns_, [](const auto& entry) { return entry.second.is_stale || entry.second.job; });
    counts.built = built_;
    counts.failed = failed_;
    return counts;
}

Result<> TileScheduler::keep(std::vector<Bounds> areas) {
    const Result<std::map<TilePos, Extent>> wanted = columns_of(areas);
    if (!wanted) return wanted.error();
    if (!areas.empty()) centre_on(middle(areas.front()));
    areas_ = std::move(areas);
    for (auto& [tile, column] : columns_) column.is_wanted = false;
    for (const auto& [tile, extent] : *wanted) {
        Column& column = columns_.try_emplace(tile, Column{extent}).first->second;
        column.is_wanted = true;
        column.extent.distance = extent.distance;
        if (extent.bottom >= column.extent.bottom && extent.top <= column.extent.top) continue;
        column.extent = extent;
        column.is_stale = true;
    }
    drop_spare(columns_.size() <=
               std::min<std::size_t>(wanted->size() + max_spare_tiles, Navigation::max_tiles));
    return {};
}

Result<> TileScheduler::update(const World& world) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point began = Clock::now();
    if (const std::vector<Bounds>& changes = world.events().reshaped; !changes.empty()) {
        for (auto& [tile, column] : columns_) {
            const Bounds region =
                mesh_->grid().region(tile, column.extent.bottom, column.extent.top);
            const auto touches = [&](const Bounds& change) { return overlap(change, region); };
            column.is_stale = column.is_stale || std::ranges::any_of(changes, touches);
        }
        drop_spare(true);
    }
    Result<> outcome;
    int under_way = land_finished(outcome);
    const auto is_over = [&] {
        return std::chrono::duration<double>(Clock::now() - began).count() >= budget_;
    };
    // With no workers: does a job, or as much as there is time for. Gives whether time is left.
    const auto work_on = [&](Job& job) {
        if (!has_generator(world)) job.run();
        while (!job.is_done()) {
            job.step();
            if (is_over()) return false;
        }
        return !is_over();
    };
    bool has_time = true;
    for (const auto& [tile, column] : columns_) {
        if (jobs_ == nullptr && column.job) has_time = work_on(*column.job);
    }
    for (const TilePos tile : has_time ? startable() : std::vector<TilePos>()) {
        if (jobs_ != nullptr && under_way++ >= jobs_for_each_worker * jobs_->worker_count()) break;
        start(ground_of(world), tile);
        if (jobs_ != nullptr ? is_over() : !work_on(*columns_.at(tile).job)) break;
    }
    if (jobs_ == nullptr) land_finished(outcome);
    return outcome;
}

Result<> TileScheduler::finish(const WorldGround& world) {
    Result<> outcome;
    while (true) {
        // This thread takes what no worker has begun, so a busy host cannot keep it waiting.
        for (const auto& [tile, column] : columns_) {
            if (column.job) column.job->run();
        }
        for (const auto& [tile, column] : columns_) {
            if (column.job) column.job->wait();
        }
        land_finished(outcome);
        std::vector<TilePos> tiles = startable();
        if (tiles.empty()) return outcome;
        tiles.resize(std::min(tiles.size(), finishing_batch));
        for (const TilePos tile : tiles) start(world, tile);
    }
}

Result<std::map<TilePos, TileScheduler::Extent>> TileScheduler::columns_of(
    std::span<const Bounds> areas) const {
    const Grid& grid = mesh_->grid();
    const double step = height_step * grid.cell_size;
    std::map<TilePos, Extent> columns;
    for (const Bounds& area : areas) {
        const Bounds range = Navigation::around(middle(areas.front()), Navigation::max_spread);
        if (!holds(range, area.min) || !holds(range, area.max))
            return areas_too_large("spread past", Navigation::max_spread, "m");
        const TilePos first = grid.tile_at(area.min);
        const TilePos last = grid.tile_at(area.max);
        for (TilePos tile = first; tile.z <= last.z;
             tile = tile.x < last.x ? TilePos{tile.x + 1, tile.z} : TilePos{first.x, tile.z + 1}) {
            const Extent asked{
                std::floor(area.min.y / step) * step, std::ceil(area.max.y / step) * step,
                length(middle(grid.region(tile, area.min.y, area.max.y)) - middle(area))};
            Extent& all = columns.try_emplace(tile, asked).first->second;
            all = {std::min(all.bottom, asked.bottom), std::max(all.top, asked.top),
                   std::min(all.distance, asked.distance)};
            if (all.top - all.bottom > max_column_height * grid.cell_size)
                return areas_too_large("be taller than", max_area_height * grid.cell_size, "m");
            if (columns.size() > Navigation::max_tiles)
                return areas_too_large("be larger than", Navigation::max_tiles, "tiles");
        }
    }
    return columns;
}

void TileScheduler::centre_on(WorldPos point) {
    Grid grid = mesh_->grid();
    // With the spread of the areas, no float then passes 16,384, and all are within a millimetre.
    if (length(point - grid.origin()) < Navigation::max_spread) return;
    const double step = height_step * grid.cell_size;
    grid.home = grid.tile_at(point);
    grid.level = std::floor(point.y / step) * step;
    columns_.clear();
    mesh_ = std::make_unique<WalkMesh>(grid);
}

void TileScheduler::drop_spare(bool stale_only) {
    std::erase_if(columns_, [&](const auto& entry) {
        const bool goes = !entry.second.is_wanted && (entry.second.is_stale || !stale_only);
        if (goes) mesh_->set(entry.first, {});
        return goes;
    });
}

std::vector<TilePos> TileScheduler::startable() const {
    std::vector<TilePos> tiles;
    for (const auto& [tile, column] : columns_) {
        if (column.is_stale && !column.job) tiles.push_back(tile);
    }
    std::ranges::stable_sort(tiles, {},
                             [&](TilePos tile) { return columns_.at(tile).extent.distance; });
    return tiles;
}

void TileScheduler::start(const WorldGround& world, TilePos tile) {
    Column& column = columns_.at(tile);
    column.is_stale = false;
    const Bounds region = mesh_->grid().region(tile, column.extent.bottom, column.extent.top);
    column.job = std::make_shared<Job>(
        world.view, TileInput{mesh_->grid(), tile, region, {}, ground_, world.patches_in(region)});
    if (jobs_ == nullptr) return;
    jobs_->submit([job = std::weak_ptr(column.job)] {
        if (const std::shared_ptr<Job> wanted = job.lock()) wanted->run();
    });
}

int TileScheduler::land_finished(Result<>& outcome) {
    int under_way = 0;
    std::vector<std::pair<TilePos, TileData>> crowded_out;
    const auto fail = [&](TilePos tile, const std::string& why) {
        ++failed_;
        outcome = tile_too_large(mesh_->grid().corner(tile, 0), why);
    };
    for (auto& [tile, column] : columns_) {
        if (!column.job) continue;
        if (!column.job->is_done()) {
            ++under_way;
            continue;
        }
        std::optional<TileData> data = column.job->take();
        // A view cannot read a volume that has left the world since, which makes the tile stale.
        if (!column.job->outcome() && !column.is_stale) outcome = column.job->outcome();
        column.job.reset();
        ++built_;
        if (!data) fail(tile, "it is too complex; use a smaller tile_size or a larger cell_size");
        if (!mesh_->set(tile, data ? *data : TileData{}))
            crowded_out.emplace_back(tile, *std::move(data));
    }
    if (!crowded_out.empty()) drop_spare(false);
    for (const auto& [tile, data] : crowded_out) {
        if (columns_.contains(tile) && !mesh_->set(tile, data))
            fail(tile, "the mesh has too many tiles for its most complex one; keep smaller areas");
    }
    return under_way;
}

}  // namespace karst::recast
