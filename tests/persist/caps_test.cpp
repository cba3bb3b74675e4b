#include "support/saved_world.hpp"
#include "support/standing.hpp"

namespace karst::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class SaveCaps : public testing::Test {
protected:
    Result<World> open(SaveOptions saves = {}) {
        return World::create(layout, {.storage = &storage, .saves = std::move(saves)});
    }
    /// The owner comes, goes in, perhaps digs, and is gone again.
    static Result<> visit(World& world, const std::string& owner, bool digs) {
        {
            Digger digger = must(world.add_digger({}, owner));
            must(digger.place(body_at({}), eye_at({})));
            if (const auto in = digger.use({.tool = Tool::enter}); !in) return in.error();
            if (digs) must(digger.use({.aim = {1, 0, 0}}));
        }
        pass(world, 0.3);
        return {};
    }
    std::size_t saved_volumes() { return must(list_save(storage)).volumes.size(); }

    Layout layout{.volumes = {flat_ground({16, 8, 16})},
                  .interiors = {{.name = "mine", .base = Interior{}, .size = {16, 12, 16}}}};
    TestStorage storage;
};

TEST_F(SaveCaps, AnUntouchedInteriorCostsNothing) {
    World world = must(open({.max_interiors = 2}));
    for (int i = 0; i < 20; ++i) must(visit(world, std::to_string(i), false));
    must(world.save());
    EXPECT_EQ(saved_volumes(), 1U);
}

TEST_F(SaveCaps, PastTheirLimitOnlyOwnersGetIntoInteriorsUntilSomeArePruned) {
    {
        World world = must(open({.max_interiors = 2}));
        for (const char* owner : {"ann", "bob"}) must(visit(world, owner, true));
    }
    {
        World world = must(open({.max_interiors = 2}));
        EXPECT_TRUE(fails(visit(world, "eve", true), ErrorCode::too_large, "2 interiors"));
        must(visit(world, "ann", true));
    }
    EXPECT_EQ(must(prune_save(storage, {.interiors_up_to = 0})).volumes, 0);
    EXPECT_EQ(must(prune_save(storage, {.volumes = {"mine:bob"}})).volumes, 1);
    {
        World world = must(open({.max_interiors = 2}));
        must(visit(world, "eve", true));
        EXPECT_TRUE(fails(prune_save(storage, {.volumes = {"ground"}}), ErrorCode::in_use));
    }
    EXPECT_TRUE(fails(prune_save(storage, {.volumes = {"ground"}}), ErrorCode::not_allowed));
    EXPECT_EQ(must(prune_save(storage, {.interiors_up_to = 100})).volumes, 2);
    EXPECT_THAT(storage.under("edits/"), SizeIs(1));
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
}

TEST_F(SaveCaps, SavesThatAreSetAsideStopAtTheirLimitUntilTheOldestArePruned) {
    const SaveOptions options{.on_layout_change = LayoutChange::set_aside, .max_set_aside = 2};
    const auto change_level = [&](float height) {
        layout.volumes[0].base =
            Terrain{.heightmap = std::make_shared<Heightmap>(Heightmap{2, 2, {0, 1, 2, height}})};
    };
    std::vector<std::uint64_t> hashes;
    for (const float height : {3.0F, 4.0F, 5.0F}) {
        change_level(height);
        World world = must(open(options));
        dig(world, {0, -3, 0}, 2);
        hashes.push_back(world.hash());
    }
    change_level(6);
    const Blobs before = storage.blobs;
    EXPECT_TRUE(fails(open(options), ErrorCode::too_large, "prune"));
    EXPECT_EQ(storage.blobs, before);

    const Pruned pruned = must(prune_save(storage, {.keep_set_aside = 1}));
    EXPECT_EQ(pruned.set_aside, 1);
    EXPECT_GT(pruned.bytes, 100);
    EXPECT_THAT(storage.under("asset/"), SizeIs(2));
    change_level(5);
    EXPECT_EQ(must(open()).hash(), hashes[2]);
    must(restore_save(storage, 2));
    change_level(4);
    EXPECT_EQ(must(open()).hash(), hashes[1]);
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
}

}  // namespace
}  // namespace karst::test
