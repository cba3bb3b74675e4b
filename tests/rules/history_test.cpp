#include <set>

#include "support/property.hpp"

namespace karst::test {
namespace {

class Undo : public testing::Test {
protected:
    void dig_as(const Digger& digger, WorldPos centre) {
        must(world.edit(Dig{{Sphere{centre, 1}}}, {.author = digger.author()}));
    }

    World world = make_world(flat_ground());
    std::uint64_t first_hash = world.hash();
    Digger ada = must(world.add_digger());
    Digger ben = must(world.add_digger());
};

/// Follows a world's rock from its events alone.
struct Books {
    void read(const Events& events) {
        for (const Edited& edited : events.edited) {
            add_to(in_volumes, EditResult{true, edited.dug, edited.built, edited.fell});
            add_to(held[edited.author], edited.dug);
            add_to(held[edited.author], edited.fell);
            add_to(held[edited.author], edited.built, -1);
        }
    }

    Ledger in_volumes;
    std::map<AuthorId, Ledger> held;
};

TEST(History, NoSequenceMakesMaterialFromNothingAndUndoingAllGivesTheFirstHash) {
    int undone = 0;
    std::int64_t fell = 0;
    for_all_seeds(40, [&](Random& random) {
        World world = must(World::create(random_layout(random), {.history_steps = 100}));
        const DiggerDef def{.may_build = true, .may_paint = true, .may_sculpt = true};
        const std::array diggers = {must(world.add_digger(def)), must(world.add_digger(def))};
        const std::array authors = {AuthorId{}, diggers[0].author(), diggers[1].author()};
        const std::uint64_t first_hash = world.hash();
        Ledger ledger = count_of(world);
        Books books{ledger};
        for (int i = 0; i < 30; ++i) {
            const std::uint64_t hash = world.hash();
            const AuthorId author = authors[random.below(3)];
            const auto whose = random.below(3) == 0 ? std::nullopt : std::optional(author);
            const int action = random.below(6);
            const auto result = action == 0   ? world.redo(whose)
                                : action <= 2 ? world.undo(whose)
                                              : world.edit(random_edit(random), {.author = author});
            EXPECT_EQ(result && result->changed, world.hash() != hash);
            if (!result) continue;
            add_to(ledger, *result);
            ASSERT_EQ(ledger, count_of(world));
            fell += total_voxels(result->fell);
            if (random.below(2) == 0) continue;
            world.update(0.1);
            books.read(world.events());
            ASSERT_EQ(books.in_volumes, ledger);
        }
        while (world.undo()) ++undone;
        EXPECT_TRUE(fails(world.undo(), ErrorCode::not_found));
        EXPECT_EQ(world.hash(), first_hash);
        world.update(0.1);
        books.read(world.events());
        for (const AuthorId author : authors) EXPECT_THAT(books.held[author], testing::IsEmpty());
    });
    EXPECT_GT(undone, 100);
    EXPECT_GT(fell, 0);
}

TEST_F(Undo, OneAuthorsStepComesOutFromUnderAnothersInTheSameChunk) {
    dig_as(ada, {1.5, -2, 1.5});
    dig_as(ben, {6.5, -2, 6.5});
    const std::uint64_t both = world.hash();
    must(world.undo(ada.author()));
    EXPECT_TRUE(is_solid(world, {1.5, -2, 1.5}));
    EXPECT_FALSE(is_solid(world, {6.5, -2, 6.5}));
    EXPECT_TRUE(fails(world.redo(ben.author()), ErrorCode::not_found));
    must(world.redo());
    EXPECT_EQ(world.hash(), both);
}

TEST_F(Undo, IsRefusedWhileLaterChangesAreInTheWay) {
    dig_as(ada, {});
    dig_as(ben, {1, 0, 0});
    EXPECT_TRUE(fails(world.undo(ada.author()), ErrorCode::blocked, "later changes"));
    must(world.undo(ben.author()));
    must(world.undo(ada.author()));
    EXPECT_TRUE(fails(world.redo(ben.author()), ErrorCode::blocked, "later changes"));
    EXPECT_EQ(world.hash(), first_hash);
}

TEST_F(Undo, ClosesNoRockOnACharacterButMayPutGroundUnderOne) {
    dig(world, {}, 3);
    must(ada.place({{0, -2.6, 0}, {0, -1.6, 0}, 0.4}, {}));
    EXPECT_TRUE(fails(world.undo(), ErrorCode::blocked, "character"));
    must(ada.place({{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {}));
    must(world.set_characters({{Capsule{{1, -1, 0}, {1, -1, 0}, 0.1}}}));
    EXPECT_TRUE(fails(world.undo(), ErrorCode::blocked, "character"));
    must(world.set_characters({}));
    EXPECT_TRUE(world.undo());
}

TEST_F(Undo, KeepsThirtyTwoStepsAndANewEditEndsRedo) {
    for (int i = 0; i < 40; ++i) dig(world, {i - 20.0, 0, 0}, 1);
    int steps = 0;
    while (world.undo()) ++steps;
    EXPECT_EQ(steps, 32);
    dig(world, {0, 0, 9}, 1);
    EXPECT_TRUE(fails(world.redo(), ErrorCode::not_found));
    world.clear_history();
    EXPECT_TRUE(fails(world.undo(), ErrorCode::not_found));
}

TEST_F(Undo, EachAuthorKeepsTheirOwnSteps) {
    dig_as(ada, {0, 0, 9});
    for (int i = 0; i < 40; ++i) dig_as(ben, {i - 20.0, 0, 0});
    EXPECT_TRUE(world.undo(ada.author()));
    int steps = 0;
    while (world.undo(ben.author())) ++steps;
    EXPECT_EQ(steps, 32);
    EXPECT_TRUE(world.redo(ada.author()));
}

TEST(History, OfACrowdForgetsItsOldestStepsPastALimit) {
    World world = make_world(flat_ground({1024, 32, 1024}));
    std::vector<Digger> crowd;
    // Each dig is at the corner of eight chunks.
    for (int i = 0; i < 600; ++i) {
        const AuthorId author = crowd.emplace_back(must(world.add_digger())).author();
        const int row = i / 30;
        must(world.edit(Dig{{Sphere{{i % 30 * 16.0, 0, row * 16.0}, 1}}}, {.author = author}));
    }
    EXPECT_TRUE(fails(world.undo(crowd[0].author()), ErrorCode::not_found));
    EXPECT_TRUE(world.undo(crowd[100].author()));
}

TEST_F(Undo, AHeldBrushIsOneStepAlsoBesideAnothers) {
    must(ada.set_def({.may_sculpt = true}));
    for (int frame = 0; frame < 60; ++frame) {
        must(world.edit(Sculpt{.centre = {-5, 0, 0}, .held = 1.0 / 60}));
        must(world.edit(Sculpt{.centre = {5, 0, 0}, .held = 1.0 / 60}, {.author = ada.author()}));
        world.update(1.0 / 60);
    }
    world.update(1);
    must(world.edit(Sculpt{.centre = {-5, 0, 0}, .held = 0.5}));
    for (int step = 0; step < 3; ++step) must(world.undo());
    EXPECT_EQ(world.hash(), first_hash);
}

TEST_F(Undo, ARecordSpansAnyEditsAndGoesEitherWay) {
    EXPECT_TRUE(fails(world.end_record(), ErrorCode::not_found));
    must(world.begin_record());
    EXPECT_TRUE(fails(world.begin_record(), ErrorCode::not_allowed));
    build(world, {0, 3, 0}, 4);
    EXPECT_FALSE(must(world.edit(Dig{{Box{{0, 2, 0}, {12, 1, 12}}}})).fell.empty());
    dig(world, {9, 0, 0}, 1);
    must(world.undo());
    const EditRecord record = must(world.end_record());
    const std::uint64_t edited = world.hash();
    Ledger ledger = count_of(world);

    EXPECT_TRUE(fails(world.apply(record, Direction::forward), ErrorCode::blocked));
    add_to(ledger, must(world.apply(record, Direction::backward)));
    EXPECT_EQ(world.hash(), first_hash);
    add_to(ledger, must(world.apply(record, Direction::forward)));
    EXPECT_EQ(world.hash(), edited);
    EXPECT_EQ(ledger, count_of(world));
    EXPECT_TRUE(fails(make_world(flat_ground({8, 8, 8})).apply(record, Direction::forward),
                      ErrorCode::incompatible));
}

}  // namespace
}  // namespace karst::test
