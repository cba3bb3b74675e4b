#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <karst/export.h>
#include <karst/geometry.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
class ErosionJob;
}

/// What World::begin_erosion does to a terrain: it slumps first, and then water runs over it.
struct ErosionOptions {
    /// The most columns of voxels: 4,096 × 4,096, or in a 32-bit program 2,048 × 2,048.
    static constexpr std::int64_t max_columns = sizeof(std::size_t) > 4 ? 1 << 24 : 1 << 22;
    static constexpr int max_side = 16384;  ///< The most columns along one side.

    double depth = 6;       ///< About the metres that water cuts the deepest gullies. 0: no water.
    double spacing = 24;    ///< About the metres between the largest gullies.
    double sediment = 0.5;  ///< 0 to 1: how readily water drops its load. At 0 it leaves none.
    /// Slopes that are steeper than this, 5 to 85 degrees, slump. Unset: none do.
    std::optional<double> angle;
    /// For what is heaped up. Empty: the material of the ground that it lands on.
    std::string material;
    /// Only the ground over and under this box changes. An endless terrain needs one.
    std::optional<Bounds> region;
    std::uint32_t seed = 0;  ///< Equal seeds give equal gullies.
};

/// An erosion that is being worked out on a snapshot, for World::finish_erosion. Any thread may
/// call it while the world goes on. Copies are handles to the same one.
class KARST_API Erosion {
public:
    /// Does a few milliseconds of the work, and tells whether more is left. not_allowed once it is
    /// cancelled. Like a WorldView, it can fail to read the storage.
    Result<bool> step() const;
    /// Does all the work that is left.
    Result<> run() const;
    /// The share of the work that is done, from 0 to exactly 1. It never waits for a step.
    double progress() const;
    /// Makes `run` return after its present step, and all later calls fail.
    void cancel() const;

private:
    friend class World;
    explicit Erosion(std::shared_ptr<detail::ErosionJob> job) : job_(std::move(job)) {}

    std::shared_ptr<detail::ErosionJob> job_;
};

}  // namespace karst
