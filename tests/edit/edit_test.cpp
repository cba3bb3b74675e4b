#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

TEST(Edit, CountsAddUp) {
    for_all_seeds(40, [](Random& random) {
        World world = must(World::create(random_layout(random)));
        Ledger ledger = count_of(world);
        for (int i = 0; i < 10; ++i) {
            const std::uint64_t hash = world.hash();
            const EditResult result = must(world.edit(random_edit(random)));
            add_to(ledger, result);
            ASSERT_EQ(ledger, count_of(world));
            EXPECT_EQ(result.changed, world.hash() != hash);
        }
    });
}

TEST(Edit, ADigRemovesExactlyTheVoxelsWhoseCentresAreInside) {
    World world = make_world(flat_ground());
    std::int64_t inside = 0;
    for (int i = 0; i < 20 * 20 * 20; ++i) {
        const int x = i % 20;
        const int y = i / 20 % 20;
        const int z = i / 400;
        const Vec3 centre = Vec3{x - 9.5, y - 9.5, z - 9.5} * 0.5;
        inside += centre.y < 0 && length(centre - Vec3{0.125, -1, 0}) < 3 ? 1 : 0;
    }
    const EditResult result = dig(world, {0.125, -1, 0}, 3);
    EXPECT_EQ(total_voxels(result.dug, "stone"), inside);
    EXPECT_DOUBLE_EQ(result.dug[0].cubic_metres, static_cast<double>(inside) / 8);
    EXPECT_FALSE(dig(world, {0.125, -1, 0}, 3).changed);
}

TEST(Edit, ABuildFillsOnlyAir) {
    World world = make_world(flat_ground());
    const EditResult result = build(world, {}, 3, "gold");
    EXPECT_TRUE(result.dug.empty());
    EXPECT_EQ(must(world.sample({0, 1, 0})).material, world.volumes()[0].find_material("gold"));
    EXPECT_EQ(must(world.sample({0, -1, 0})).material, world.volumes()[0].find_material("stone"));
}

