#include <numbers>

#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

using std::numbers::pi;

double cubic_metres(const Amounts& amounts) {
    return amounts.empty() ? 0 : amounts[0].cubic_metres;
}

TEST(Shapes, HaveTheirVolumeAndPlaceAtAnyAngleInATurnedVolume) {
    for_all_seeds(8, [](Random& random) {
        const Rotation turn = Rotation::from_degrees(random.offset(180));
        const WorldPos at = WorldPos{} + random.offset(1);
        const Vec3 half = turn * Vec3{.y = 3};
        const std::vector<std::pair<Shape, double>> shapes = {
            {Ellipsoid{at, {1.5, 3, 2}, turn}, 4 * pi / 3 * 9},
            {Box{at, {3, 6, 2}, turn}, 36},
            {Cylinder{at - half, at + half, 1.5}, pi * 2.25 * 6},
            {Capsule{at - half / 2, at + half / 2, 1.5}, pi * 2.25 * 3 + 4.5 * pi}};
        for (const auto& [shape, volume] : shapes) {
            World world = make_world({.name = "rock",
                                      .base = Block{},
                                      .rotation = Rotation::from_degrees(random.offset(180)),
                                      .size = {16, 16, 16},
                                      .voxel_size = 0.2});
            EXPECT_NEAR(cubic_metres(must(world.edit(Dig{{shape}})).dug), volume, volume * 0.02);
            EXPECT_NEAR(must(world.ray({at, half})).value().distance, 3, 0.05);
            must(world.edit(Dig{{Sphere{at, 5}}}));
            EXPECT_NEAR(cubic_metres(must(world.edit(Build{{shape}, "gold"})).built), volume,
                        volume * 0.02);
        }
    });
}

TEST(Shapes, BadOnesNameTheField) {
    World world = make_world(flat_ground());
    const auto refused = [&](const Shape& shape, std::string_view words) {
        return fails(world.edit(Dig{{shape}}), ErrorCode::invalid_argument, words);
    };
    EXPECT_TRUE(refused(Ellipsoid{.radii = {1, 0, 1}}, "radii"));
    EXPECT_TRUE(refused(Box{.rotation = {0, 0, 0, 0}}, "rotation"));
    EXPECT_TRUE(refused(Cylinder{{}, {}}, "ends must differ"));
    EXPECT_TRUE(refused(Capsule{{}, {NAN, 0, 0}}, "end"));
    EXPECT_TRUE(fails(world.edit(Dig{{Sphere{}}, 0}), ErrorCode::invalid_argument, "power"));
    EXPECT_TRUE(fails(world.edit(Explosion{.speed = -1}), ErrorCode::invalid_argument, "speed"));
}

TEST(Shapes, TheLimitOfSizeCanBeSet) {
    World world = make_world(flat_ground(), {.max_edit_voxels = 5000});
    EXPECT_TRUE(world.edit(Dig{{Sphere{{}, 2}}}));
    EXPECT_TRUE(fails(world.edit(Explosion{.radius = 4}), ErrorCode::too_large, "5000"));
    EXPECT_TRUE(fails(world.edit(Dig{{Sphere{}}, 1, {.radius = 9}}), ErrorCode::too_large, "5000"));
    EXPECT_TRUE(fails(world.edit(Sculpt{.radius = 9}), ErrorCode::too_large, "5000"));
}

TEST(Explosions, OnChunkBordersLeaveTheMeshesOfAFreshMeshing) {
    const std::vector<WorldPos> centres = {
        {0, 0, 0}, {5.75, 0, 0}, {0, 0, -5.75}, {3, -5.75, 3}, {-10.25, 0, 10.25}};
    World world = make_world(flat_ground());
    World fresh = make_world(flat_ground());
    must(world.add_viewer({}));
    Screen screen;
    screen.finish(world);
    for (const WorldPos centre : centres) {
        must(world.edit(Explosion{centre, 2}));
        must(fresh.edit(Explosion{centre, 2}));
        world.update(0.01);
        screen.show(world);
    }
    screen.finish(world);
    must(fresh.add_viewer({}));
    Screen expected;
    expected.finish(fresh);
    EXPECT_TRUE(screen.shows_the_same_as(expected));
    EXPECT_EQ(open_edges(screen.joined()), 0U);
}

TEST(Explosions, HurtLessWithDistanceAndNotAtAllBehindRock) {
    World world = make_world(flat_ground());
    must(world.edit(Build{{Box{{-4, 1, 0}, {1, 4, 6}}}, "stone"}));
    const EditResult result = must(world.edit(Explosion{
        .radius = 2,
        .damage = 80,
        .damage_radius = 8,
        .targets = {{0, 0, 0}, {4, 0, 0}, {0, 0, 6}, {-6, 1, 0}, {0, 9, 0}, {0, -5, 0}}}));
    EXPECT_THAT(result.damage, testing::ElementsAre(80, 40, 20, 0, 0, 0));
    // A blast that takes the wall away takes its shelter too.
    EXPECT_GT(must(world.edit(Explosion{.centre = {0, 1, 0}, .radius = 5, .targets = {{-6, 1, 0}}}))
                  .damage[0],
              0);
}

TEST(Reset, BringsBackOneVolumeOrAll) {
    VolumeDef other = flat_ground();
    other.name = "other";
    other.position.x = 64;
    World world = must(World::create({.volumes = {flat_ground(), other}}));
    const std::uint64_t hash = world.hash();
    const EditResult blast = must(world.edit(Explosion{.centre = {32, 0, 0}}));
    ASSERT_EQ(blast.dug.size(), 2U);
    EXPECT_EQ(total_voxels(must(world.reset({2})).built), blast.dug[1].voxels);
    EXPECT_EQ(world.volume("other")->stats().chunks, 0);
    EXPECT_GT(world.volume("ground")->stats().chunks, 0);
    EXPECT_TRUE(fails(world.undo(), ErrorCode::not_found));
    EXPECT_TRUE(fails(world.reset({3}), ErrorCode::not_found, "volume 3"));
    must(world.reset());
    EXPECT_EQ(world.hash(), hash);
}

}  // namespace
}  // namespace karst::test
