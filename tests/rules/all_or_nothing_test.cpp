#include "support/match.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using Call = std::function<Result<EditResult>(World&, Digger&)>;

/// A save with a pillar of 40 m, none of which is in memory when it is opened.
class FailingReads : public testing::Test {
protected:
    FailingReads() {
        World world = must(World::create(layout, {.storage = &first_}));
        must(world.edit(Build{{Box{{0, 20, 0}, {2, 40, 2}}}, "gold"}));
        must(world.edit(Build{{Box{{12, 2, 0}, {1, 4, 8}}}, "stone"}));
        exported = must(world.export_edits({1}));
        dig(world, {-12, 0, 0}, 2);
        must(world.save());
    }

    /// Makes the call with the storage failing after 0, 1, 2... reads, until it needs no more. It
    /// must fail and leave no trace, or do all that it does with a sound storage, which this gives.
    EditResult try_with_each_failure(const Call& call, const Call& before = {}) const {
        const Outcome sound = run(call, before, INT32_MAX);
        EditResult whole = must(sound.result);
        EXPECT_GT(sound.reads, 0);
        for (int reads = 0; reads < sound.reads; ++reads) {
            const Outcome outcome = run(call, before, reads);
            EXPECT_TRUE(fails(outcome.result, ErrorCode::io)) << reads << " reads";
            EXPECT_EQ(outcome.hash, outcome.hash_before) << reads << " reads";
            EXPECT_EQ(outcome.events, 0U) << reads << " reads";
        }
        return whole;
    }

    Layout layout{.volumes = {{.name = "land",
                               .base = Terrain{.tiling = Tiling{32, -8, 56}},
                               .fill = "stone",
                               .foliage = {{.name = "fern"}}}}};
    DiggerDef rules{.may_undo = true};
    Bytes exported;

private:
    struct Outcome {
        Result<EditResult> result;
        std::uint64_t hash_before = 0, hash = 0;
        std::size_t events = 0;
        int reads = 0;
    };

    Outcome run(const Call& call, const Call& before, int allowed) const {
        TestStorage storage(first_.blobs);
        World world = must(World::create(layout, {.storage = &storage, .chunk_budget = 0}));
        Digger digger = must(world.add_digger(rules));
        if (before) must(before(world, digger));
        must(world.save());
        for (int i = 0; i < 3; ++i) world.update(1);
        Outcome outcome{.hash_before = world.hash()};
        storage.gate = [&](TestStorage::Step step, std::string_view /*key*/) {
            return step != TestStorage::Step::get || outcome.reads++ < allowed;
        };
        outcome.result = call(world, digger);
        storage.gate = {};
        world.update(0);
        const Events& events = world.events();
        outcome.events = events.edited.size() + events.cues.size() + events.fragments.size() +
                         events.supplies.size() + events.volumes.size();
        outcome.hash = world.hash();
        return outcome;
    }

    TestStorage first_;
};

Result<EditResult> cut_the_foot(World& world, Digger& digger) {
    return world.edit(Dig{{Box{{0, 1, 0}, {6, 1, 6}}}}, {.author = digger.author()});
}

TEST_F(FailingReads, ADigBringsDownAllThatItCutsLooseOrChangesNothing) {
    rules.supply = SupplyDef{};
    EXPECT_EQ(total_voxels(try_with_each_failure(cut_the_foot).fell), 4 * 4 * 77);
}

TEST_F(FailingReads, ARuleThatQueriesTheWorldHidesNoFailure) {
    const EditResult cut = try_with_each_failure([](World& world, Digger& digger) {
        must(digger.set_def(
            {.can_dig = [&](const Attempt&) { return bool{world.sample({0, 900, 0})}; }}));
        return cut_the_foot(world, digger);
    });
    EXPECT_FALSE(cut.fell.empty());
}

TEST_F(FailingReads, AWallSheltersFromAnExplosionOrItDoesNotGoOff) {
    const EditResult blast = try_with_each_failure([](World& world, Digger&) {
        return world.edit(Explosion{.centre = {0, 1, 0},
                                    .radius = 2,
                                    .damage_radius = 30,
                                    .targets = {{15, 1, 0}, {0, 1, 15}, {0, 15, 0}}});
    });
    EXPECT_EQ(blast.damage.at(0), 0);
    EXPECT_EQ(blast.damage.at(1), 50);
    EXPECT_GT(blast.damage.at(2), 0);
}

TEST_F(FailingReads, UndoAndRedoAreWholeOrNothing) {
    const Call undo = [](World& world, Digger&) { return world.undo(); };
    const Call redo = [](World& world, Digger& digger) { return world.redo(digger.author()); };
    const Call cut_and_undo = [](World& world, Digger& digger) {
        must(cut_the_foot(world, digger));
        return world.undo();
    };
    EXPECT_FALSE(try_with_each_failure(undo, cut_the_foot).built.empty());
    EXPECT_FALSE(try_with_each_failure(redo, cut_and_undo).fell.empty());
}

TEST_F(FailingReads, AHeldBrushIsWholeOrNothing) {
    const auto hold_at = [](double z) {
        return [z](World& world, Digger&) {
            return world.edit(Sculpt{.centre = {-12, 0, z}, .strength = 4, .held = 0.2});
        };
    };
    EXPECT_TRUE(try_with_each_failure(hold_at(3), hold_at(-9)).changed);
}

TEST_F(FailingReads, ResetImportAndTilesAreWholeOrNothing) {
    const std::array<Call, 3> calls = {
        [](World& world, Digger&) { return world.reset(); },
        [this](World& world, Digger&) { return world.import_edits({1}, exported); },
        [](World& world, Digger&) -> Result<EditResult> {
            EditResult amounts;
            if (auto moved = world.move_tile({1}, {1}, 1, 0, &amounts); !moved)
                return moved.error();
            return amounts;
        }};
    for (const Call& call : calls) EXPECT_TRUE(try_with_each_failure(call).changed);
}

TEST(Entering, AnInteriorThatCannotBeReadDoesNotStayInTheWorld) {
    const Layout layout{.volumes = {flat_ground()},
                        .interiors = {{.name = "mine", .base = Interior{}, .size = {16, 12, 16}}}};
    TestStorage first;
    {
        World world = must(World::create(layout, {.storage = &first}));
        Digger ann = must(world.add_digger({}, "ann"));
        must(ann.place(body_at({}), eye_at({})));
        must(ann.use({Tool::enter}));
        must(ann.use({Tool::dig, {0, -1, 0}}));
    }
    bool has_entered = false;
    for (int allowed = 0; !has_entered; ++allowed) {
        ASSERT_LT(allowed, 200);
        TestStorage storage(first.blobs);
        World world = must(World::create(layout, {.storage = &storage}));
        Digger ann = must(world.add_digger({}, "ann"));
        must(ann.place(body_at({}), eye_at({})));
        storage.gate = [left = allowed](TestStorage::Step step, std::string_view) mutable {
            return step != TestStorage::Step::get || left-- > 0;
        };
        has_entered = bool{ann.use({Tool::enter})};
        storage.gate = {};
        EXPECT_EQ(bool{ann.interior()}, has_entered);
        EXPECT_EQ(world.volumes().size(), has_entered ? 2U : 1U);
    }
}

}  // namespace
}  // namespace karst::test
