#include "support/match.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

const VolumeDef statue{.name = "statue",
                       .base = Block{},
                       .position = {0, 3, 0},
                       .size = {1, 6, 1},
                       .fill = "gold",
                       .object = Object{.cells = 24}};

Dig slice_at(double height) { return {{Box{{0, height, 0}, {3, 0.5, 3}}}}; }

template <class Report>
std::int64_t pay_for(const Report& report) {
    return total_voxels(report.dug, "gold") + total_voxels(report.fell, "gold") -
           total_voxels(report.built, "gold");
}

TEST(Paying, AStatueYieldsItsGoldOnceHoweverItIsCutUp) {
    World world = make_world(statue);
    const std::int64_t gold = total_voxels(must(world.count()));
    std::int64_t by_results = 0;
    std::int64_t by_events = 0;
    std::int64_t carved = 0;
    const auto pay = [&](const Result<EditResult>& result) {
        by_results += pay_for(must(result));
        carved += total_voxels(result->carved);
        world.update(0);
        for (const Edited& edited : world.events().edited) {
            by_events += pay_for(edited);
            carved -= total_voxels(edited.carved);
        }
        EXPECT_EQ(by_results, gold - total_voxels(must(world.count())));
        EXPECT_EQ(by_events, by_results);
        EXPECT_EQ(carved, 0);
    };
    pay(world.edit(slice_at(1)));
    pay(world.undo());
    pay(world.redo());
    pay(world.edit(slice_at(3)));
    pay(world.edit(slice_at(5)));
    EXPECT_EQ(world.fragments().size(), 3U);
    pay(world.edit(Explosion{{0, 3, 0}, 9}));
    EXPECT_EQ(by_events, gold);
}

TEST(Paying, AClientIsToldOfCarvedRockAsCarved) {
    Match match({.volumes = {statue}});
    Player& player = match.join();
    must(match.world.edit(slice_at(1)));
    match.hash_of(player);
    const EditResult cut = must(match.world.edit(slice_at(3), {.author = player.client.author()}));
    for (int i = 0; i < 100 && player.world().events().edited.empty(); ++i) match.step();
    const Edited edited = player.world().events().edited.at(0);
    EXPECT_EQ(pay_for(edited), 0);
    EXPECT_EQ(total_voxels(edited.carved), total_voxels(cut.carved));
    EXPECT_FALSE(cut.carved.empty());
}

EditResult change_tiles_at_random(World& world, Random& random) {
    const std::span<const Tile> tiles = world.volumes()[0].tiles();
    const TileId tile =
        tiles.empty() ? TileId{} : tiles[random.below(static_cast<int>(tiles.size()))].id;
    const int x = random.below(3) - 1;
    const int z = random.below(2);
    Result<EditResult> result = EditResult{};
    switch (random.below(12)) {
        case 0:
        case 1: static_cast<void>(world.add_tile({1}, x, z, &*result)); break;
        case 2:
        case 3: static_cast<void>(world.move_tile({1}, tile, x, z, &*result)); break;
        case 4: static_cast<void>(world.remove_tile({1}, tile, &*result)); break;
        case 5:
        case 6: result = world.undo(); break;
        case 7: result = world.redo(); break;
        case 8: result = random.below(3) == 0 ? world.reset() : world.undo(); break;
        default: result = world.edit(random_edit(random));
    }
    return result ? *result : EditResult{};
}

TEST(TileAmounts, EqualTheChangeInTheCount) {
    for_all_seeds(8, [](Random& random) {
        World world =
            make_world({.name = "land",
                        .base = Terrain{.preset = Preset::hills, .tiling = Tiling{11, -8, 12}},
                        .veins = {{"gold", 2, 0.1}}});
        const Ledger first = count_of(world);
        Ledger by_results = first;
        Ledger by_events = first;
        must(world.begin_record());
        for (int step = 0; step < 30; ++step) {
            add_to(by_results, change_tiles_at_random(world, random));
            world.update(0);
            for (const Edited& edited : world.events().edited)
                add_to(by_events, EditResult{true, edited.dug, edited.built, edited.fell});
            ASSERT_EQ(by_results, count_of(world));
            ASSERT_EQ(by_events, by_results);
        }
        add_to(by_results, must(world.apply(must(world.end_record()), Direction::backward)));
        ASSERT_EQ(by_results, first);
    });
}

TEST(TileAmounts, SayWhenThereIsTooMuchToCount) {
    World world = make_world({.name = "land", .base = Terrain{.tiling = Tiling{1024, -512, 512}}});
    EditResult amounts;
    must(world.add_tile({1}, 1, 0, &amounts));
    EXPECT_TRUE(amounts.changed && amounts.is_uncounted);
    world.update(0);
    EXPECT_TRUE(world.events().edited.at(0).is_uncounted);
}

}  // namespace
}  // namespace karst::test
