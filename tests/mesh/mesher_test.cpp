#include "mesh/mesher.hpp"

#include <numeric>

#include "field/sampling.hpp"
#include "mesh/plain_mesher.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// A ball with a share of its voxels replaced by noise, up to all of them.
Grid random_grid(Random& random, double most_noise = 3) {
    const int side = random.below(4) == 0 ? 34 : 18;
    const int noise = std::array{0, 1, 10, side == 18 ? 100 : 3}[random.below(4)];
    const int materials = 1 + random.below(6);
    const Vec3 centre = Vec3{9, 9, 9} + random.offset(9);
    Grid grid;
    grid.reset({{}, {side, side, side}});
    grid.box().for_each([&](VoxelPos v) {
        const double distance = random.below(100) < noise ? random.between(-most_noise, most_noise)
                                                          : length(corner_of(v) - centre) - 8;
        const std::size_t i = grid.box().index(v);
        grid.view().distance[i] = to_steps(static_cast<float>(distance));
        grid.view().material[i] =
            static_cast<std::uint8_t>(distance < 0 ? 1 + random.below(materials) : 0);
    });
    return grid;
}

void expect_like(const Mesh& mesh, const PlainMesh& plain) {
    ASSERT_EQ(mesh.positions.size(), plain.vertices.size());
    std::vector<VoxelPos> cells;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const PlainVertex& vertex =
            plain.vertices.at(cells.emplace_back(Cell::around(widened(mesh.positions[i]))));
        ASSERT_LT(length(widened(mesh.positions[i]) - vertex.position), 1.8 / vertex_grid);
        ASSERT_LT(length(widened(mesh.normals[i]) - vertex.normal), 1e-6);
    }
    std::multiset<PlainTriangle> triangles;
    for (const Section& section : mesh.sections) {
        const auto indices = mesh.indices.subspan(section.first_index, section.index_count);
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            triangles.insert({{cells[indices[i]], cells[indices[i + 1]], cells[indices[i + 2]]},
                              section.material.value});
        }
    }
    EXPECT_EQ(mesh.indices.size(), 3 * triangles.size());
    EXPECT_TRUE(triangles == plain.triangles);
}

TEST(Mesher, EveryVectorTargetGivesThePlainMeshAndTheSameBits) {
    Mesher mesher;
    for_all_seeds(16, [&](Random& random) {
        const Grid grid = random_grid(random);
        const PlainMesh plain = plain_mesh(grid);
        const Mesh best = mesher.mesh(grid, {.style = {.sharpness = 0}});
        for_each_vector_target([&] {
            const Mesh mesh = mesher.mesh(grid, {.style = {.sharpness = 0}});
            expect_like(mesh, plain);
            EXPECT_TRUE(std::ranges::equal(mesh.positions, best.positions));
            EXPECT_TRUE(std::ranges::equal(mesh.normals, best.normals));
            EXPECT_TRUE(std::ranges::equal(mesh.indices, best.indices));
        });
    });
}

TEST(Mesher, HasRoomForABlockInWhichEveryEdgeIsCrossed) {
    Grid grid;
    grid.reset({{}, {34, 34, 34}});
    grid.box().for_each([&](VoxelPos v) {
        const bool is_rock = (v.x + v.y + v.z) % 2 == 0;
        grid.view().distance[grid.box().index(v)] = is_rock ? deep_rock : deep_air;
        grid.view().material[grid.box().index(v)] = is_rock ? 1 : 0;
    });
    Mesher mesher;
    expect_like(mesher.mesh(grid, {}), plain_mesh(grid));
    EXPECT_EQ(mesher.mesh(grid, {.style = {Style::blocky}}).positions.size(),
              4U * 3 * 32 * 32 * 32);
}

bool has_level_side(const PlainCell& cell) {
    bool has = false;
    for (const int n : {0, 7}) {
        for (const auto& [a, b] : {std::pair{1, 2}, {2, 4}, {4, 1}})
            has = has ||
                  (cell[n] == cell[n ^ a] && cell[n] == cell[n ^ b] && cell[n] == cell[n ^ a ^ b]);
    }
    return has;
}

