#pragma once

#include <atomic>
#include <mutex>

#include <karst/erosion.hpp>

#include "erosion/ground_top.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// Works out the erosion of a volume's top on a snapshot, a column of chunks or a row at a time.
class ErosionJob {
public:
    static Result<std::shared_ptr<ErosionJob>> begin(const VolumeSet& volumes, VolumeId volume,
                                                     const ErosionOptions& options);
    /// The options have been checked, and the area is within the volume's room.
    ErosionJob(const VolumeSet& volumes, const VolumeView& volume, const ErosionOptions& options,
               const VoxelBox& area);

    Result<bool> step();
    Result<> run();
    double progress() const { return progress_; }
    void cancel() { is_cancelled_ = true; }

    const VolumeView& volume() const { return *volume_; }
    /// Once it has run.
    const ChunkChanges& changes() const { return changes_; }

private:
    /// Another terrain, whose edge must go on meeting this one's.
    struct Neighbour {
        Frame frame;
        VoxelBox room;
    };
    using ColumnWork = Result<> (ErosionJob::*)(const VoxelBox& columns);

    /// The work gets the part of `box` in each column of chunks.
    void add_chunk_columns(const VoxelBox& box, double cost, ColumnWork work);
    Result<> find_tops(const VoxelBox& columns);
    Result<> look_under(const VoxelBox& columns);
    Result<> write(const VoxelBox& columns);

    /// Of the highest layer of voxels in the box that may have rock.
    std::int32_t highest_rock(const PinnedVoxels& voxels, VoxelBox box) const;
    bool must_stay(VoxelPos top, std::size_t i) const;
    /// The nearest column with ground, up to `band` away: those beyond a side hold its distances.
    std::optional<std::array<std::int32_t, 2>> ground_near(std::int32_t x, std::int32_t z) const;
    Result<> read(const VoxelBox& box);
    void keep_changes();

    std::size_t index_of(std::int32_t x, std::int32_t z) const {
        return field_.index(x - area_.min.x, z - area_.min.z);
    }
    float tilt_at(std::int32_t x, std::int32_t z) const {
        return top_.tilt_at(x - area_.min.x, z - area_.min.z);
    }
    /// The layer of voxels that holds a height.
    std::int32_t layer_at(float height, std::int32_t x, std::int32_t z) const {
        return floor_to_grid(height - tilt_at(x, z));
    }
    /// In the grid.
    VoxelColumn column_at(std::int32_t x, std::int32_t z) const;

    std::shared_ptr<const VolumeView> volume_;
    std::optional<Bounds> region_;
    std::vector<Neighbour> neighbours_;
    VoxelBox area_;
    std::uint8_t sediment_;
    GroundTop top_;
    HeightField& field_;
    Stages stages_;

    Grid grid_;
    std::vector<ChunkRef> chunks_;  ///< That the grid was read from, the lowest first.
    ChunkChanges changes_;
    std::optional<Error> failure_;

    std::mutex stepping_;
    std::atomic<double> progress_ = 0;
    std::atomic<bool> is_cancelled_ = false;
};

}  // namespace karst::detail
