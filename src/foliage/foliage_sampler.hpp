#pragma once

#include <bitset>

#include "foliage/plant_grounder.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

struct PlotSpace;
using PlotPos = GridPos<PlotSpace>;
using PlotBox = GridBox<PlotSpace>;

/// A try at a plant, anywhere in a chunk. It takes root if it lands within half a voxel of the
/// base's surface, so each square metre gets as many, whichever way it faces.
struct PlantCandidate {
    /// Of each of the three numbers that the hash holds.
    static constexpr int bits = 21;

    ChunkPos chunk;
    std::uint64_t hash;

    Vec3 point() const;
    /// The one that the point is in. It is far cheaper, and tells that most darts have missed.
    VoxelPos voxel() const {
        const auto along = [&](int axis) {
            return static_cast<std::int32_t>(hash >> ((axis + 1) * bits - chunk_shift) &
                                             (chunk_side - 1));
        };
        return voxels_of(chunk).min + VoxelPos{along(0), along(1), along(2)};
    }
};

/// One type of foliage, in the terms of its volume.
class FoliageSampler {
public:
    FoliageSampler(const VolumeView& volume, FoliageId type);

    const VolumeView& volume() const { return *volume_; }
    FoliageId type() const { return type_; }
    const FoliageDef& def() const { return volume_->foliage()[type_.value - 1U]; }

    PlantId plant_id(ChunkPos at, std::uint64_t number) const {
        return {volume_->id(), type_, at.x, at.y, at.z, number};
    }
    PlotId plot_id(PlotPos at) const { return {volume_->id(), type_, at.x, at.y, at.z}; }
    PlotBox plots_over(const ChunkBox& box) const { return coarser<PlotSpace>(box, plot_shift_); }
    ChunkBox chunks_in(const PlotBox& box) const { return finer<ChunkSpace>(box, plot_shift_); }
    int plot_side() const { return chunk_side << plot_shift_; }

    /// False only if no plant can come from there, whatever the edits.
    bool may_come_from(const ChunkBox& box) const;

    /// The seed of a chunk's darts, which are numbered from 0.
    std::uint64_t seed_of(ChunkPos chunk) const;
    std::uint64_t darts_in(ChunkPos chunk) const;
    PlantPlacement root_of(const PlantCandidate& dart, const Spot& home) const;

    /// Whether the dart is among those that the biomes at its home let grow.
    bool suits_biome(const PlantCandidate& dart, const Spot& home) const;
    bool grows_on(const Spot& spot) const;
    Plant stand(const PlantId& id, const PlantPlacement& root, const Spot& spot) const;
    /// Where it meets the ground.
    WorldPos foot_of(const Plant& plant) const;

private:
    const VolumeView* volume_;
    FoliageId type_;
    std::uint64_t seed_;
    double darts_per_chunk_;
    int plot_shift_;
    Vec3 up_;
    double least_rise_;  ///< Of a normal, along `up_`.
    std::bitset<Palette::max_materials + 1> materials_;
};

/// In order.
std::vector<FoliageSampler> all_species(const VolumeView& volume);

}  // namespace karst::detail
