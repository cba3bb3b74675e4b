#include <openvdb/openvdb.h>
#include <openvdb/tools/Composite.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/MeshToVolume.h>
#include <openvdb/tools/Prune.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/global_control.h>

#include "core/extent.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

using openvdb::Coord;
using openvdb::CoordBBox;
using openvdb::FloatGrid;
using Leaf = FloatGrid::TreeType::LeafNodeType;

/// In voxels, as Karst's.
constexpr float half_width = 2;

std::size_t count_triangles(const FloatGrid& grid) {
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(grid, points, quads, 0);
    return 2 * quads.size();
}

/// Only the samples within the band are active, and all others are folded into tiles where they
/// can.
FloatGrid::Ptr narrow_band(const SampleBlock& block) {
    auto grid = FloatGrid::create(128);
    grid->setGridClass(openvdb::GRID_LEVEL_SET);
    auto accessor = grid->getAccessor();
    const auto sample_at = [&](Coord at) {
        at.maxComponent(Coord(0));
        at.minComponent(Coord(block_side - 1));
        return block[(at.z() * block_side + at.y()) * block_side + at.x()];
    };
    // The block's faces are continued outward, inactive, or they would be meshed as walls.
    const CoordBBox inside(Coord(0), Coord(block_side - 1));
    for (const Coord& at : inside.expandBy(1)) {
        const std::int8_t sample = sample_at(at);
        const float value = static_cast<float>(sample) + 0.5F;
        if (sample == INT8_MIN || sample == INT8_MAX) {
            accessor.setValueOff(at, sample < 0 ? -128.0F : 128.0F);
        } else if (inside.expandBy(-1).isInside(at)) {
            accessor.setValueOn(at, value);
        } else {
            accessor.setValueOff(at, value);
        }
    }
    openvdb::tools::prune(grid->tree());
    return grid;
}

openvdb::Vec3d to_vector(WorldPos p) { return {p.x, p.y, p.z}; }

FloatGrid::Ptr make_rock(const Digs& digs) {
    auto grid = openvdb::createLevelSet<FloatGrid>(digs.voxel_size, half_width);
    const openvdb::Vec3d low = to_vector(digs.rock.min);
    const openvdb::Vec3d high = to_vector(digs.rock.max);
    const CoordBBox box(Coord::floor(grid->worldToIndex(low)),
                        Coord::ceil(grid->worldToIndex(high)));
    grid->fill(box, -grid->background(), false);
    auto accessor = grid->getAccessor();
    for (const Coord& at : box.expandBy(3)) {
        if (box.expandBy(-4).isInside(at)) continue;
        const openvdb::Vec3d p = grid->indexToWorld(at);
        const openvdb::Vec3d past = openvdb::math::maxComponent(low - p, p - high);
        const auto distance = static_cast<float>(std::max({past.x(), past.y(), past.z()}));
        if (std::abs(distance) < grid->background()) accessor.setValueOn(at, distance);
    }
    openvdb::tools::pruneLevelSet(grid->tree());
    return grid;
}

/// The leaves around the sphere, in a grid whose background is rock, so that no wall is meshed
/// where they end. tools::clip does the same ten times slower.
FloatGrid::Ptr copy_around(const FloatGrid& rock, const Sphere& sphere) {
    const openvdb::Vec3d centre = rock.worldToIndex(to_vector(sphere.centre));
    const openvdb::Vec3d reach(sphere.radius / rock.voxelSize().x() + half_width);
    const Coord first = Coord::floor(centre - reach) & ~static_cast<int>(Leaf::DIM - 1);
    const Coord last = Coord::ceil(centre + reach);
    auto scratch = FloatGrid::create(-rock.background());
    scratch->setTransform(rock.transform().copy());
    const auto accessor = rock.getConstAccessor();
    for (const Coord& step : CoordBBox(Coord(0), (last - first) >> Leaf::LOG2DIM)) {
        const Coord origin = first + (step << Leaf::LOG2DIM);
        if (const Leaf* leaf = accessor.probeConstLeaf(origin)) {
            scratch->tree().addLeaf(new Leaf(*leaf));
        } else if (const float value = accessor.getValue(origin); value > 0) {
            scratch->tree().addTile(1, origin, value, false);
        }
    }
    return scratch;
}

}  // namespace

void mesh_with_openvdb(benchmark::State& state, Landform landform) {
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    openvdb::initialize();
    std::vector<FloatGrid::Ptr> grids;
    for (const SampleBlock& block : make_blocks(landform)) grids.push_back(narrow_band(block));
    std::size_t triangles = 0;
    while (state.KeepRunning()) {
        for (const FloatGrid::Ptr& grid : grids) triangles += count_triangles(*grid);
    }
    report_triangles(state, triangles, grids.size());
}

void dig_with_openvdb(benchmark::State& state, const Digs& digs) {
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    openvdb::initialize();
    const FloatGrid::Ptr untouched = make_rock(digs);
    FloatGrid::Ptr rock;
    std::size_t triangles = 0;
    while (state.KeepRunning()) {
        state.PauseTiming();
        rock = untouched->deepCopy();
        state.ResumeTiming();
        for (const Sphere& sphere : digs.spheres) {
            const auto tool = openvdb::tools::createLevelSetSphere<FloatGrid>(
                static_cast<float>(sphere.radius), openvdb::Vec3f(to_vector(sphere.centre)),
                static_cast<float>(digs.voxel_size), half_width);
            // Pruning would visit the whole tree after each dig.
            openvdb::tools::csgDifference(*rock, *tool, false);
            triangles += count_triangles(*copy_around(*rock, sphere));
        }
    }
    report_triangles(state, triangles, digs.spheres.size());
}

void voxelize_with_openvdb(benchmark::State& state) {
    const std::shared_ptr<const TriangleMesh> mesh = given_mesh();
    if (!mesh) return state.SkipWithError("KARST_BENCH_MESH names no mesh");
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    std::vector<openvdb::Vec3s> points;
    detail::Extent extent;
    for (const Vec3& position : mesh->positions) {
        points.emplace_back(openvdb::Vec3d(position.x, position.y, position.z));
        extent.add(position);
    }
    std::vector<openvdb::Vec3I> triangles;
    for (std::size_t i = 0; i < mesh->indices.size(); i += 3) {
        triangles.emplace_back(mesh->indices[i], mesh->indices[i + 1], mesh->indices[i + 2]);
    }
    const Vec3 size = extent.max - extent.min;
    const auto transform = openvdb::math::Transform::createLinearTransform(
        std::max({size.x, size.y, size.z}) / voxels_along_mesh);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(
            openvdb::tools::meshToLevelSet<FloatGrid>(*transform, points, triangles, half_width));
    }
}

}  // namespace karst::bench
