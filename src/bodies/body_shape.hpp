#pragma once

#include <karst/physics.hpp>
#include <map>
#include <set>

#include "bodies/hulls.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// Sums over voxels, each weighted by its density, in voxels.
struct Moments {
    double weight = 0;
    Vec3 first, squares, products;

    void add(Vec3 point, double density);
    void add(const Moments& other);
};

/// The mass and the hulls of a volume. It keeps a summary of each chunk, so that a carve costs only
/// the chunks that it touched.
class BodyShape {
public:
    explicit BodyShape(const VolumeState& volume);

    void mark(const VoxelBox& changed);
    Result<> refresh();

    // These are as of the last refresh.
    /// All but the hulls.
    const Body& mass() const { return mass_; }
    const MaterialCounts& census() const { return counts_; }
    std::int64_t voxels() const { return voxels_; }
    Body with_hulls() const;

private:
    struct Summary {
        std::vector<std::pair<std::uint8_t, std::int64_t>> counts;
        Moments moments;
        std::vector<HullCell> cells;
    };

    Summary summarize(const Field& voxels, ChunkPos position, Grid& grid) const;
    void sum_up();

    const VolumeState& volume_;
    int cell_shift_ = 0;
    std::map<ChunkPos, Summary> summaries_;
    bool is_new_ = true;
    std::set<ChunkPos> stale_;
    Body mass_;
    MaterialCounts counts_{};
    std::int64_t voxels_ = 0;
};

}  // namespace karst::detail
