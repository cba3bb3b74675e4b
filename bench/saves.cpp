#include "saves.hpp"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <filesystem>
#include <random>
#include <thread>

#include <karst/sqlite.hpp>
#include <karst/world.hpp>

#include "gauges.hpp"
#include "save/format.hpp"

namespace karst::bench {
namespace {

namespace fs = std::filesystem;

constexpr double dig_radius = 0.9;

/// Counts the bytes of keys and values that pass to another storage.
class Meter final : public Storage {
public:
    explicit Meter(std::unique_ptr<Storage> storage) : storage_(std::move(storage)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override { return storage_->get(key); }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return storage_->scan(prefix, visit);
    }
    Result<> commit(std::span<const Write> writes, std::span<const Lease> /*leases*/) override {
        for (const Write& write : writes)
            written += write.key.size() + (write.value ? write.value->size() : 0);
        return storage_->commit(writes, {});
    }

    std::atomic<std::size_t> written = 0;

private:
    std::unique_ptr<Storage> storage_;
};

/// Pits 6 m apart in the hills, in a square that grows from the middle.
WorldPos pit(const World& world, int number) {
    const int ring = static_cast<int>(std::sqrt(number));
    const int along = number - ring * ring;
    const double x = 6.0 * std::min(along, ring) + 0.37 * (number % 5);
    const double z = 6.0 * std::min(2 * ring - along, ring) + 0.29 * (number % 7);
    return {x, world.ground_height(x, z)->value(), z};
}

/// SQLite files of the 8 km hills with so many dug chunks, each made once.
class DugSaves {
public:
    DugSaves() { fs::create_directory(folder_); }
    DugSaves(const DugSaves&) = delete;
    DugSaves& operator=(const DugSaves&) = delete;
    ~DugSaves() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

    fs::path file(std::int64_t chunks) const {
        fs::path path = folder_ / std::to_string(chunks);
        if (fs::exists(path)) return path;
        const auto storage = open_sqlite(path);
        auto world = World::create(make_horizon(8000), {.storage = storage->get()});
        for (int i = 0; world->volumes()[0].stats().chunks < chunks; ++i) {
            if (!world->edit(Dig{{Sphere{pit(*world, i), 2 * dig_radius}}})) break;
            world->update(0);
        }
        return path;
    }

    fs::path copy(std::int64_t chunks) const {
        fs::copy_file(file(chunks), folder_ / "copy", fs::copy_options::overwrite_existing);
        return folder_ / "copy";
    }

    /// Where no file is.
    fs::path blank() const { return folder_ / ("blank-" + std::to_string(std::random_device()())); }

private:
    fs::path folder_ =
        fs::temp_directory_path() / ("karst-bench-" + std::to_string(std::random_device()()));
};

const DugSaves& dug_saves() {
    static const DugSaves saves;
    return saves;
}

double kilobytes_under(Storage& storage, const std::string& prefix) {
    std::size_t bytes = 0;
    static_cast<void>(
        storage.scan(prefix, [&](std::string_view /*key*/, ByteView value) -> Result<> {
            bytes += value.size();
            return {};
        }));
    return static_cast<double>(bytes) / 1000;
}

Layout make_hills(double side) {
    return {
        .volumes = {{.name = "land", .base = Terrain{Preset::hills}, .size = {side, 128, side}}}};
}

/// As the console's `stress` digs them. They are found in a world of their own, which warms no
/// cache of the one that is timed.
std::vector<Edit> scattered_holes(int count, double side) {
    const auto world = World::create(make_hills(side));
    std::seed_seq seed{1};
    std::mt19937_64 random(seed);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random() >> 11) * 0x1p-53;
    };
    std::vector<Edit> holes;
    while (std::ssize(holes) < count) {
        const double x = between(-side / 2, side / 2);
        const double z = between(-side / 2, side / 2);
        if (const std::optional<double> height = *world->ground_height(x, z))
            holes.emplace_back(Dig{{Sphere{{x, *height, z}, between(1, 3)}}});
    }
    return holes;
}

