#include "volume/batched_queries.hpp"

#include <mutex>

#include "core/buckets.hpp"
#include "core/checks.hpp"
#include "core/parallel_for.hpp"
#include "volume/query_filter.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t queries_in_job = 256;
/// A square of so many cells a side, each so many metres wide, repeats over the world.
constexpr std::uint32_t cells_in_row = 256;
constexpr double cell_size = 8;
constexpr double max_map_cells = 1 << 22;

std::uint32_t cell_of(WorldPos place) {
    const auto along = [](double metres) {
        const double cells = std::isfinite(metres) ? metres / cell_size : 0;
        return static_cast<std::uint32_t>(floor_to_grid(cells)) % cells_in_row;
    };
    return along(place.z) * cells_in_row + along(place.x);
}

/// Those that start close together come together, so that they share the chunks sampled for them.
template <class PlaceOf>
Buckets<std::size_t> in_order_of_place(std::size_t count, PlaceOf&& place_of) {
    const std::uint32_t cells = count > queries_in_job ? cells_in_row * cells_in_row : 1;
    std::vector<Buckets<std::size_t>::Entry> entries(count);
    for (std::size_t i = 0; i < count; ++i) entries[i] = {cell_of(place_of(i)) % cells, i};
    return {cells, entries};
}

template <class Answer, class Ask>
Result<std::vector<Answer>> ask_all(std::span<const std::size_t> order, const char* noun,
                                    JobSystem* jobs, Ask&& ask) {
    std::vector<Answer> answers(order.size());
    std::mutex mutex;
    std::atomic<std::size_t> first_failed = SIZE_MAX;
    Error failure;
    parallel_for(jobs, (order.size() + queries_in_job - 1) / queries_in_job, [&](std::size_t job) {
        const auto rest = order.subspan(job * queries_in_job);
        for (const std::size_t i : rest.first(std::min(rest.size(), queries_in_job))) {
            if (i > first_failed) continue;
            const Result<Answer> answer = ask(i);
            if (answer) {
                answers[i] = *answer;
                continue;
            }
            const std::lock_guard lock(mutex);
            if (i > first_failed) continue;
            first_failed = i;
            failure = within(noun + (" " + std::to_string(i)), answer.error());
        }
    });
    if (first_failed != SIZE_MAX) return failure;
    return answers;
}

}  // namespace

Result<std::vector<Sample>> sample_all(const VolumeFinder& volumes,
                                       std::span<const WorldPos> points, JobSystem* jobs) {
    const auto order = in_order_of_place(points.size(), [&](std::size_t i) { return points[i]; });
    return ask_all<Sample>(order.all(), "point", jobs,
                           [&](std::size_t i) { return sample_world(volumes, points[i]); });
}

Result<std::vector<std::optional<Hit>>> cast_all(const VolumeFinder& volumes,
                                                 std::span<const Ray> rays,
                                                 const QueryFilter& filter, JobSystem* jobs) {
    const auto order =
        in_order_of_place(rays.size(), [&](std::size_t i) { return rays[i].origin; });
    return ask_all<std::optional<Hit>>(order.all(), "ray", jobs, [&](std::size_t i) {
        return cast_world_ray(volumes, rays[i], filter);
    });
}

Result<std::vector<MapCell>> map_from_above(const VolumeFinder& volumes, const Bounds& region,
                                            int columns, int rows, const QueryFilter& filter,
                                            JobSystem* jobs) {
    Checks checks;
    checks.range("the map's columns", columns, 1, INT32_MAX)
        .range("the map's rows", rows, 1, INT32_MAX);
    if (checks.failed()) return checks.error();
    if (auto checked = check(region); !checked) return checked.error();
    if (auto known = check(filter, volumes); !known) return known.error();
    const double cells = 1.0 * columns * rows;
    if (cells > max_map_cells) {
        return Error{ErrorCode::too_large, "the map has " + text_of(cells) +
                                               " cells; the limit is " + text_of(max_map_cells)};
    }
    const Vec3 size = region.max - region.min;
    const auto top_of = [&](std::size_t i) {
        const int row = static_cast<int>(i) / columns;
        const int column = static_cast<int>(i) % columns;
        return WorldPos{region.min.x + size.x * (column + 0.5) / columns, region.max.y,
                        region.min.z + size.z * (row + 0.5) / rows};
    };
    const auto order = in_order_of_place(static_cast<std::size_t>(cells), top_of);
    return ask_all<MapCell>(order.all(), "cell", jobs, [&](std::size_t i) -> Result<MapCell> {
        const auto hit = cast_world_ray(volumes, {top_of(i), {0, -1, 0}, size.y}, filter);
        if (!hit) return hit.error();
        if (!*hit) return MapCell{region.min.y};
        return MapCell{(*hit)->point.y, (*hit)->volume, (*hit)->material};
    });
}

}  // namespace karst::detail
