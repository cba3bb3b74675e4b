#pragma once

#include <atomic>
#include <karst/physics.hpp>
#include <map>
#include <mutex>
#include <set>

#include "bodies/hulls.hpp"
#include "core/deadline.hpp"
#include "volume/volume_view.hpp"

namespace karst::detail {

/// Sums over voxels, each weighted by its density, in voxels.
struct Moments {
    double weight = 0;
    Vec3 first, squares, products;

    void add(Vec3 point, double density);
    void add(const Moments& other);
};

/// All that follows from a body's voxels. Points are as in Body.
struct BuiltShape {
    Body body;
    MaterialCounts census{};
    std::int64_t voxels = 0;
    MaterialId commonest;
    // These two are built along with the hulls.
    double radius = 0;  ///< Metres around its centre of mass.
    /// Points within its rock, spread evenly. The first is the nearest to its centre of mass.
    std::vector<Vec3> probes;
};

/// Builds the shape of one body, in steps that any thread may take. It keeps a summary of each
/// chunk, so that a carve costs only the chunks that it touched.
class ShapeBuilder {
public:
    using Chunks = std::map<ChunkPos, ChunkRef>;

    ShapeBuilder(const VolumeView& volume, bool builds_hulls);

    /// Not while a build is under way. `edited` has the edited chunks at and around the stale ones.
    /// The first build also reads all of the base.
    void begin(std::set<ChunkPos> stale, Chunks edited);
    /// It takes a few steps whatever the deadline.
    void work(const Deadline& deadline);
    void cancel() { is_cancelled_ = true; }

    bool is_building() const { return is_building_; }
    /// Once for each build, after it has ended.
    BuiltShape take() { return std::move(built_); }

private:
    /// The voxel that stands for the rock of a cell.
    struct Probe {
        VoxelPos voxel;
        int rank = INT32_MAX;  ///< The least is the deepest, and then the nearest to the middle.
    };
    struct Summary {
        std::vector<std::pair<std::uint8_t, std::int64_t>> counts;
        Moments moments;
        std::vector<HullCell> surface;
        std::vector<Probe> probes;  ///< One for each cell that has rock.
    };

    void step();
    void search(const ChunkBox& box);
    void summarize(ChunkPos position);
    bool summarize_uniform(ChunkPos position);
    void summarize_cell(const VoxelBox& voxels, Summary& summary, MaterialCounts& census) const;
    int rank_of(VoxelPos voxel, Steps distance) const;
    void sum_mass();
    void build_hulls();
    Vec3 in_metres(Vec3 point) const { return (point - frame_.centre()) * frame_.voxel_size(); }

    std::shared_ptr<const Base> base_;
    std::shared_ptr<const Palette> palette_;
    Frame frame_;
    Body blank_;
    bool builds_hulls_;
    int cell_shift_ = 1;
    std::atomic<bool> is_building_ = false, is_cancelled_ = false;

    std::mutex mutex_;  ///< Over all that follows.
    std::vector<ChunkBox> unsearched_;
    std::set<ChunkPos> stale_;
    Chunks edited_;
    Grid grid_;
    std::map<ChunkPos, Summary> summaries_;
    BuiltShape built_;
};

}  // namespace karst::detail
