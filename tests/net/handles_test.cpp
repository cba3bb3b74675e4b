#include "support/match.hpp"

namespace karst::test {
namespace {

template <class T>
constexpr bool is_testable_unnamed = requires(T (*call)()) { static_cast<bool>(call()); };

static_assert(!is_testable_unnamed<decltype(std::declval<World>().ray({}))>);
static_assert(!is_testable_unnamed<decltype(std::declval<World>().is_ready({}))>);
static_assert(!is_testable_unnamed<decltype(std::declval<World>().prefetch({}))>);
static_assert(is_testable_unnamed<decltype(std::declval<World>().edit({}))>);

TEST(Handles, ThatOutliveTheirWorldAreHarmless) {
    std::optional<World> world = make_world(flat_ground());
    dig(*world, {}, 2);
    const Volume volume = world->volumes()[0];
    Digger digger = must(world->add_digger());
    Smoke smoke = world->smoke();
    const CloudId cloud = must(smoke.add({.position = {0, 3, 0}}));
    world.reset();

    EXPECT_EQ(volume.def().name, flat_ground().name);
    EXPECT_GT(volume.stats().chunks, 0);
    EXPECT_TRUE(fails(volume.surface(), ErrorCode::not_found, "world has gone"));
    EXPECT_TRUE(fails(digger.use({}), ErrorCode::not_found, "world has gone"));
    EXPECT_FALSE(digger.body());
    EXPECT_EQ(digger.def().reach, DiggerDef().reach);
    EXPECT_TRUE(fails(smoke.cloud(cloud), ErrorCode::not_found, "world has gone"));
    EXPECT_TRUE(fails(smoke.remove(cloud), ErrorCode::not_found));
    EXPECT_TRUE(smoke.clouds().empty());
}

TEST(Handles, AServerWhoseWorldHasBeenReplacedHasNoPlayers) {
    Match match({.volumes = {flat_ground()}});
    match.join();
    ASSERT_EQ(match.server.stats().clients, 1);
    match.world = make_world(flat_ground());
    match.server.update(0.1);
    EXPECT_EQ(match.server.stats().clients, 0);
    EXPECT_EQ(match.server.digger({1}), nullptr);
    EXPECT_TRUE(fails(match.server.ray({}, 0), ErrorCode::not_found, "world has gone"));
}

}  // namespace
}  // namespace karst::test
