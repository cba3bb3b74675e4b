// The pieces that a renderer gets.

#include "support/water.hpp"

namespace karst::test {
namespace {

/// What a host shows that applies every batch.
struct ShownWater {
    void apply(World& world) {
        WaterBatch batch = world.water().take_batch();
        for (const WaterPieceId& id : batch.removed) EXPECT_EQ(pieces.erase(id), 1U);
        for (WaterPiece& piece : batch.pieces) pieces[piece.id] = std::move(piece);
    }

    void settle(World& world) {
        world.finish_meshing();
        apply(world);
    }

    /// Of each triangle over or under the point, which must face up.
    std::vector<double> heights_at(double x, double z) const {
        std::vector<double> heights;
        for (const auto& [id, piece] : pieces) {
            for (std::size_t i = 0; i < piece.indices.size(); i += 3) {
                std::array<Vec3, 3> corner;
                for (std::size_t k = 0; k < 3; ++k) {
                    const Float3 at = piece.positions[piece.indices[i + k]];
                    corner[k] = piece.transform.to_world({at.x, at.y, at.z}) - WorldPos{x, 0, z};
                }
                const Vec3 weights{cross(corner[1], corner[2]).y, cross(corner[2], corner[0]).y,
                                   cross(corner[0], corner[1]).y};
                if (std::min({weights.x, weights.y, weights.z}) <= 0) continue;
                heights.push_back(dot(weights, {corner[0].y, corner[1].y, corner[2].y}) /
                                  dot(weights, {1, 1, 1}));
            }
        }
        return heights;
    }

    std::map<WaterPieceId, WaterPiece> pieces;
};

auto is_one_near(double y, double tolerance = 0.02) {
    return testing::ElementsAre(testing::DoubleNear(y, tolerance));
}

TEST(WaterSurface, CoversAPondOnceFromNearAndFromAfar) {
    World world = make_world(flat_ground(), unhurried_water());
    dig_pond_and_basin(world);
    const ViewerId viewer = must(world.add_viewer({}));
    ShownWater shown;
    Random random(1);
    for (const double distance : {0.0, 45.0, 200.0, 0.0}) {
        must(world.move_viewer(viewer, {0, 0, distance}));
        shown.settle(world);
        for (int i = 0; i < 40; ++i)
            EXPECT_THAT(shown.heights_at(random.between(-19, -3), random.between(-9, 9)),
                        is_one_near(-1))
                << distance;
        EXPECT_THAT(shown.heights_at(11.1, 0.2), testing::IsEmpty());
    }
    // Right up to the banks.
    EXPECT_THAT(shown.heights_at(-20.99, 9.98), is_one_near(-1));
    EXPECT_THAT(shown.heights_at(-1.01, -9.98), is_one_near(-1));

    must(world.water().pour({-11, -2, 0}, -5000));
    settle(world);
    shown.settle(world);
    EXPECT_THAT(shown.pieces, testing::IsEmpty());
}

TEST(WaterSurface, FollowsAFloodFallsOverTheEdgeAndThenKeepsStill) {
    World world = make_world(flat_ground(), unhurried_water());
    dig_pond_and_basin(world);
    must(world.add_viewer({}));
    blow_dam(world);
    run_water(world, 3);
    ShownWater shown;
    shown.apply(world);
    EXPECT_THAT(shown.heights_at(-5.1, 0.2), is_one_near(surface_at(world, {-5.1, -3, 0.2}), 0.05));
    bool has_fall = false;
    for (const auto& [id, piece] : shown.pieces) {
        for (std::size_t i = 0; i < piece.indices.size(); i += 3) {
            const std::uint32_t a = piece.indices[i], b = piece.indices[i + 1];
            has_fall = has_fall || (std::abs(piece.positions[a].y - piece.positions[b].y) > 2 &&
                                    std::min(piece.flows[a].y, piece.flows[b].y) < -2);
        }
    }
    EXPECT_TRUE(has_fall);

    settle(world);
    run_water(world, 1);
    shown.apply(world);
    EXPECT_THAT(shown.heights_at(15.1, 0.2), is_one_near(surface_at(world, {15.1, -7, 0.2})));
    run_water(world, 1);
    EXPECT_THAT(world.water().take_batch().pieces, testing::IsEmpty());
}

TEST(WaterSurface, OfTheSeaReachesTheHorizonButNoPitOrCave) {
    World world = must(World::create(coast(), unhurried_water()));
    must(world.add_viewer({}));
    ShownWater shown;
    shown.settle(world);
    EXPECT_LT(shown.pieces.size(), 300U);
    Random random(2);
    for (double distance = 1; distance < 6000; distance *= 1.1)
        EXPECT_THAT(shown.heights_at(distance + 0.01, random.between(-distance, distance)),
                    is_one_near(-1, 1e-3))
            << distance;
    dig_pit(world, -10, 0, 6, 5);
    dig_box(world, {-10, -2, 12}, {4, 3, 4});
    shown.settle(world);
    EXPECT_THAT(shown.heights_at(-10.1, 0.2), testing::IsEmpty());
    EXPECT_THAT(shown.heights_at(-10.1, 12.2), testing::IsEmpty());
}

TEST(WaterSurface, HasTheGamesAxesAndUnits) {
    World world = make_world(
        flat_ground(), unhurried_water({.mesh_output = {.up = UpAxis::z, .units_per_metre = 100}}));
    dig_pond_and_basin(world);
    must(world.add_viewer({}));
    world.finish_meshing();
    const WaterBatch batch = world.water().take_batch();
    ASSERT_FALSE(batch.pieces.empty());
    const WaterPiece& piece = batch.pieces[0];
    EXPECT_NEAR(piece.transform.position.z + piece.positions[piece.indices[0]].z, -100, 0.01);
    EXPECT_EQ(piece.normals[piece.indices[0]].z, 1);
}

}  // namespace
}  // namespace karst::test