TEST(Edit, NothingDiffersAtNegativeCoordinatesChunkBordersOrFarAway) {
    const auto crater_at = [](Vec3 shift, std::uint64_t seed) {
        Random random(seed);
        World world = make_world(flat_ground({300'000, 64, 300'000}));
        std::vector<double> found;
        for (int i = 0; i < 3; ++i) {
            const WorldPos centre = WorldPos{} + random.offset(2) + shift;
            const EditResult result = i == 1 ? build(world, centre, 1.5) : dig(world, centre, 2);
            found.push_back(
                static_cast<double>(total_voxels(result.dug) + total_voxels(result.built)));
        }
        for (int i = 0; i < 100; ++i) {
            const Ray ray{WorldPos{0, 8, 0} + random.offset(2) + shift,
                          Vec3{0, -3, 0} + random.offset(1)};
            found.push_back(must(world.ray(ray)).value().distance);
        }
        return found;
    };
    for_all_seeds(20, [&](Random& random) {
        const std::uint64_t seed = random.below(1000);
        const Vec3 near{(random.below(64) - 32) * 0.5, 0, (random.below(64) - 32) * 0.5};
        for (const Vec3 shift : {near, Vec3{102'400, 0, 102'400}, Vec3{-102'400, 0, -8}}) {
            EXPECT_THAT(crater_at(shift, seed),
                        testing::Pointwise(testing::DoubleNear(1e-3), crater_at({}, seed)));
        }
    });
}

TEST(Edit, IsCutOffAlikeAtEveryLimitOfTheWorld) {
    World world = make_world(flat_ground({128, 128, 128}));
    const std::int64_t dug = total_voxels(dig(world, {64, 0, 0}, 6).dug);
    for (const WorldPos side : {WorldPos{-64, 0, 0}, WorldPos{0, 0, 64}, WorldPos{0, 0, -64}}) {
        EXPECT_EQ(total_voxels(dig(world, side, 6).dug), dug);
        EXPECT_GT(must(world.ray({side + Vec3{0, -1, 0}, WorldPos{} - side})).value().distance,
                  5.5);
    }
    EXPECT_EQ(total_voxels(dig(world, {64, -64, 64}, 6).dug) * 2, dug);
    EXPECT_FALSE(dig(world, {200, 0, 0}, 6).changed);
    EXPECT_EQ(total_voxels(build(world, {64, 30, 0}, 6).built), 2 * dug);
    EXPECT_FALSE(is_solid(world, {64.1, 30, 0}));
}

TEST(Edit, BadInputNamesTheCauseAndChangesNothing) {
    World world = make_world(flat_ground());
    const std::uint64_t hash = world.hash();
    const auto dig_with = [&](Sphere sphere) { return world.edit(Dig{{Sphere{}, sphere}}); };
    EXPECT_TRUE(fails(dig_with({{}, -2}), ErrorCode::invalid_argument, "radius is -2 m"));
    EXPECT_TRUE(fails(dig_with({{}, NAN}), ErrorCode::invalid_argument, "radius"));
    EXPECT_TRUE(fails(dig_with({{NAN, 0, 0}, 1}), ErrorCode::invalid_argument, "centre"));
    EXPECT_TRUE(fails(dig_with({{0x1p31, 0, 0}, 1}), ErrorCode::invalid_argument, "10000000 m"));
    EXPECT_TRUE(fails(dig_with({{}, 1000}), ErrorCode::too_large, "16777216"));
    EXPECT_TRUE(fails(world.edit(Dig{}), ErrorCode::invalid_argument, "shapes"));
    EXPECT_TRUE(fails(world.edit(Build{{Sphere{}}, "cheese"}), ErrorCode::not_found, "\"cheese\""));
    EXPECT_TRUE(
        fails(world.edit(Dig{{Sphere{}}}, {.volume = {9}}), ErrorCode::not_found, "volume 9"));
    EXPECT_EQ(world.hash(), hash);
}

TEST(Edit, CanBeKeptToOneVolume) {
    VolumeDef other = flat_ground();
    other.name = "other";
    World world = must(World::create({.volumes = {flat_ground(), other}}));
    const auto has_rock = [&](VolumeId id, double x) {
        return must(world.ray({{x, 1, 0}, {0, -1, 0}, 1.3}, {.volumes = {id}})).has_value();
    };
    dig(world, {}, 2);
    EXPECT_FALSE(has_rock({1}, 0) || has_rock({2}, 0));
    must(world.edit(Dig{{Sphere{{9, 0, 0}, 1}}}, {world.volume("other")->id()}));
    EXPECT_TRUE(has_rock({1}, 9));
    EXPECT_FALSE(has_rock({2}, 9));
}

TEST(Hash, IsTheSameForAnyThreadsAndVectorTarget) {
    for_all_seeds(6, [](Random& random) {
        const Layout layout = random_layout(random);
        std::vector<Edit> edits(12);
        for (Edit& edit : edits) edit = random_edit(random);
        const auto play = [&](int threads) {
            World world = must(World::create(layout, {.threads = threads}));
            must(world.add_viewer({}));
            for (const Edit& edit : edits) {
                must(world.edit(edit));
                world.update(0.01);
            }
            Screen screen;
            screen.finish(world);
            return std::pair(world.hash(), screen);
        };
        const auto first = play(0);
        const auto expect_same = [&](int threads) {
            const auto other = play(threads);
            EXPECT_EQ(other.first, first.first);
            EXPECT_TRUE(other.second.shows_the_same_as(first.second));
        };
        expect_same(1);
        expect_same(4);
        for_each_vector_target([&] { expect_same(0); });
    });
}

TEST(Hash, RestsOnTheVoxelsAndNotOnHowTheyCameAbout) {
    World world = make_world(flat_ground());
    const std::uint64_t untouched = world.hash();
    build(world, {0, 8, 0}, 2);
    EXPECT_NE(world.hash(), untouched);
    EXPECT_EQ(must(world.hash({{-20, 0, 0}, 3})), untouched);
    EXPECT_EQ(must(world.hash({{0, 8, 0}, 3})), world.hash());
    dig(world, {0, 8, 0}, 4.5);
    EXPECT_EQ(world.hash(), untouched);
    EXPECT_EQ(world.volumes()[0].stats().chunks, 0);
    EXPECT_GT(world.volumes()[0].stats().revision, 0U);

    VolumeDef finer = flat_ground();
    finer.voxel_size = 0.25;
    EXPECT_NE(make_world(finer).hash(), untouched);
}

}  // namespace
}  // namespace karst::test
