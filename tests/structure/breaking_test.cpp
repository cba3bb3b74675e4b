#include "structure/site.hpp"
#include "support/held_jobs.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

TEST(Breaking, AWarningComesHalfASecondBeforeTheBreak) {
    World world = make_site();
    build_cantilever(world, 12);
    world.update(0.1);
    ASSERT_EQ(world.events().stress.size(), 1U);
    const StressEvent warning = world.events().stress[0];
    EXPECT_EQ(warning.kind, StressEvent::Kind::warning);
    EXPECT_EQ(warning.stress, Stress::tension);
    EXPECT_EQ(warning.material, MaterialId{2});
    EXPECT_NEAR(warning.seconds, 0.5, 1e-9);
    EXPECT_NEAR(warning.share, 3 * 2000 * 9.81 * 12 * 12 / 4e6, 0.1);
    EXPECT_LT(length(warning.place - WorldPos{0, 4, 0}), 0.6);

    world.update(0.4);
    EXPECT_TRUE(is_solid(world, {8, 4, 0}));
    const Aftermath after = settle(world);
    ASSERT_EQ(after.breaks.size(), 1U);
    EXPECT_EQ(after.breaks[0].place, warning.place);
    EXPECT_NEAR(after.fallen, 12, 0.5);
    EXPECT_TRUE(is_solid(world, {-0.1, 4, 0}));
}

TEST(Breaking, NothingBreaksWhileTheGameIsPaused) {
    World world = make_site();
    build_cantilever(world, 12);
    pour(world, {Box{{6, 4, -8}, {12, 1, 1}}});
    pour(world, {Box{{-1.5, 3, -8}, {3, 6, 4}}}, "stone");
    world.update(0.1);
    const std::uint64_t standing = world.hash();
    for (int i = 0; i < 100; ++i) world.update(0);
    EXPECT_EQ(world.hash(), standing);
    EXPECT_NEAR(settle(world).fallen, 24, 1);
}

TEST(Breaking, RockWithinItsStrengthStands) {
    World world = make_site();
    build_cantilever(world, 6);
    const Aftermath after = settle(world);
    EXPECT_TRUE(after.warnings.empty());
    EXPECT_EQ(after.fallen, 0);
    EXPECT_NEAR(must(world.structure().load_at({0.2, 4.1, 0.1})).share, 0.53, 0.05);
}

TEST(Breaking, APropOrAnUndoPreventsIt) {
    for (const bool undoes : {false, true}) {
        World world = make_site();
        pour(world, {Box{{9, 2, 0}, {1, 4, 1}}});
        build_cantilever(world, 12);
        EXPECT_TRUE(settle(world).warnings.empty());
        dig(world, {9, 1.5, 0}, 1);
        world.update(0.1);
        ASSERT_EQ(world.events().stress.size(), 1U);
        world.update(0.3);
        if (undoes) must(world.undo());
        if (!undoes) pour(world, {Box{{7, 2, 0}, {1, 4, 1}}});
        EXPECT_TRUE(settle(world).breaks.empty());
    }
}

TEST(Breaking, DiggingBesideItDoesNotHoldItUp) {
    World world = make_site();
    build_cantilever(world, 12);
    for (int i = 0; i < 20; ++i) {
        must(world.edit(Dig{{Box{{-2.875, 0.125 + i * 0.25, 0.125}, {0.25, 0.25, 0.25}}}}));
        world.update(0.1);
    }
    EXPECT_FALSE(is_solid(world, {0.1, 4, 0}) && is_solid(world, {-0.1, 4, 0}));
}

VolumeDef overlong_beam() {
    return {.name = "beam",
            .base = Block{},
            .position = {0, 6, 0},
            .size = {14, 1, 1},
            .voxel_size = 0.25,
            .fill = "concrete",
            .collapse = {.faces = {Face::min_x}}};
}

TEST(Breaking, WhatTheDesignerMadeStandsUntilAnEditDisturbsIt) {
    Layout layout = site();
    layout.volumes.push_back(overlong_beam());
    World world = make_site(layout);
    EXPECT_GT(must(world.structure().load_at({-6.5, 6, 0})).share, 2);
    must(world.structure().survey({{-20, -20, -20}, {20, 20, 20}}));
    dig(world, {0, 0, 20}, 2);
    EXPECT_TRUE(settle(world).warnings.empty());

    dig(world, {7, 6, 0}, 0.5);
    world.update(0.1);
    EXPECT_EQ(world.events().stress.size(), 1U);
    must(world.undo());
    EXPECT_TRUE(settle(world).breaks.empty());

    must(world.redo());
    EXPECT_GT(settle(world).fallen, 12);
}

