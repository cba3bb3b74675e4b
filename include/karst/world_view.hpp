#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <karst/export.h>
#include <karst/edit.hpp>
#include <karst/foliage.hpp>
#include <karst/jobs.hpp>
#include <karst/query.hpp>
#include <karst/result.hpp>
#include <karst/shapes.hpp>
#include <karst/snapshot.hpp>
#include <karst/voxels.hpp>
#include <karst/water.hpp>

namespace karst {

namespace detail {
class VolumeTree;
}

/// The questions that a World and a WorldView both answer. They need no mesh and no viewer. One
/// that needs edited ground which is not in memory waits for the storage, and fails if that does.
class KARST_API WorldQueries {
public:
    /// The ground at a point. Where volumes overlap, the one whose rock is nearest or deepest
    /// answers.
    Result<Sample> sample(WorldPos point) const;
    /// The first rock along a ray, or none.
    Result<std::optional<Hit>> ray(const Ray& ray, const QueryFilter& filter = {}) const;
    /// What `sample` gives for each point. A World shares the work with its workers. It fails if
    /// any one does.
    Result<std::vector<Sample>> samples(std::span<const WorldPos> points) const;
    /// What `ray` gives for each ray, in the same way.
    Result<std::vector<std::optional<Hit>>> rays(std::span<const Ray> rays,
                                                 const QueryFilter& filter = {}) const;
    /// The rock along a ray, in order, up to `max_thickness` metres of it; infinity is allowed.
    /// Where volumes overlap, the one that is later in the layout counts.
    Result<std::vector<Passage>> pierce(const Ray& ray, double max_thickness,
                                        const QueryFilter& filter = {}) const;
    /// The Y of the highest rock there, or none.
    Result<std::optional<double>> ground_height(double x, double z,
                                                const QueryFilter& filter = {}) const;
    /// The first rock or plant collider that stops a sphere as it moves by `motion`. Merely
    /// touching stops nothing.
    Result<std::optional<Hit>> sweep(const Sphere& body, Vec3 motion,
                                     const QueryFilter& filter = {}) const;
    /// The same for a capsule.
    Result<std::optional<Hit>> sweep(const Capsule& body, Vec3 motion,
                                     const QueryFilter& filter = {}) const;
    /// Where a sphere is deepest in rock or a plant collider, or none if it is free.
    Result<std::optional<Overlap>> overlap(const Sphere& body,
                                           const QueryFilter& filter = {}) const;
    /// The same for a capsule.
    Result<std::optional<Overlap>> overlap(const Capsule& body,
                                           const QueryFilter& filter = {}) const;
    /// The water that a point is in, or none if it is in air or rock.
    Result<std::optional<WaterSample>> water_at(WorldPos point) const;
    /// The patch whose ground counts at a point, so that the game ignores its own there; or none.
    Result<VolumeId> patch_at(WorldPos point) const;
    /// The solid voxels, or those with their centres in `region`. too_large past 2³² voxels. This
    /// and the hashes leave out fragments, and where a body has moved to.
    Result<Amounts> count(const std::optional<Bounds>& region = {}) const;
    /// As World::hash, of only the volumes and chunks that `region` touches.
    Result<std::uint64_t> hash(const Sphere& region) const;
    /// The plants that meet the ground in `region`, of one type or of all, in order of id.
    /// too_large past 65,536 chunks of ground, counted for each type.
    Result<std::vector<Plant>> plants(const Bounds& region, std::string_view type = {}) const;
    /// The colliders of the plants that collide, whose boxes meet `region`, in order of id.
    /// too_large as for `plants`.
    Result<std::vector<PlantCollider>> plant_colliders(const Bounds& region) const;
    /// The ground in a box, to mesh later. It has the bodies that are at rest, unless they are
    /// passable. too_large past 65,536 pieces.
    Result<Snapshot> snapshot(const Bounds& region) const;
    /// Heights and materials for a minimap: a ray down through `region` at the centre of each cell,
    /// batched as in `rays`. Columns run along X and rows along Z, from the region's min; a cell is
    /// at `row * columns + column`. too_large past 2²² cells.
    Result<std::vector<MapCell>> top_down_map(const Bounds& region, int columns, int rows,
                                              const QueryFilter& filter = {}) const;
    /// The way between world positions and the voxel indices of a volume or a fragment, where it is
    /// now.
    Result<VoxelGrid> voxel_grid(VolumeId volume) const;
    /// Copies a box of its voxels. too_large past VoxelRange::max_voxels.
    Result<VoxelData> read_voxels(VolumeId volume, const VoxelRange& range) const;
    /// Copies the ground in a box, for a Paste: that of one volume, or with zero of all but the
    /// bodies and the objects that have no anchor. too_large past RegionCopy::max_voxels.
    Result<RegionCopy> copy_region(const Bounds& box, VolumeId volume = {}) const;

    virtual ~WorldQueries() = default;

private:
    friend class Mover;
    friend class World;
    friend class WorldView;
    WorldQueries() = default;
    WorldQueries(const WorldQueries&) = default;
    WorldQueries& operator=(const WorldQueries&) = default;

    virtual const detail::VolumeTree& tree() const = 0;
    virtual JobSystem* workers() const { return nullptr; }
};

/// A world as it was when World::view was called. Any number of threads may query it while the
/// world goes on. It is cheap to copy, and keeps in memory the chunks that it has, so let it go
/// soon. Once its volume or its world has gone, a query that needs the storage fails with
/// not_loaded.
class KARST_API WorldView final : public WorldQueries {
public:
    /// Of a world with no volumes.
    WorldView() = default;

private:
    friend class World;
    const detail::VolumeTree& tree() const override;

    std::shared_ptr<const detail::VolumeTree> tree_;
};

}  // namespace karst