TEST(Mesher, EveryVectorTargetSharpensAsThePlainMesherDoes) {
    Mesher mesher;
    int moved = 0;
    for_all_seeds(12, [&](Random& random) {
        const Grid grid = random_grid(random, 0.7);
        const PlainMesh plain = plain_mesh(grid);
        const Mesh best = mesher.mesh(grid, {.style = {.sharpness = 1}});
        for (const Float3 position : best.positions) {
            const VoxelPos first = Cell::around(widened(position));
            PlainCell cell{};
            for (int n = 0; n < 8; ++n) {
                const VoxelPos corner = first + VoxelPos{n & 1, n >> 1 & 1, n >> 2};
                cell[n] = to_voxels(grid.distance()[grid.box().index(corner)]);
            }
            const Vec3 mean = plain.vertices.at(first).position - centre_of(first);
            const std::optional<Vec3> place = plain_sharp_place(cell, mean);
            if (!place || has_level_side(cell)) continue;
            ASSERT_LT(length(widened(position) - centre_of(first) - *place), 2.0 / vertex_grid);
            moved += length(*place - mean) > 0.05 ? 1 : 0;
        }
        for_each_vector_target([&] {
            const Mesh mesh = mesher.mesh(grid, {.style = {.sharpness = 1}});
            EXPECT_TRUE(std::ranges::equal(mesh.positions, best.positions));
        });
    });
    EXPECT_GT(moved, 100);
}

// With weights the faces come from the shared vertices, and without them from a kernel of their
// own.
TEST(Mesher, EveryVectorTargetGivesTheSameCubesWithWeightsAndWithout) {
    Mesher mesher;
    for_all_seeds(8, [&](Random& random) {
        const Grid grid = random_grid(random);
        const Mesh weighted = mesher.mesh(grid, {0.15, {Style::blocky}, {MeshMaterials::weights}});
        const Mesh shared = mesher.mesh(grid, {0.15, {Style::blocky, 0, Shading::smooth}});
        for_each_vector_target([&] {
            const Mesh mesh = mesher.mesh(grid, {0.15, {Style::blocky}});
            EXPECT_TRUE(std::ranges::equal(mesh.positions, weighted.positions));
            EXPECT_TRUE(std::ranges::equal(mesh.normals, weighted.normals));
            EXPECT_TRUE(std::ranges::equal(mesh.indices, shared.indices, [&](auto own, auto other) {
                return mesh.positions[own] == shared.positions[other];
            }));
            EXPECT_TRUE(
                std::ranges::equal(mesh.sections, shared.sections, [](auto own, auto other) {
                    return own.material == other.material && own.index_count == other.index_count;
                }));
        });
    });
}

TEST(Mesher, WeightsSumTo255AndUseOnlyTheLayersThatThereAre) {
    Mesher mesher;
    for_all_seeds(20, [&](Random& random) {
        const Mesh mesh = mesher.mesh(random_grid(random), {.output = {MeshMaterials::weights}});
        ASSERT_EQ(mesh.weights.size(), mesh.positions.size());
        for (const auto& weights : mesh.weights) {
            ASSERT_EQ(std::accumulate(weights.begin(), weights.end(), 0), 255);
            for (int layer = 0; layer < 4; ++layer)
                ASSERT_TRUE(mesh.layers[layer] || weights[layer] == 0);
        }
    });
}

TEST(Surface, IsClosedFacesOutwardAndHoldsTheRock) {
    for_all_seeds(40, [](Random& random) {
        World world = must(World::create(random_layout(random)));
        for (int i = 0; i < 8; ++i) must(world.edit(random_edit(random)));
        double enclosed = 0;
        for (const Volume& volume : world.volumes()) {
            const Surface surface = must(volume.closed_surface());
            EXPECT_EQ(open_edges(surface), 0U);
            enclosed += enclosed_volume(surface);
            // Rock that two volumes share would count once.
            must(world.move_volume(volume.id(), {{1000.0 * volume.id().value, 0, 0}}));
        }
        double counted = 0;
        for (const Amount& amount : must(world.count())) counted += amount.cubic_metres;
        EXPECT_NEAR(enclosed, counted, 0.2 * counted + 5);
    });
}

TEST(Surface, OfAHugeVolumeIsRefused) {
    const World world = make_world(flat_ground({80'000, 64, 80'000}));
    EXPECT_TRUE(fails(world.volumes()[0].surface(), ErrorCode::too_large, "50000000 triangles"));
}

}  // namespace
}  // namespace karst::test
