#include "adapters/bullet/crates.hpp"
#include "support/held_jobs.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

constexpr VolumeId terrain{1};

/// Flat ground, on which a crate has come to rest.
struct CrateYard : Yard {
    explicit CrateYard(const WorldOptions& options = {})
        : Yard({.volumes = {flat_ground()}}, options),
          crate(drop(world, loose_block("crate", {0, 0.55, 0}))) {
        play(3);
    }

    double height() const { return place_of(world, crate).y; }

    VolumeId crate;
};

TEST(NothingSinks, ABuildOverACrateLiftsIt) {
    for (const double radius : {0.6, 2.0, 6.0}) {
        CrateYard yard;
        must(yard.world.edit(Build{{Sphere{{}, radius}}, "dirt"}, {.volume = terrain}));
        yard.play(frame);
        EXPECT_NEAR(yard.height(), radius + 0.5, 0.3) << radius;
        yard.play(8);
        EXPECT_TRUE(is_in_the_open(yard.world, yard.crate)) << radius;
        EXPECT_GT(yard.height(), 0.45) << radius;
    }
}

TEST(NothingSinks, AnUndoThatFillsAPitLiftsWhatFellIn) {
    CrateYard yard;
    must(yard.world.edit(Dig{{Box{{}, {4, 8, 4}}}}, {.volume = terrain}));
    yard.play(4);
    ASSERT_NEAR(yard.height(), -3.5, 0.1);
    must(yard.world.undo());
    yard.play(3);
    EXPECT_NEAR(yard.height(), 0.5, 0.03);
}

TEST(NothingSinks, AStackKeepsItsOrderWhenTheGroundIsRedefinedHigher) {
    CrateYard yard;
    const VolumeId top = drop(yard.world, loose_block("top", {0, 1.6, 0}));
    yard.play(3);
    VolumeDef higher = flat_ground();
    higher.position.y += 1.5;
    must(yard.world.redefine_volume(terrain, higher));
    yard.play(3);
    EXPECT_NEAR(yard.height(), 2, 0.03);
    EXPECT_NEAR(place_of(yard.world, top).y, 3, 0.06);
}

TEST(NothingSinks, ASavedBodyIsLiftedOntoALevelThatWasPatchedHigher) {
    TestStorage storage;
    {
        const CrateYard before({.storage = &storage});
    }
    VolumeDef higher = flat_ground();
    higher.position.y += 1.5;
    Yard yard({.volumes = {higher}},
              {.storage = &storage, .saves = {.on_layout_change = LayoutChange::migrate}});
    yard.play(3);
    EXPECT_NEAR(yard.world.volume("crate").value().transform().position.y, 2, 0.03);
}

TEST(NothingSinks, ACrateStepsOutOfTheSideOfATowerThatIsAddedOverIt) {
    CrateYard yard;
    must(yard.world.add_volume(
        {.name = "tower", .base = Block{}, .position = {0.5, 15, 0}, .size = {3, 30, 3}}));
    yard.play(3);
    EXPECT_TRUE(is_in_the_open(yard.world, yard.crate));
    EXPECT_NEAR(yard.height(), 0.5, 0.05);
    EXPECT_LT(place_of(yard.world, yard.crate).x, -1.4);
}

TEST(NothingSinks, ABodyThatIsPutIntoRockOrIntoAnotherBodyComesOut) {
    CrateYard yard;
    must(yard.world.move_volume(yard.crate, {{3, -9, 0}}));
    yard.play(2);
    EXPECT_NEAR(yard.height(), 0.5, 0.03);
    const VolumeId large = drop(yard.world, loose_block("large", {3, 2.05, 0}, {4, 4, 4}));
    yard.play(4);
    EXPECT_TRUE(is_in_the_open(yard.world, yard.crate));
    EXPECT_NEAR(place_of(yard.world, large).y, 2, 0.05);
}

TEST(NothingSinks, ABodyIsNotLiftedOutOfALayerThatItPasses) {
    VolumeDef fog{.name = "fog", .base = Block{}, .size = {8, 8, 8}, .collision_layer = 4};
    Yard yard({.volumes = {flat_ground(), fog}}, {}, {.body_mask = 1});
    const VolumeId crate = drop(yard.world, loose_block("crate", {0, 2, 0}));
    yard.play(4);
    EXPECT_NEAR(place_of(yard.world, crate).y, 0.5, 0.03);
}

TEST(NothingSinks, AFallingCrateWaitsForAPillarWhoseCollisionIsLate) {
    for (const int delay : {0, 10, 90}) {
        HeldJobs jobs;
        Yard yard({.volumes = {flat_ground()}}, {.jobs = &jobs});
        const VolumeId crate = drop(yard.world, loose_block("crate", {0, 4.6, 0}));
        yard.play(2 * frame);
        must(yard.world.set_mesh_budget({}));
        must(yard.world.edit(Build{{Box{{0, 2, 0}, {2, 4, 2}}}, "stone"}, {.volume = terrain}));
        for (int i = 0; i < 240; ++i) {
            if (i >= delay) jobs.run_all();
            yard.world.update(frame);
            ASSERT_GT(place_of(yard.world, crate).y, 4.4) << delay << ", update " << i;
        }
        EXPECT_NEAR(place_of(yard.world, crate).y, 4.5, 0.05) << delay;
    }
}

