#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

Explosion grenade_at(WorldPos centre, double radius = 3) {
    return {.centre = centre, .radius = radius, .rubble = 12};
}

VolumeDef gold_wall() {
    return {.name = "wall",
            .base = Block{},
            .position = {0, 1.3, 0},
            .size = {9, 2.6, 0.4},
            .voxel_size = 0.1,
            .fill = "gold",
            .collapse = {.fragments = {.break_off = true}}};
}

std::map<std::string, double> cubic_metres_in(const Amounts& amounts) {
    std::map<std::string, double> sums;
    for (const Amount& amount : amounts) sums[amount.name] += amount.cubic_metres;
    return sums;
}

std::map<std::string, double> rubble_in(const World& world) {
    Amounts all;
    for (const Fragment& lump : world.fragments())
        all.insert(all.end(), lump.amounts.begin(), lump.amounts.end());
    return cubic_metres_in(all);
}

TEST(Rubble, IsOfEachBlastedVolumeAndChangesNeitherTheGroundNorTheAmounts) {
    const Layout layout{.volumes = {flat_ground(), gold_wall()}};
    World plain = must(World::create(layout));
    const EditResult expected = must(plain.edit(Explosion{{0, 0.1, 0.5}, 3}));
    EXPECT_TRUE(plain.fragments().empty());

    World world = must(World::create(layout));
    const EditResult result = must(world.edit(grenade_at({0, 0.1, 0.5})));
    EXPECT_EQ(world.hash(), plain.hash());
    EXPECT_EQ(cubic_metres_in(result.dug), cubic_metres_in(expected.dug));
    EXPECT_TRUE(result.fell.empty());
    EXPECT_EQ(world.fragments().size(), 12U);
    EXPECT_THAT(rubble_in(world),
                testing::ElementsAre(testing::Key("gold"), testing::Key("stone")));
    world.update(0);
    EXPECT_TRUE(world.events().fragments.empty());

    Screen screen;
    screen.finish(world);
    EXPECT_EQ(open_edges(screen.joined()), 0U);
    EXPECT_LT(ground_height(world, 0, 1), -2.5);
}

TEST(Rubble, IsNeverMoreOfAMaterialThanWasDugAndBeginsInTheAir) {
    for_all_seeds(12, [](Random& random) {
        Layout layout = random_layout(random);
        for (VolumeDef& def : layout.volumes) def.collapse.max_voxels = 0;
        World world = must(World::create(layout));
        Explosion blast = grenade_at(WorldPos{} + random.offset(3), random.between(0.3, 4));
        blast.rubble = 64;
        auto dug = cubic_metres_in(must(world.edit(blast)).dug);
        for (const auto& [material, amount] : rubble_in(world)) EXPECT_LE(amount, dug[material]);
        for (const Fragment& lump : world.fragments()) {
            EXPECT_LT(length(lump.centre - blast.centre), blast.radius + 0.5);
            // Another volume may have harder rock in the same place.
            EXPECT_FALSE(layout.volumes.size() == 1 && is_solid(world, lump.centre));
        }
    });
}

TEST(Rubble, PaysNothingWhenItIsDugAndGoesWithAnUndoAllTheSame) {
    World world = make_world(flat_ground());
    const std::uint64_t first = world.hash();
    must(world.edit(grenade_at({})));
    const auto lumps = rubble_in(world);
    const EditResult again = dig(world, world.fragments().at(0).centre, 0.1);
    EXPECT_TRUE(again.dug.empty() && again.fell.empty() && !again.carved.empty());
    must(world.undo());
    EXPECT_TRUE(world.fragments().empty());
    EXPECT_EQ(world.hash(), first);
    must(world.redo());
    EXPECT_EQ(rubble_in(world), lumps);
    must(world.reset());
    EXPECT_TRUE(world.fragments().empty());
}

TEST(Rubble, IsBoundedAndTakesThePlaceOfNoSolidFragment) {
    VolumeDef ground = flat_ground();
    ground.collapse.fragments = {.break_off = true, .max_count = 70};
    World world = make_world(ground);
    must(world.edit(Build{{Cylinder{{0, -1, 20}, {0, 6, 20}, 1}}, "stone"}));
    dig(world, {0, 2, 20}, 1.8);
    const VolumeId top = world.fragments().at(0).id;
    for (int i = 0; i < 8; ++i) must(world.edit(grenade_at({7.0 * i - 25, 0, 0})));
    world.update(0);
    EXPECT_EQ(world.fragments().size(), 65U);
    EXPECT_TRUE(world.volume(top));
    EXPECT_TRUE(fails(world.edit(Explosion{.rubble = 65}), ErrorCode::invalid_argument, "rubble"));
}

TEST(Rubble, IsNotLeftOfSandOrOfRockThatResists) {
    VolumeDef ground = flat_ground();
    ground.fill = "sand";
    World beach = must(World::create({{{.name = "sand", .repose = 34}}, {ground}}));
    EXPECT_FALSE(must(beach.edit(grenade_at({}))).dug.empty());
    EXPECT_TRUE(beach.fragments().empty());
    World quarry = must(World::create({hard_materials(), {flat_ground()}}));
    must(quarry.edit(grenade_at({})));
    EXPECT_TRUE(quarry.fragments().empty());
}

TEST(Rubble, OfAnObjectHasItsOutsideAndItsCutFaces) {
    VolumeDef wall = gold_wall();
    wall.object = Object{};
    World world = make_world(wall);
    must(world.edit(grenade_at({0, 1.3, 0}, 1.2)));
    Screen screen;
    screen.finish(world);
    std::set<int> finishes;
    for (const auto& [id, piece] : screen.pieces()) {
        if (id.volume == VolumeId{1}) continue;
        for (const Section& section : piece.mesh.sections) finishes.insert(section.finish);
    }
    EXPECT_THAT(finishes, testing::ElementsAre(0, 1));
}

TEST(Rubble, IsSaved) {
    TestStorage storage;
    double stone = 0;
    {
        World world = make_world(flat_ground(), {.storage = &storage});
        must(world.edit(grenade_at({})));
        stone = rubble_in(world).at("stone");
    }
    const World world = make_world(flat_ground(), {.storage = &storage});
    EXPECT_EQ(world.fragments().size(), 12U);
    EXPECT_NEAR(rubble_in(world).at("stone"), stone, 1e-9);
}

TEST(Rubble, IsTheSameForAPlayerWhoWatchesAndOneWhoJoinsLater) {
    Match match;
    Player& watcher = match.join();
    must(match.world.edit(grenade_at({5, 0, 0})));
    Player& latecomer = match.join();
    match.step(30);
    for (Player* player : {&watcher, &latecomer}) {
        ASSERT_EQ(player->world().fragments().size(), 12U);
        EXPECT_EQ(rubble_in(player->world()), rubble_in(match.world));
        for (const Fragment& lump : match.world.fragments()) {
            EXPECT_LT(length(player->world().volume(lump.id)->transform().position -
                             match.world.volume(lump.id)->transform().position),
                      0.01);
        }
    }
}

}  // namespace
}  // namespace karst::test
