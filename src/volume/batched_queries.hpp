#pragma once

#include <span>

#include <karst/jobs.hpp>

#include "volume/queries.hpp"

// Many queries at once, on this thread and on any workers. The volumes must be snapshots. An error
// is that of the first query to fail, by its index.
namespace karst::detail {

Result<std::vector<Sample>> sample_all(const VolumeFinder& volumes,
                                       std::span<const WorldPos> points, JobSystem* jobs);
Result<std::vector<std::optional<Hit>>> cast_all(const VolumeFinder& volumes,
                                                 std::span<const Ray> rays,
                                                 const QueryFilter& filter, JobSystem* jobs);
Result<std::vector<MapCell>> map_from_above(const VolumeFinder& volumes, const Bounds& region,
                                            int columns, int rows, const QueryFilter& filter,
                                            JobSystem* jobs);

}  // namespace karst::detail