TEST(NothingSinks, ALoadWaitsWhileTheHullsOfWhatItRestsOnAreBuilt) {
    HeldJobs jobs;
    Yard yard({.volumes = {flat_ground(), loose_block("plinth", {0, 1, 0}, {2, 2, 2})}},
              {.jobs = &jobs});
    const VolumeId plinth{2};
    must(yard.world.hold(plinth));
    const VolumeId crate = drop(yard.world, loose_block("crate", {0, 2.52, 0}));
    yard.play(3);
    must(yard.world.set_mesh_budget({}));
    must(yard.world.release(plinth));
    must(yard.world.edit(Dig{{Sphere{{1, 1, 1}, 0.3}}}, {.volume = plinth}));
    for (int i = 0; i < 180; ++i) {
        if (i >= 60) jobs.run_all();
        yard.world.update(frame);
        ASSERT_NEAR(place_of(yard.world, crate).y, 2.5, 0.06) << i;
    }
}

TEST(NothingSinks, AFastBodyDoesNotOutrunItsGroundInLongUpdates) {
    Yard yard({.volumes = {flat_ground()}});
    const VolumeId crate = drop(yard.world, loose_block("crate", {0, 100, 0}));
    must(yard.world.push(crate, {0, -60 * 2000, 0}));
    for (int i = 0; i < 20; ++i) {
        yard.world.update(0.25);
        ASSERT_GT(place_of(yard.world, crate).y, 0.4) << i;
    }
    EXPECT_NEAR(place_of(yard.world, crate).y, 0.5, 0.05);
}

TEST(NothingSinks, PebblesBearASlabOfManyThousandTimesTheirMass) {
    for (const double fall : {0.05, 8.0}) {
        Yard yard({.volumes = {flat_ground()}});
        std::vector<VolumeId> pebbles;
        for (const WorldPos at :
             {WorldPos{-2, 0.14, -2}, {2, 0.14, -2}, {-2, 0.14, 2}, {2, 0.14, 2}}) {
            pebbles.push_back(drop(
                yard.world, loose_block(std::to_string(pebbles.size()), at, {0.25, 0.25, 0.25})));
        }
        yard.play(3);
        const VolumeId slab = drop(yard.world, loose_block("slab", {0, 1.8 + fall, 0}, {8, 3, 8}));
        yard.play(6);
        EXPECT_NEAR(place_of(yard.world, slab).y, 1.78, 0.03) << fall;
        for (const VolumeId pebble : pebbles) {
            EXPECT_NEAR(place_of(yard.world, pebble).y, 0.135, 0.02) << fall;
            EXPECT_FALSE(yard.physics.rigid_body(pebble)->isActive()) << fall;
        }
    }
}

TEST(NothingSinks, ATowerOfEverLargerBlocksStands) {
    Yard yard({.volumes = {flat_ground()}});
    std::vector<VolumeId> blocks;
    double top = 0;
    for (const double side : {0.5, 1.0, 2.0, 4.0, 8.0}) {
        const double height = side / 2;
        blocks.push_back(
            drop(yard.world, loose_block(std::to_string(blocks.size()),
                                         {0, top + height / 2 + 0.02, 0}, {side, height, side})));
        top += height + 0.02;
    }
    yard.play(1.5);
    EXPECT_NEAR(place_of(yard.world, blocks.back()).y, top - 2, 0.1);
    yard.play(10);
    for (const VolumeId block : blocks) EXPECT_TRUE(is_in_the_open(yard.world, block));
}

TEST(NothingSinks, HeapsOfVeryDifferentBodiesEndOutsideTheGroundAndEachOther) {
    for (int seed = 1; seed <= 6; ++seed) {
        Random random(seed);
        Yard yard({.volumes = {flat_ground()}});
        std::vector<VolumeId> blocks;
        double top = 0.5;
        for (int i = 0; i < 12; ++i) {
            const double side = 0.2 * std::pow(30, random.between(0, 1));
            const Vec3 aside = random.offset(1);
            VolumeDef def = loose_block(std::to_string(i), {aside.x, top + side, aside.z},
                                        {side, side * (1 + random.below(4)) / 4, side});
            if (seed % 2 == 0) def.rotation = Rotation::from_degrees(random.offset(180));
            blocks.push_back(drop(yard.world, def));
            top += 2 * side;
        }
        yard.play(15);
        for (const VolumeId block : blocks) {
            ASSERT_TRUE(is_in_the_open(yard.world, block)) << "seed " << seed;
            EXPECT_GT(place_of(yard.world, block).y, 0) << "seed " << seed;
        }
    }
}

TEST(NothingSinks, AnObjectOrAFragmentThatLeavesTheWorldIsRemovedWithAnEvent) {
    Yard yard({.volumes = {flat_ground(), pillar({}, {1, 2, 1})}});
    cut(yard.world, {0, 0.75, 0});
    const VolumeId fragment = yard.only_fragment().id;
    must(yard.world.move_volume(fragment, {{50, 0, 0}}));
    const VolumeId crate = drop(yard.world, loose_block("crate", {-50, 0, 0}));
    std::vector<VolumeId> gone;
    for (int i = 0; i < 20 * 60; ++i) {
        yard.world.update(frame);
        std::ranges::copy(yard.world.events().left_world, std::back_inserter(gone));
    }
    EXPECT_THAT(gone, testing::UnorderedElementsAre(fragment, crate));
    EXPECT_FALSE(yard.world.volume(crate) || yard.world.volume(fragment));
    EXPECT_EQ(yard.physics.rigid_body(crate), nullptr);
}

TEST(NothingSinks, PhysicsThatIsOverItsBudgetDropsTimeButMakesOneStep) {
    Yard yard({.volumes = {flat_ground()}}, {}, {.budget = 0});
    const VolumeId crate = drop(yard.world, loose_block("crate", {0, 10, 0}));
    yard.world.update(0.25);
    EXPECT_NEAR(yard.physics.rigid_body(crate)->getLinearVelocity().y(), -9.81 * frame, 1e-6);
}

}  // namespace
}  // namespace karst::test
