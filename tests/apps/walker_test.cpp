#include "game/walker.hpp"

#include <gtest/gtest.h>

#include "game/spawn_places.hpp"

namespace karst::game {
namespace {

World flat_world() {
    return *World::create({.volumes = {{.name = "ground", .size = {40, 40, 40}}}});
}

TEST(Walker, AFallOffTheWorldEndsAtHome) {
    const World world = flat_world();
    Walker walker({18, 0, 1});
    walker.walk(world, {{5, 0, 0}}, 1.5);
    EXPECT_LT(walker.feet().y, -1);
    walker.walk(world, {}, 5);
    EXPECT_LT(length(walker.feet() - WorldPos{18, 0, 1}), 0.05);
}

TEST(Walker, APlayerStartsOnTheGroundFromAboveOrBelow) {
    const World world = flat_world();
    EXPECT_LT(length(starting_place(world, std::nullopt) - WorldPos{}), 0.02);
    EXPECT_NEAR(starting_place(world, WorldPos{3, 100, 0}).y, 0, 0.02);
    EXPECT_NEAR(starting_place(world, WorldPos{3, -10, 0}).y, 0, 0.02);
}

TEST(Walker, APlayerWithNoGroundUnderTheSpawnStaysThere) {
    const World world = flat_world();
    Walker walker(starting_place(world, WorldPos{30, 2, 0}));
    walker.walk(world, {}, 1);
    EXPECT_EQ(walker.feet(), (WorldPos{30, 2, 0}));
}

}  // namespace
}  // namespace karst::game