TEST(Breaking, AVolumeOnItsSideIsLoadedAlongTheWorldsGravity) {
    VolumeDef beam = overlong_beam();
    beam.size = {6, 0.5, 1};
    const auto share_when_turned = [&](Vec3 degrees) {
        beam.rotation = Rotation::from_degrees(degrees);
        const World world = make_site({.materials = site_materials(), .volumes = {beam}});
        return must(world.structure().load_at(beam.position + beam.rotation * Vec3{-2.6, 0, 0}));
    };
    EXPECT_NEAR(share_when_turned({}).share / share_when_turned({90, 0, 0}).share, 2, 0.01);
    EXPECT_EQ(share_when_turned({0, 0, 90}).stress, Stress::compression);
    EXPECT_EQ(share_when_turned({0, 0, -90}).stress, Stress::tension);
}

TEST(Breaking, NothingBreaksWithNoBudgetOrNoStrength) {
    World idle = must(World::create(site(), {.structure_budget = 0}));
    build_cantilever(idle, 14);
    EXPECT_FALSE(idle.structure().is_solving());
    EXPECT_GT(must(idle.structure().load_at({0.2, 4, 0})).share, 1);

    World plain = make_world(flat_ground());
    dig(plain, {}, 2);
    EXPECT_FALSE(plain.structure().is_solving());

    World mixed = make_site();
    pour(mixed, {Box{{0, 3, 0}, {1, 6, 1}}, Box{{12, 6, 0}, {25, 0.5, 1}}}, "stone");
    EXPECT_TRUE(settle(mixed).warnings.empty());
    EXPECT_EQ(must(mixed.structure().load_at({1, 6, 0})).share, 0);
}

TEST(Breaking, TheBudgetAndWorkersChangeOnlyWhenItHappens) {
    const auto ruin = [](const WorldOptions& options, HeldJobs* jobs) {
        World world = must(World::create(site(), options));
        build_cantilever(world, 12);
        int updates = 0;
        for (; world.structure().is_solving(); ++updates) {
            world.update(0.25);
            if (jobs != nullptr) jobs->run_all();
        }
        EXPECT_EQ(world.fragments().size(), 1U);
        return std::pair(world.hash(), updates);
    };
    HeldJobs jobs;
    const auto at_once = ruin(unhurried_solver(), nullptr);
    const auto in_slices = ruin({.structure_budget = 1e-9}, nullptr);
    EXPECT_EQ(in_slices.first, at_once.first);
    EXPECT_GT(in_slices.second, 10 * at_once.second);
    EXPECT_EQ(ruin({.jobs = &jobs}, &jobs).first, at_once.first);
    EXPECT_EQ(ruin({.threads = 1}, nullptr).first, at_once.first);
}

TEST(Breaking, FinishingTheSolvesWaitsForNoWorkerAndBreaksNothing) {
    HeldJobs jobs;
    World world = must(World::create(site(), {.jobs = &jobs}));
    build_cantilever(world, 12);
    const std::uint64_t standing = world.hash();
    world.structure().finish_solving();
    world.update(1);
    ASSERT_EQ(world.events().stress.size(), 1U);
    EXPECT_EQ(world.events().stress[0].kind, StressEvent::Kind::warning);
    EXPECT_EQ(world.hash(), standing);
    world.update(0.1);
    EXPECT_NE(world.hash(), standing);
    jobs.run_all();
}

TEST(Breaking, ARestartTakesUpABreakThatWasPending) {
    TestStorage storage;
    AuthorId author;
    {
        World world = make_site(site(), {.storage = &storage});
        const Digger digger = must(world.add_digger({}, "ann"));
        author = digger.author();
        pour(world, {Box{{9, 2, 0}, {1, 4, 1}}});
        build_cantilever(world, 12);
        settle(world);
        must(world.edit(Dig{{Sphere{{9, 1.5, 0}, 1}}}, {.author = author}));
        world.update(0.1);
        must(world.save());
    }
    {
        World world = make_site(site(), {.storage = &storage});
        const Aftermath after = settle(world);
        ASSERT_EQ(after.breaks.size(), 1U);
        EXPECT_EQ(after.breaks[0].author, author);
        must(world.save());
    }
    EXPECT_FALSE(make_site(site(), {.storage = &storage}).structure().is_solving());
}