/// Of all threads.
double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

template <class Work>
double cpu_seconds_of(Work&& work) {
    const double start = cpu_seconds();
    work();
    return cpu_seconds() - start;
}

void dig_all(benchmark::State& state, World& world, std::span<const Edit> holes) {
    for (const Edit& hole : holes) {
        if (!world.edit(hole).ok()) return state.SkipWithError("no dig");
    }
}

}  // namespace

void save_scattered_holes(benchmark::State& state, int holes_in_save) {
    constexpr int count = 4000;
    const std::vector<Edit> holes = scattered_holes(count, 4000);
    while (state.KeepRunning()) {
        const auto storage = make_memory_storage();
        auto world =
            World::create(make_hills(4000), {.storage = storage.get(), .chunk_budget = 1 << 30});
        double digging = 0;
        double saving = 0;
        for (int i = 0; i < count; i += holes_in_save) {
            digging += cpu_seconds_of(
                [&] { dig_all(state, *world, std::span(holes).subspan(i, holes_in_save)); });
            saving += cpu_seconds_of([&] {
                if (!world->save()) state.SkipWithError("no save");
            });
        }
        state.counters["dig_us"] = digging * 1e6 / count;
        state.counters["save_us"] = saving * 1e6 / count;
        state.counters["ratio"] = saving / digging;
        state.counters["hole_KB"] = kilobytes_under(*storage, {}) / count;
    }
}

// It updates after every 100 holes. The costs are of all threads, in the first, the third and the
// last tenth; the first ends before much has to be saved.
void dig_scattered_holes(benchmark::State& state, const ScatteredDigs& digs) {
    constexpr int holes_in_update = 100;
    const std::vector<Edit> holes = scattered_holes(digs.holes, digs.side);
    while (state.KeepRunning()) {
        const auto storage = digs.has_save ? *open_sqlite(dug_saves().blank()) : nullptr;
        const double heap_before = heap_megabytes();
        auto world = World::create(make_hills(digs.side),
                                   {.threads = digs.threads,
                                    .storage = storage.get(),
                                    .chunk_budget = std::int64_t{digs.budget_megabytes} << 20});
        std::array<double, 10> seconds{};
        double peak = 0;
        for (int done = 0; done < digs.holes;) {
            double& tenth = seconds[seconds.size() * done / digs.holes];
            tenth += cpu_seconds_of([&] {
                dig_all(state, *world, std::span(holes).subspan(done, holes_in_update));
                done += holes_in_update;
                const bool is_due = digs.holes_in_save > 0 && done % digs.holes_in_save == 0;
                if (is_due && !world->save()) state.SkipWithError("no save");
                world->update(0);
            });
            peak = std::max(peak, heap_megabytes() - heap_before);
        }
        const double to_microseconds = 1e7 / digs.holes;
        state.counters["first_us"] = seconds[0] * to_microseconds;
        state.counters["third_us"] = seconds[2] * to_microseconds;
        state.counters["last_us"] = seconds[9] * to_microseconds;
        state.counters["peak_heap_MB"] = peak;
        state.counters["budget_MB"] = digs.budget_megabytes * 0x1p20 / 1e6;
    }
}

void redefine_dug_volume(benchmark::State& state, double rise) {
    const std::vector<Edit> holes = scattered_holes(800, 1000);
    VolumeDef next = make_hills(1000).volumes[0];
    if (rise != 0) std::get<Terrain>(next.base).base_level = rise;
    while (state.KeepRunning()) {
        auto world = World::create(make_hills(1000));
        const double digging = cpu_seconds_of([&] { dig_all(state, *world, holes); });
        const double redefining = cpu_seconds_of([&] {
            if (!world->redefine_volume({1}, next).ok()) state.SkipWithError("not redefined");
        });
        state.SetIterationTime(redefining);
        state.counters["ratio"] = redefining / digging;
    }
}

