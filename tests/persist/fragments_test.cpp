#include "support/saved_world.hpp"
#include "support/toy_physics.hpp"

namespace karst::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class SavedFragments : public testing::Test {
protected:
    World open(const std::string& shard = {}) {
        return must(World::create(layout, {.storage = &storage, .saves = {.shard = shard}}));
    }

    Layout layout{.volumes = {breakable_pillar()}};
    TestStorage storage;
};

TEST_F(SavedFragments, CallNoStorageWhenTheyFallAndTakeNoLease) {
    World world = open();
    storage.gate = [](TestStorage::Step, std::string_view) -> bool {
        throw std::logic_error("a call of the storage");
    };
    cut_pillar(world, 4.5);
    cut_pillar(world, 2);
    storage.gate = [](TestStorage::Step step, std::string_view) {
        return step != TestStorage::Step::acquire;
    };
    must(world.save());
    TestStorage copy(storage.blobs);
    EXPECT_THAT(must(World::create(layout, {.storage = &copy})).fragments(), SizeIs(2));
}

TEST_F(SavedFragments, GoToAnotherShardWithTheirParent) {
    World west = open("west");
    World east = must(World::create({}, {.storage = &storage, .saves = {.shard = "east"}}));
    cut_pillar(west);
    const WorldSummary before(west);
    must(west.unload_volume({1}));
    EXPECT_THAT(west.fragments(), IsEmpty());
    must(west.save());
    must(east.load_volume("pillar"));
    EXPECT_EQ(WorldSummary(east), before);
}

TEST_F(SavedFragments, ComeBackWithAParentThatWasNotYetSavedEvenInAnOutage) {
    std::optional<WorldSummary> expected;
    {
        World world = open();
        must(world.set_data("bag", Bytes{}));
        cut_pillar(world);
        expected.emplace(world);
        storage.gate = nothing_passes;
        must(world.unload_volume({1}));
        pass(world, 1);
        must(world.load_volume("pillar"));
        EXPECT_EQ(WorldSummary(world), expected);
        storage.gate = {};
    }
    EXPECT_EQ(WorldSummary(open()), expected);
}

TEST_F(SavedFragments, OutlastTheirParent) {
    {
        World world = open("west");
        cut_pillar(world);
        must(world.remove_volume({1}));
    }
    EXPECT_THAT(open("east").fragments(), IsEmpty());
    EXPECT_THAT(open("west").fragments(), SizeIs(1));
}

TEST_F(SavedFragments, AreInASaveThatWaitedForTheGameWhileAResetRemovedThem) {
    layout.volumes.push_back(small_block("block", {20, 0, 0}));
    World world = open();
    Digger ann = must(world.add_digger({}, "ann"));
    must(world.edit(Dig{{Box{{0, 3, 0}, {3, 0.5, 3}}}}, {.author = ann.author()}));
    world.update(SaveOptions{}.interval);
    ASSERT_THAT(world.events().edited, SizeIs(1));
    must(world.reset());
    world.update(0);

    TestStorage copy(storage.blobs);
    World saved = must(World::create(layout, {.storage = &copy}));
    EXPECT_FALSE(is_solid(saved, {0, 3, 0}));
    EXPECT_THAT(saved.fragments(), SizeIs(1));
}

TEST_F(SavedFragments, AreListedAlsoWhileTheirVoxelsCannotBeRead) {
    {
        World world = open();
        cut_pillar(world);
        dig(world, {0.5, 5, 0.5}, 0.4);
    }
    World world = open();
    storage.gate = [](TestStorage::Step, std::string_view) { return false; };
    ASSERT_THAT(world.fragments(), SizeIs(1));
    EXPECT_THAT(world.fragments()[0].amounts, IsEmpty());
    storage.gate = {};
    EXPECT_GT(total_voxels(world.fragments().at(0).amounts), 0);
}

TEST_F(SavedFragments, KeepTheirMotion) {
    Fragment flying;
    {
        World world = open();
        must(world.edit(Explosion{.centre = {0.2, 2, 0}, .radius = 1.2}));
        flying = world.fragments().at(0);
        ASSERT_GT(length(flying.velocity), 5);
    }
    ToyPhysics physics;
    World world = must(World::create(layout, {.storage = &storage, .physics = &physics}));
    EXPECT_LT(length(world.fragments().at(0).velocity - flying.velocity), 1e-9);
    world.update(0);
    EXPECT_LT(length(physics.states.begin()->second.velocity - flying.velocity), 1e-9);
}

}  // namespace
}  // namespace karst::test
