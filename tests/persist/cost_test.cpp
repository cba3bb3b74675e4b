#include "save/format.hpp"
#include "support/saved_world.hpp"

// What saving and redefining cost, counted in a generator's points and a storage's writes.
namespace karst::test {
namespace {

using Step = TestStorage::Step;
using testing::IsEmpty;
using testing::SizeIs;

class GeneratedGround : public testing::Test {
protected:
    static VolumeDef ground(double level = 0) {
        VolumeDef def = flat_ground({2000, 64, 2000});
        def.base = Terrain{.generator = "level", .generator_settings = std::to_string(level)};
        return def;
    }

    World open(TestStorage& in, const MeshBudget& budget = {}) {
        const auto set_up = [this](const VolumeDef& def, std::span<const MaterialDef>) {
            const double level = std::stod(std::get<Terrain>(def.base).generator_settings);
            const auto density = [this, level](Vec3 at) {
                ++points;
                return at.y - level;
            };
            return make_generator(density, {}, 1);
        };
        return must(World::create(layout, {.storage = &in,
                                           .saves = {.interval = SaveOptions::never},
                                           .mesh_budget = budget,
                                           .generators = {{"level", set_up}}}));
    }

    template <class Work>
    std::int64_t points_of(Work&& work) {
        points = 0;
        work();
        return points;
    }

    static void dig_hole(World& world, int number) {
        dig(world, {73.3 * (number % 12), 0, 5.9 * number}, 2);
    }
    static void dig_holes(World& world, int count) {
        for (int i = 0; i < count; ++i) dig_hole(world, i);
    }

    Layout layout{.volumes = {ground()}};
    std::int64_t points = 0;
    TestStorage storage;
};

TEST_F(GeneratedGround, SavingAHoleStopsAtTheLevelWhereItNoLongerShows) {
    World world = open(storage);
    const std::int64_t digging = points_of([&] { dig_holes(world, 20); });
    EXPECT_LT(points_of([&] { must(world.save()); }), 6 * digging);
}

TEST_F(GeneratedGround, OneLargeSaveWritesWhatManySmallOnesDo) {
    layout.volumes[0].base = Terrain{};
    TestStorage stepwise;
    World small = open(stepwise);
    World large = open(storage);
    for (int i = 0; i < 150; ++i) {
        for (World* world : {&small, &large}) dig_hole(*world, i);
        if (i % 5 == 4) must(small.save());
    }
    must(large.save());
    EXPECT_TRUE(storage.under("edits/") == stepwise.under("edits/"));
}

TEST_F(GeneratedGround, WithNoWorkersASaveIsSpreadOverUpdatesAndIsOneCommit) {
    World world = open(storage, least_budget);
    dig_holes(world, 6);
    const std::uint64_t hash = world.hash();
    int commits = 0;
    storage.gate = [&](Step step, std::string_view) {
        commits += step == Step::commit ? 1 : 0;
        return true;
    };
    must(world.save_in_background());
    std::int64_t all = 0;
    std::int64_t most = 0;
    for (int update = 0; update < 10'000 && commits == 0; ++update) {
        const std::int64_t own = points_of([&] { world.update(0); });
        all += own;
        most = std::max(most, own);
        if (update == 10) dig_hole(world, 50);
    }
    storage.gate = {};
    EXPECT_EQ(commits, 1);
    EXPECT_LT(most, all / 8);
    EXPECT_TRUE(world.stats().unsaved) << "the hole that was dug meanwhile";
    TestStorage copy(storage.blobs);
    EXPECT_EQ(open(copy).hash(), hash);
}

TEST_F(GeneratedGround, RedefiningWithTheSameGroundMovesNoVoxels) {
    World world = open(storage);
    dig_holes(world, 10);
    must(world.save());
    dig_hole(world, 10);
    VolumeDef next = ground();
    next.position.y = 5;
    next.style.style = Style::blocky;
    storage.gate = nothing_passes;
    EXPECT_EQ(points_of([&] { EXPECT_EQ(must(world.redefine_volume({1}, next)), VolumeId{2}); }),
              0);
    storage.gate = {};
    EXPECT_FALSE(world.volume(VolumeId{1}));
    EXPECT_NEAR(ground_height(world, 0, 0), 3, 0.3);
    dig_hole(world, 11);
    must(world.save());
    EXPECT_LT(storage.last_writes.size(), 100U);
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());

    TestStorage copy(storage.blobs);
    const World restarted = open(copy);
    EXPECT_EQ(restarted.hash(), world.hash());
    ASSERT_THAT(restarted.volumes(), SizeIs(1));
    EXPECT_EQ(restarted.volumes()[0].def().style, next.style);
}

TEST_F(GeneratedGround, ADefinitionOutlivesASaveThatWasTakenBeforeIt) {
    World world = open(storage, {.edits = MeshBudget::unlimited});
    dig_hole(world, 0);
    must(world.save_in_background());
    world.update(0);
    dig_hole(world, 1);
    VolumeDef next = ground();
    next.position.x = 7;
    must(world.redefine_volume({1}, next));
    world.update(0);
    must(world.save());
    TestStorage copy(storage.blobs);
    EXPECT_EQ(open(copy).hash(), world.hash());
}

TEST_F(GeneratedGround, MigratingHolesCostsInProportionToDiggingThem) {
    World world = open(storage);
    const std::int64_t digging = points_of([&] { dig_holes(world, 20); });
    EXPECT_LT(points_of([&] { must(world.redefine_volume({1}, ground(0.5))); }), 8 * digging);
    EXPECT_NEAR(ground_height(world, 0, 0), -2, 0.1);
    EXPECT_NEAR(ground_height(world, 5, 0), 0.5, 0.1);
}

TEST_F(GeneratedGround, ANewTileCostsNoMoreAmongManyOthers) {
    layout.volumes[0].size = VolumeDef{}.size;
    std::get<Terrain>(layout.volumes[0].base).tiling = Tiling{.size = 16, .bottom = -8, .top = 8};
    World world = open(storage);
    EditResult amounts;
    const std::int64_t first = points_of([&] { must(world.add_tile({1}, 1, 0, &amounts)); });
    EXPECT_EQ(total_voxels(amounts.built), 32 * 16 * 32);
    for (int x = 2; x < 100; ++x) must(world.add_tile({1}, x, 0));
    EXPECT_EQ(points_of([&] { must(world.add_tile({1}, 100, 0)); }), first);
    must(world.save());
    TestStorage copy(storage.blobs);
    EXPECT_EQ(open(copy).hash(), world.hash());
}

}  // namespace
}  // namespace karst::test
