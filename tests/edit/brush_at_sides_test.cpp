#include "support/match.hpp"
#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

double height_at(const World& world, WorldPos point) {
    return ground_height(world, point.x, point.z);
}

TEST(BrushAtSides, SmoothingLevelGroundOnASharedFaceChangesNothing) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        World world = seam.world();
        const World untouched = seam.world();
        for (int i = 0; i < 10; ++i) {
            const EditResult result = must(world.edit(Sculpt{Brush::smooth, seam.at(0, 0, 0), 5}));
            EXPECT_TRUE(result.dug.empty() && result.built.empty());
        }
        for (double x = -3; x <= 3; x += 0.25)
            EXPECT_EQ(height_at(world, seam.at(x, 0, 0)), height_at(untouched, seam.at(x, 0, 0)));
    }
}

TEST(BrushAtSides, SmoothingLevelGroundAtATerrainsOwnSideChangesNothing) {
    VolumeDef tiled = flat_ground({16, 32, 16});
    tiled.base = Terrain{.tiling = Tiling{16, -8, 8}};
    for (const VolumeDef& def : {flat_ground({16, 32, 16}), tiled}) {
        World world = make_world(def);
        for (const WorldPos at : {WorldPos{8, 0, 0}, {-8, 0, 8}, {7, -4, 0}}) {
            const EditResult result = must(world.edit(Sculpt{Brush::smooth, at, 3, 2}));
            EXPECT_TRUE(result.dug.empty() && result.built.empty());
        }
        EXPECT_NEAR(ground_height(world, 7.3, 0), 0, 1e-6);
    }
}

TEST(BrushAtSides, ABlocksEdgeInTheOpenIsStillSmoothed) {
    World world = make_world({.name = "block", .base = Block{}, .size = {8, 8, 8}});
    EXPECT_GT(total_voxels(must(world.edit(Sculpt{Brush::smooth, {4, 4, 0}, 3, 2})).dug), 5);
}

TEST(BrushAtSides, StrokesAcrossAFaceDoWhatTheyDoInOneVolume) {
    for (const TwoTerrains& seam : all_seams) {
        SCOPED_TRACE(seam);
        World world = seam.world();
        VolumeDef whole = seam.layout().volumes[0];
        whole.position = seam.at(0, -seam.level, 0);
        World single = make_world(whole);
        const std::vector<Edit> edits = {Sculpt{Brush::raise, seam.at(1, 0, 0), 5, 2},
                                         Sculpt{Brush::smooth, seam.at(0, 2, 0), 4, 1},
                                         Sculpt{Brush::flatten, seam.at(-1, 1, 0), 4, 1},
                                         Sculpt{Brush::lower, seam.at(0.5, 1, 0), 5, 3},
                                         Dig{{Sphere{seam.at(0, -2, 0), 3}}, 1, {.radius = 5}}};
        for (const Edit& edit : edits) {
            SCOPED_TRACE(&edit - edits.data());
            must(world.edit(edit));
            must(single.edit(edit));
            // What a brush does depends on the size of the voxels.
            const bool is_one_size = seam.west_voxel == seam.east_voxel;
            EXPECT_NEAR(height_at(world, seam.at(-0.01, 0, 0.1)),
                        height_at(world, seam.at(0.01, 0, 0.1)),
                        seam.largest_voxel() / (is_one_size ? 16 : 5));
            const double error = is_one_size ? 0.08 : 0.4;
            for (double x = -2; x <= 2; x += 0.5) {
                const WorldPos at = seam.at(x, 0, 0.1);
                EXPECT_NEAR(height_at(world, at), height_at(single, at), error) << x;
            }
        }
    }
}

TEST(BrushAtSides, ClientsAndUndoAgreeOnAStrokeAtASide) {
    const TwoTerrains seam{1, 0.5, 20, 0.3};
    Match match(seam.layout());
    Player& player = match.join();
    const std::uint64_t untouched = match.world.hash();
    for (const WorldPos at : {seam.at(0, 0, 0), seam.at(-10, 0, 16), seam.at(0, 0, -16)}) {
        EXPECT_TRUE(must(match.world.edit(Sculpt{Brush::raise, at, 3, 1})).changed);
        match.step(5);
        EXPECT_EQ(player.world().hash(), match.world.hash());
    }
    EXPECT_EQ(player.client.stats().repairs, 0);
    for (int i = 0; i < 3; ++i) must(match.world.undo());
    EXPECT_EQ(match.world.hash(), untouched);
}

}  // namespace
}  // namespace karst::test
