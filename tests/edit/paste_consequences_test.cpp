#include "support/match.hpp"
#include "support/test_storage.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

/// Of flat ground, 4 m each way.
RegionCopy cube_at_height(const World& world, double y) {
    return must(world.copy_region({{18, y - 2, 18}, {22, y + 2, 22}}));
}

TEST(Pastes, AreSavedAndReachClientsWhichCanCopyToo) {
    TestStorage storage;
    const Layout layout{.volumes = {flat_ground()}};
    std::uint64_t hash = 0;
    {
        Match match(layout, {}, {.storage = &storage});
        Player& player = match.join();
        dig(match.world, {20, 0, 20}, 1.5);
        const RegionCopy copy = cube_at_height(match.world, 0);
        const Paste paste{copy, {4, 0.3, 0}, Rotation::about({1, 2, 0}, 30), true};
        EXPECT_TRUE(must(match.world.edit(paste)).changed);
        hash = match.world.hash();
        EXPECT_EQ(match.hash_of(player), hash);
        EXPECT_EQ(must(cube_at_height(player.world(), 0).to_stamp()), must(copy.to_stamp()));
        EXPECT_TRUE(fails(player.world().edit(paste), ErrorCode::not_authority));
    }
    EXPECT_EQ(must(World::create(layout, {.storage = &storage})).hash(), hash);
}

TEST(Pastes, DisplaceWater) {
    World world = make_world(flat_ground(), unhurried_water());
    dig_pit(world, 0, 0, 8, 4);
    must(world.water().pour({0, -3, 0}, 64));
    settle(world);
    must(world.edit(Paste{cube_at_height(world, -5), {0, -2, 0}}));
    settle(world);
    EXPECT_NEAR(cubic_metres(world), 64, 0.01);
    EXPECT_NEAR(surface_at(world, {3, -3.5, 3}), -4 + 64.0 / 48, 0.1);
}

TEST(Pastes, KeepToAPlayersRulesAndSupply) {
    World world = make_world(flat_ground());
    const RegionCopy rock = cube_at_height(world, -5), air = cube_at_height(world, 5);
    Digger digger = must(world.add_digger({.supply = SupplyDef{}}));
    const auto paste = [&](const RegionCopy& copy, WorldPos at, PastePart part = PastePart::all) {
        return world.edit(Paste{.copy = copy, .centre = at, .part = part},
                          {.author = digger.author()});
    };
    EXPECT_TRUE(fails(paste(rock, {}), ErrorCode::not_allowed, "may not build"));
    must(digger.set_def({.may_build = true, .build_materials = {"dirt"}, .supply = SupplyDef{}}));
    EXPECT_TRUE(fails(paste(rock, {}), ErrorCode::not_allowed, "stone"));
    must(digger.set_def({.may_build = true, .supply = SupplyDef{}}));
    EXPECT_TRUE(fails(paste(rock, {}), ErrorCode::no_supply));
    must(paste(air, {10, -15, 0}, PastePart::air));
    EXPECT_TRUE(is_solid(world, {10, -15.8, 0})) << "the lowest layer stays";
    EXPECT_EQ(digger.supply(), 1);

    must(world.protect({"shrine", {{-10, 0, 0}, {2, 2, 2}}}));
    EXPECT_TRUE(fails(paste(rock, {-10, 0, 0}), ErrorCode::not_allowed));
    must(digger.place(body_at({}), eye_at({})));
    must(paste(rock, {}));
    EXPECT_EQ(digger.supply(), 0);
    EXPECT_TRUE(is_solid(world, {1.5, 1, 1.5}));
    EXPECT_FALSE(must(world.overlap(Sphere{{0, 1, 0}, 0.35})));
    EXPECT_NEAR(must(world.ray({{0, 1, 0}, {0, -1, 0}})).value().distance, 1, 0.05);

    must(digger.set_def({.may_build = true, .can_dig = [](const Attempt&) { return false; }}));
    EXPECT_TRUE(fails(paste(rock, {0, 0, 9}), ErrorCode::not_allowed, "digging"));
    EXPECT_TRUE(must(paste(rock, {0, 0, 9}, PastePart::rock)).changed);
}

}  // namespace
}  // namespace karst::test
