// Water in saves and packs, and out of memory.

#include "support/held_jobs.hpp"
#include "support/test_storage.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

class SavedWater : public testing::Test {
protected:
    World open(TestStorage& from, WorldOptions options = {}) const {
        options.storage = &from;
        return must(World::create(layout, unhurried_water(options)));
    }

    Layout layout{.volumes = {flat_ground()}};
    TestStorage storage;
};

TEST_F(SavedWater, AWorldWithNoneStoresNone) {
    World world = open(storage);
    dig(world, {}, 2);
    run_water(world, 1);
    must(world.save());
    for (const auto& [key, value] : storage.blobs)
        EXPECT_THAT(key, testing::Not(testing::HasSubstr("water")));
}

TEST_F(SavedWater, EveryAutosaveHasAllOfAFloodWhichThenGoesOn) {
    World world = open(storage, {.saves = {.interval = 0.3}});
    dig_pond_and_basin(world);
    const std::int64_t amount = world.water().totals().amount;
    blow_dam(world);
    for (int i = 0; i < 4; ++i) {
        run_water(world, 0.7);
        TestStorage copy(storage.blobs);
        World restarted = open(copy);
        EXPECT_EQ(restarted.water().totals().amount, amount);
        EXPECT_FALSE(restarted.water().totals().is_resting);
        run_water(restarted, 10);
        EXPECT_EQ(restarted.water().totals().amount, amount);
        EXPECT_LT(surface_at(restarted, {-11, -3.9, 0}), -1.5);
    }
}

TEST_F(SavedWater, ALakeIsFilledOnceAndALaterOneOfTheLayoutToo) {
    std::uint64_t hash = 0;
    {
        World world = open(storage);
        dig_pond_and_basin(world);
        must(world.water().pour({-11, -2, 0}, -400));
        settle(world);
        hash = world.water().hash();
    }
    {
        World world = open(storage);
        EXPECT_EQ(world.water().hash(), hash);
        EXPECT_TRUE(world.water().totals().is_resting);
        EXPECT_EQ(world.water().def().lakes.size(), 1U);
        EXPECT_NEAR(surface_at(world, {-11, -3, 0}), -2, 0.01);
        EXPECT_FALSE(world.stats().unsaved);
    }
    layout.water = {.lakes = {{{11, -7, 0}}}, .cell_size = 1};
    const World world = open(storage);
    EXPECT_NEAR(surface_at(world, {-11, -3, 0}), -2, 0.01);
    EXPECT_EQ(surface_at(world, {11, -7.5, 0}), -7);
}

TEST_F(SavedWater, AnInlandPitStaysDry) {
    layout = coast();
    {
        World world = open(storage);
        dig_pit(world, -10, 0, 6, 5);
    }
    World world = open(storage);
    dig_pit(world, -12, 0, 6, 6);
    settle(world);
    EXPECT_FALSE(is_wet(world, {-9, -4, 0}));
}

TEST_F(SavedWater, FarWaterLeavesMemoryAndIsReadWhenItIsNeeded) {
    HeldJobs jobs;
    World world = open(storage, {.jobs = &jobs, .chunk_budget = 0});
    const auto pass = [&](double seconds) {
        for (int i = 0; i < seconds * 10; ++i) {
            world.update(0.1);
            jobs.run_all();
        }
    };
    dig_pond_and_basin(world);
    const std::int64_t amount = world.water().totals().amount;
    pass(10);
    storage.gate = [](TestStorage::Step, std::string_view key) {
        return key.find("paged/water") == std::string_view::npos;
    };
    EXPECT_TRUE(fails(world.water_at({-11, -2, 0}), ErrorCode::io));
    EXPECT_FALSE(is_wet(world, {-11, 3, 0}));
    const std::uint64_t ground = world.hash();
    EXPECT_TRUE(fails(world.edit(Dig{{Sphere{{0, -2, 0}, 3}}}), ErrorCode::io));
    EXPECT_EQ(world.hash(), ground);

    storage.gate = {};
    blow_dam(world);
    pass(30);
    EXPECT_LT(surface_at(world, {-20, -3.9, 9}), -2.5);
    EXPECT_EQ(world.water().totals().amount, amount);
}

TEST_F(SavedWater, WithNoStorageFarWaterIsPacked) {
    World world = must(World::create(layout, unhurried_water({.chunk_budget = 0})));
    dig_pond_and_basin(world);
    const std::uint64_t hash = world.water().hash();
    run_water(world, 3);
    EXPECT_EQ(surface_at(world, {-11, -2, 0}), -1);
    dig(world, {-11, -9, 0}, 1);
    must(world.undo());
    settle(world);
    EXPECT_EQ(world.water().hash(), hash);
}

TEST_F(SavedWater, ADamagedTileIsReportedAndTheRestStays) {
    {
        World world = open(storage);
        dig_pond_and_basin(world);
    }
    const auto tile = std::ranges::find_if(storage.blobs, [](const auto& it) {
        return it.first.find("paged/water") != std::string::npos;
    });
    tile->second[5] ^= std::byte{1};
    World world = open(storage);
    must(world.water().pour({-11, -2, 0}, 200));
    EXPECT_THAT(next_events(world, SaveEvent::Kind::damaged),
                testing::ElementsAre(testing::HasSubstr("water")));
    settle(world);
    EXPECT_GT(cubic_metres(world), 900);
}

TEST_F(SavedWater, APackHasItsDefinition) {
    layout.water = {.sea_level = -3,
                    .lakes = {{{1, 2, 3}, 4}},
                    .springs = {{}, {{0, 1, 0}, 2}},
                    .drains = {{}}};
    const World world = open(storage);
    EXPECT_EQ(must(read_pack(must(world.bake()))).layout.water, layout.water);
}

}  // namespace
}  // namespace karst::test