TEST(Breaking, AnUpdateLeavesItsReadsToAWorkerAndOutlastsAnOutage) {
    TestStorage storage;
    {
        World world = make_site(site(), {.storage = &storage});
        build_cantilever(world, 24);
        must(world.save());
    }
    HeldJobs jobs;
    World world = make_site(site(), {.jobs = &jobs, .storage = &storage});
    bool is_in_job = false;
    bool is_away = true;
    storage.gate = [&](TestStorage::Step step, std::string_view /*key*/) {
        EXPECT_TRUE(is_in_job);
        return !is_away || step != TestStorage::Step::get;
    };
    const auto run = [&](int updates) {
        for (; updates > 0; --updates) {
            world.update(0.25);
            is_in_job = true;
            jobs.run_all();
            is_in_job = false;
        }
    };
    run(20);
    EXPECT_TRUE(world.fragments().empty());
    is_away = false;
    run(100);
    EXPECT_FALSE(world.fragments().empty());
    storage.gate = {};
}

TEST(Breaking, SeveralBreaksThatWaitForGroundAllComeWithNoRoomForChunks) {
    HeldJobs jobs;
    TestStorage storage;
    Layout layout = site();
    layout.volumes[0].size.z = 400;
    World world = make_site(layout, {.jobs = &jobs, .storage = &storage, .chunk_budget = 0});
    for (const double z : {-160, -80, 0, 80, 160}) {
        pour(world, {Box{{-1.5, 3, z}, {3, 6, 4}}}, "stone");
        pour(world, {Box{{12, 4, z}, {24, 1, 1}}});
    }
    world.structure().finish_solving();
    must(world.save());
    for (int i = 0; i < 20; ++i) world.update(0);
    for (int i = 0; i < 400 && world.structure().is_solving(); ++i) {
        world.update(0.25);
        jobs.run_all();
    }
    EXPECT_FALSE(world.structure().is_solving());
    EXPECT_GE(world.fragments().size(), 5);
}

TEST(Loads, ASurveyFillsTheViewAndAnEditRenewsIt) {
    Layout layout = site();
    layout.volumes.push_back(overlong_beam());
    layout.volumes[1].size.x = 7;
    World world = make_site(layout);
    Structure structure = world.structure();
    const Bounds region{{-10, 1, -10}, {10, 10, 10}};
    const auto worst = [&] {
        return std::ranges::max(must(structure.loads_in(region)), {}, &Load::share);
    };
    EXPECT_TRUE(must(structure.loads_in(region)).empty());
    must(structure.survey(region));
    settle(world);
    EXPECT_NEAR(worst().share, 3 * 2000 * 9.81 * 6.75 * 6.75 / 4e6, 0.01);
    EXPECT_LT(worst().place.x, -2);
    must(structure.survey(region));
    EXPECT_FALSE(structure.is_solving());

    must(world.edit(Dig{{Box{{3.5, 6, 0}, {7, 2, 2}}}}));
    settle(world);
    EXPECT_LT(worst().share, 0.2);
    EXPECT_TRUE(must(structure.loads_in({{0.5, 1, -10}, region.max})).empty());
}

TEST(Loads, BadInputIsRefused) {
    Layout layout = site();
    layout.volumes[0].size = {4000, 32, 4000};
    std::optional world = make_site(layout);
    Structure structure = world->structure();
    EXPECT_FALSE(must(structure.load_at({0, 9, 0})).volume);
    EXPECT_TRUE(fails(structure.load_at({NAN, 0, 0}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(structure.loads_in({{NAN, 0, 0}, {}}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(structure.survey({{-2e3, -9, -2e3}, {2e3, 9, 2e3}}), ErrorCode::too_large));
    EXPECT_TRUE(
        fails(World::create(layout, {.structure_budget = -1}), ErrorCode::invalid_argument));
    world.reset();
    EXPECT_TRUE(fails(structure.load_at({}), ErrorCode::not_found));
}

}  // namespace
}  // namespace karst::test