void add_tiles(benchmark::State& state, int count, double size) {
    constexpr int tiles_in_row = 64;
    const Terrain hills{.preset = Preset::hills, .tiling = Tiling{.size = size}};
    while (state.KeepRunning()) {
        auto world = World::create({.volumes = {{.name = "land", .base = hills}}});
        std::array<double, 4> seconds{};
        for (int i = 1; i < count; ++i) {
            seconds[seconds.size() * i / count] += cpu_seconds_of([&] {
                if (!world->add_tile({1}, i % tiles_in_row, i / tiles_in_row).ok())
                    state.SkipWithError("no tile");
            });
        }
        state.counters["first_us"] = seconds.front() * 4e6 / count;
        state.counters["last_us"] = seconds.back() * 4e6 / count;
    }
}

void save_digs(benchmark::State& state, const Digs& digs) {
    while (state.KeepRunning()) {
        state.PauseTiming();
        const auto storage = make_memory_storage();
        auto world = World::create(make_layout(digs), {.storage = storage.get()});
        for (const Sphere& sphere : digs.spheres) {
            if (!world->edit(Dig{{sphere}})) return state.SkipWithError("no dig");
        }
        state.ResumeTiming();
        if (!world->save()) return state.SkipWithError("no save");
        state.PauseTiming();
        const Volume volume = world->volumes()[0];
        state.counters["chunks"] = static_cast<double>(volume.stats().chunks);
        state.counters["chunk_KB"] =
            kilobytes_under(*storage, detail::VolumeKeys(volume.def().name, 0).chunk_prefix(0));
        state.counters["all_KB"] = kilobytes_under(*storage, {});
        state.ResumeTiming();
    }
}

// The time is what the host's thread spends to begin the save and to take in its end.
void save_one_more_dig(benchmark::State& state, std::int64_t chunks) {
    Meter storage(*open_sqlite(dug_saves().copy(chunks)));
    auto world = World::create(make_horizon(8000), {.threads = 1,
                                                    .storage = &storage,
                                                    .saves = {.interval = SaveOptions::never},
                                                    .visuals = false});
    int digs = 0;
    double seconds_to_disk = 0;
    while (state.KeepRunning()) {
        const WorldPos floor = pit(*world, digs++ * 7 % 400);
        if (!world->edit(Dig{{Sphere{floor, dig_radius}}})) return state.SkipWithError("no dig");
        const auto start = Clock::now();
        double stall = seconds_of([&] { static_cast<void>(world->save_in_background()); });
        for (bool is_saved = false; !is_saved; is_saved = !world->events().saves.empty()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            const double update = seconds_of([&] { world->update(0); });
            if (!world->events().saves.empty()) stall += update;
        }
        seconds_to_disk += seconds_since(start);
        state.SetIterationTime(stall);
    }
    state.counters["written_KB"] = static_cast<double>(storage.written) / 1000 / digs;
    state.counters["to_disk_ms"] = seconds_to_disk * 1000 / digs;
}

// Until a player who stands among the pits has collision within 10 m.
void open_dug_save(benchmark::State& state, std::int64_t chunks) {
    const fs::path file = dug_saves().file(chunks);
    while (state.KeepRunning()) {
        const double heap_before = heap_megabytes();
        const auto start = Clock::now();
        const auto storage = open_sqlite(file);
        auto world =
            World::create(make_horizon(8000), {.storage = storage->get(), .visuals = false});
        state.counters["create_ms"] = seconds_since(start) * 1000;
        const auto viewer = world->add_viewer(ViewerDef::character(pit(*world, 110)));
        if (!world->make_ready(*viewer)) return state.SkipWithError("not ready");
        state.SetIterationTime(seconds_since(start));
        state.counters["heap_MB"] = heap_megabytes() - heap_before;
        state.counters["chunks"] = static_cast<double>(world->volumes()[0].stats().chunks);
    }
    state.counters["file_MB"] = static_cast<double>(fs::file_size(file)) / 1e6;
}

}  // namespace karst::bench
