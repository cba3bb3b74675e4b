// Slides with the rest of a world: history, rules, saves, clients and characters.

#include <karst/mover.hpp>

#include "slides/beach.hpp"
#include "support/held_jobs.hpp"
#include "support/match.hpp"
#include "support/test_storage.hpp"
#include "support/toy_physics.hpp"

namespace karst::test {
namespace {

std::uint64_t hash_of_slumped_column() {
    World world = make_beach();
    must(world.edit(sand_column()));
    let_rest(world);
    return world.hash();
}

/// Of a column that has begun to slump.
void begin_slide(World& world, AuthorId author = {}) {
    must(world.edit(sand_column(), {.author = author}));
    world.update(0.1);
    ASSERT_TRUE(world.stats().sliding);
}

TEST(Slide, ItIsItsAuthorsEditAndYieldsNothing) {
    World world = make_beach(sand_flat());
    const Digger digger = must(world.add_digger({.supply = SupplyDef{}}));
    must(world.edit(Dig{{Sphere{{0, -2, 0}, 2.5}}}, {.author = digger.author()}));
    const double supply = digger.supply();
    const std::vector<Edited> steps = let_rest(world);
    ASSERT_FALSE(steps.empty());
    for (const Edited& step : steps) {
        EXPECT_EQ(step.author, digger.author());
        EXPECT_GT(step.voxels, 0);
        EXPECT_TRUE(step.dug.empty() && step.built.empty() && step.fell.empty());
    }
    EXPECT_EQ(digger.supply(), supply);
}

TEST(Slide, TheResultDependsOnNeitherTheBudgetNorTheFrameRate) {
    const auto rest = [](double budget, double seconds) {
        World world = must(World::create(beach(), {.slide_budget = budget}));
        must(world.edit(sand_column()));
        must(world.edit(Build{{Sphere{{3, 4, 1}, 2}}, "mud"}));
        while (world.stats().sliding) world.update(seconds);
        return world.hash();
    };
    EXPECT_EQ(rest(1e-9, 0.1), rest(MeshBudget::unlimited, 10));
    EXPECT_EQ(rest(1e-9, 0.1), rest(0.004, 0.007));
}

TEST(Slide, NothingSlidesWithNoBudgetNoTimeOrNoLooseMaterial) {
    World off = must(World::create(beach(), {.slide_budget = 0}));
    must(off.edit(sand_column()));
    EXPECT_FALSE(off.stats().sliding);
    EXPECT_GT(total_voxels(must(off.edit(Dig{{Box{{0, 2, 0}, {5, 1, 5}}}})).fell, "sand"), 0);

    World world = make_beach();
    dig(world, {20, -4, 20}, 1);
    EXPECT_FALSE(world.stats().sliding);
    must(world.edit(sand_column()));
    const std::uint64_t hash = world.hash();
    world.update(0);
    EXPECT_EQ(world.hash(), hash);
}

TEST(Slide, BadAnglesAndBudgetsAreRefused) {
    for (const double repose : {9.9, 80.1, std::nan(""), HUGE_VAL})
        EXPECT_TRUE(fails(World::create(beach(repose)), ErrorCode::invalid_argument, "repose"));
    for (const double budget : {-1.0, std::nan("")}) {
        EXPECT_TRUE(fails(World::create(beach(), {.slide_budget = budget}),
                          ErrorCode::invalid_argument, "slide_budget"));
    }
}

TEST(Slide, OneUndoTakesBackTheEditAndItsSlide) {
    World world = make_beach(sand_flat());
    const std::uint64_t start = world.hash();
    dig(world, {0, -3, 0}, 2.5);
    let_rest(world);
    const std::uint64_t end = world.hash();
    must(world.undo());
    let_rest(world);
    EXPECT_EQ(world.hash(), start);
    must(world.redo());
    let_rest(world);
    EXPECT_EQ(world.hash(), end);
}

TEST(Slide, AnUndoHaltsItAndARedoTakesItUpAgain) {
    World world = make_beach();
    const std::uint64_t start = world.hash();
    begin_slide(world);
    must(world.undo());
    let_rest(world);
    EXPECT_EQ(world.hash(), start);
    must(world.redo());
    let_rest(world);
    EXPECT_EQ(world.hash(), hash_of_slumped_column());
}

TEST(Slide, AResetEndsIt) {
    World world = make_beach(sand_flat());
    const std::uint64_t start = world.hash();
    begin_slide(world);
    must(world.reset());
    EXPECT_FALSE(world.stats().sliding);
    EXPECT_EQ(world.hash(), start);
}

TEST(Slide, APlayersSandGoesAroundAProtectedRegion) {
    Layout layout = beach();
    layout.protected_regions = {{"yard", {{4, 0, 0}, {2, 8, 2}}}};
    World world = make_beach(layout);
    const Digger digger = must(world.add_digger({.may_build = true}));
    begin_slide(world, digger.author());
    let_rest(world);
    EXPECT_LT(ground_height(world, 0, 0), 4);
    EXPECT_NEAR(ground_height(world, 3.1, 0), 0, 0.01);
    EXPECT_GT(ground_height(world, -3.1, 0), 0.5);
}

TEST(Slide, TheGamesRuleCanKeepItOut) {
    World world = make_beach();
    const auto is_west = [](const Attempt& attempt) { return attempt.bounds.max.x < 4; };
    const Digger digger = must(world.add_digger({.may_build = true, .can_build = is_west}));
    must(world.edit(sand_column({}, 14), {.author = digger.author()}));
    let_rest(world);
    EXPECT_EQ(total_voxels(must(world.count(Bounds{{4, -1, -20}, {20, 9, 20}})), "sand"), 0);
}

TEST(Slide, ItGoesOnAfterARestartToTheSameEnd) {
    TestStorage storage;
    {
        World world = make_beach(beach(), {.storage = &storage});
        begin_slide(world);
        must(world.save());
    }
    {
        World world = make_beach(beach(), {.storage = &storage});
        EXPECT_FALSE(let_rest(world).empty());
        EXPECT_EQ(world.hash(), hash_of_slumped_column());
        must(world.save());
    }
    EXPECT_FALSE(make_beach(beach(), {.storage = &storage}).stats().sliding);
}

TEST(Slide, ItWaitsWhileItsVolumeIsUnloaded) {
    TestStorage storage;
    World world = make_beach(beach(), {.storage = &storage});
    begin_slide(world);
    const std::string name = world.volumes()[0].def().name;
    must(world.unload_volume(world.volumes()[0].id()));
    EXPECT_FALSE(world.stats().sliding);
    must(world.load_volume(name));
    let_rest(world);
    EXPECT_EQ(world.hash(), hash_of_slumped_column());
}

TEST(Slide, AnUpdateLeavesItsReadsToAWorkerAndOutlastsAnOutage) {
    TestStorage storage;
    {
        World world = make_beach(beach(), {.storage = &storage});
        begin_slide(world);
        must(world.save());
    }
    HeldJobs jobs;
    World world = make_beach(beach(), {.jobs = &jobs, .storage = &storage, .chunk_budget = 0});
    bool is_in_job = false;
    int updates = 0;
    storage.gate = [&](TestStorage::Step step, std::string_view /*key*/) {
        EXPECT_TRUE(is_in_job);
        return updates > 20 || step != TestStorage::Step::get;
    };
    for (; updates < 2000 && world.stats().sliding; ++updates) {
        world.update(0.1);
        is_in_job = true;
        jobs.run_all();
        is_in_job = false;
    }
    storage.gate = {};
    EXPECT_GT(updates, 20);
    EXPECT_EQ(world.hash(), hash_of_slumped_column());
}

TEST(Slide, ClientsEndWithTheServersGround) {
    Match match(sand_flat(), {}, unhurried_slides());
    Player& early = match.join();
    match.step(5);
    must(match.await(early, early.client.use({Tool::dig, {1, -1, 0}})));
    must(match.world.edit(sand_column({6, 0, 0})));
    match.step(3);
    Player& late = match.join();
    while (match.world.stats().sliding) match.step();
    EXPECT_LT(ground_height(match.world, 6, 0), 4);
    for (Player* player : {&early, &late}) {
        EXPECT_EQ(match.hash_of(*player), match.world.hash());
        EXPECT_FALSE(player->world().stats().sliding);
    }
}

TEST(Slide, ItLiftsACharacter) {
    World world = make_beach();
    Mover mover({0, 0, 0});
    must(world.edit(sand_column({0, 5, 0}, 10, 2)));
    while (world.stats().sliding) {
        world.update(1.0 / 30);
        must(mover.step(world, {}, 1.0 / 30));
        EXPECT_FALSE(is_solid(world, mover.eye()));
    }
    must(mover.step(world, {}, 1));
    EXPECT_GT(mover.feet().y, 1);
    EXPECT_NEAR(mover.feet().y, ground_height(world, mover.feet().x, mover.feet().z), 0.3);
}

TEST(Slide, ItLiftsABody) {
    Layout layout = beach();
    layout.volumes.push_back({.name = "crate",
                              .base = Block{},
                              .position = {3, 0.5, 0},
                              .size = {1, 1, 1},
                              .fill = "stone",
                              .collapse = {.faces = {}},
                              .object = Object{.cells = 8}});
    ToyPhysics physics;
    physics.is_calm = true;
    World world = make_beach(layout, {.physics = &physics});
    const Volume crate = *world.volume("crate");
    dig(world, {3.5, 1, 0.5}, 0.2);
    must(world.edit(sand_column({0, 0, 0}, 14, 2)));
    let_rest(world);
    for (int i = 0; i < 8; ++i) {
        world.finish_meshing();
        world.update(0.05);
    }
    ASSERT_TRUE(crate.is_body());
    const WorldPos middle = crate.transform().position;
    EXPECT_GT(middle.y, 1);
    EXPECT_FALSE(must(world.overlap(Sphere{middle, 0.1}, {.volumes = {world.volumes()[0].id()}})));
}

}  // namespace
}  // namespace karst::test
