#pragma once

#include <cstdint>
#include <vector>

#include <benchmark/benchmark.h>

#include <karst/layout.hpp>

#include "blocks.hpp"

// The work that Karst and its peers all do. docs/performance.md describes it.
namespace karst::bench {

/// Spheres that are dug, one after the other, out of a box of rock.
struct Digs {
    Bounds rock;
    double voxel_size = 0;
    std::vector<Sphere> spheres;
    /// For Karst the rock is then a terrain with its strata, and the spheres are explosions.
    bool in_the_open = false;
};

struct DigSetting {
    bool collision = false;
    int threads = 1;  ///< With the host's own.
};

Digs make_tunnel();
Digs make_blast();
/// The same ground, and a sphere 60 m across.
Digs make_large_blast();
Layout make_layout(const Digs& digs);

/// Hills of 0.25 m voxels, 256 m high and so many metres square.
Layout make_horizon(double side);

/// The mesh in the file that KARST_BENCH_MESH names. Null if there is none.
std::shared_ptr<const TriangleMesh> given_mesh();
inline constexpr double voxels_along_mesh = 256;

enum class VolumeWork { dig, dig_and_mesh, ray };
enum class RayPath { down, grazing };

/// So that a reader can check that each side made about as many.
void report_triangles(benchmark::State& state, std::size_t triangles, std::size_t meshings);

void mesh_with_karst(benchmark::State& state, Landform landform, const MeshStyle& style);
void mesh_with_vtk(benchmark::State& state, Landform landform);
void mesh_with_openvdb(benchmark::State& state, Landform landform);
void dig_with_karst(benchmark::State& state, const Digs& digs, const DigSetting& setting);
/// The tunnel, or a ray down onto each of its digs, with so many small volumes 400 m away.
void work_among_volumes(benchmark::State& state, VolumeWork work, int others);
void dig_with_openvdb(benchmark::State& state, const Digs& digs);
void cast_with_karst(benchmark::State& state, RayPath path);
/// `threads` counts the host's own.
void cast_batch(benchmark::State& state, int threads);
void stream_horizon(benchmark::State& state, double side, bool visuals);
void mesh_horizon(benchmark::State& state, int threads);
void fly_over_horizon(benchmark::State& state, int threads);
void fly_over_endless(benchmark::State& state);
/// How a preset's ground is given: by its name, or as a formula of either kind.
enum class Writing { preset, height, density };
/// From nothing to all the meshes that a player sees, of hills or of mountains.
void mesh_written_ground(benchmark::State& state, Preset preset, Writing writing);
void voxelize_with_karst(benchmark::State& state);
void voxelize_with_openvdb(benchmark::State& state);
void open_heightmap(benchmark::State& state, int side);
void save_digs(benchmark::State& state, const Digs& digs);
/// With pits out to that radius, or until 50,000 chunks are dug.
void join_dug_world(benchmark::State& state, double dug_radius, double reach);

void carve_object(benchmark::State& state, int cells);
/// The first dig into an object with no anchor, and the updates until it falls.
void carve_large_body(benchmark::State& state, int cells);
/// An iteration is a server's tick, from the moment that they all break off.
void tick_among_fragments(benchmark::State& state, int count);
/// An iteration is two seconds of their landing and tumbling, and its time that of one frame.
void move_fragments(benchmark::State& state, int count);
void hand_over_pieces(benchmark::State& state);

void save_one_more_dig(benchmark::State& state, std::int64_t chunks);
void open_dug_save(benchmark::State& state, std::int64_t chunks);

/// A whole cloud on hills, from its start.
void spread_cloud(benchmark::State& state, int voxels);
void run_many_clouds(benchmark::State& state);

// An iteration is many frames, and its time that of the water in one.
void drain_lake(benchmark::State& state);
void rest_lake(benchmark::State& state);
void rest_sea(benchmark::State& state);
/// Its time is that of a server's update, with one client on the dam.
void serve_draining_lake(benchmark::State& state);
/// Slumping and water on mountains of 1 m voxels, so many metres square.
void erode_terrain(benchmark::State& state, double side);
/// A column of sand, three times as high as it is wide, until it rests.
void slump_column(benchmark::State& state, double radius);

/// Ten floors of 20 × 20 m on 16 pillars, of which the ground floor loses all but the last row.
void demolish_building(benchmark::State& state, int threads);
/// Where a world has a material with a strength.
enum class StrongRock { nowhere, elsewhere, dug };
/// A dig into hills, and the updates until its loads are solved.
void dig_and_solve(benchmark::State& state, StrongRock strong);

}  // namespace karst::bench
