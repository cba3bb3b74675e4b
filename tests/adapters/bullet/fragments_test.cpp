#include "adapters/bullet/yard.hpp"
#include "support/match.hpp"

#include <deque>

namespace karst::test {
namespace {

TEST(Bodies, APillarCutInTwoDropsItsTopWhichCanBeCutAgain) {
    Yard yard({.volumes = {flat_ground(), pillar({}, {1, 7, 1})}});
    const auto gold = [&] {
        std::int64_t voxels = total_voxels(must(yard.world.count()), "gold");
        for (const Fragment& part : yard.world.fragments()) voxels += total_voxels(part.amounts);
        return voxels;
    };
    const std::int64_t whole = gold();
    const Rotation slant = Rotation::about({0, 0, 1}, 50);
    const EditResult first = must(yard.world.edit(Dig{{Box{{0, 4.5, 0}, {2.4, 0.4, 2}, slant}}}));
    EXPECT_EQ(gold() + total_voxels(first.dug), whole);
    ASSERT_TRUE(yard.settles());
    const Fragment top = yard.only_fragment();
    EXPECT_EQ(total_voxels(top.amounts), total_voxels(first.fell));
    EXPECT_NEAR(top.centre.y, 0.5, 0.1);

    const Volume fallen = *yard.world.volume(top.id);
    const Box across{top.centre, {1.6, 0.4, 1.6}, fallen.transform().rotation};
    const EditResult second = must(yard.world.edit(Dig{{across}}, {.volume = top.id}));
    ASSERT_TRUE(yard.settles());
    EXPECT_EQ(yard.world.fragments().size(), 2U);
    EXPECT_GT(total_voxels(second.carved), 0);
    EXPECT_EQ(gold() + total_voxels(first.dug) + total_voxels(second.carved), whole);
    for (const Fragment& half : yard.world.fragments()) EXPECT_NEAR(half.centre.y, 0.45, 0.2);
}

TEST(Bodies, AnArchIsStillAnArch) {
    VolumeDef arch = pillar({0, 1, 0}, {5, 3, 2});
    arch.collapse.faces = {};
    Yard yard({.volumes = {flat_ground(), arch}});
    must(yard.world.add_viewer(ViewerDef::character({})));
    cut(yard.world, {0, 1.5, 0}, {3, 2.5, 3});
    yard.play(3);
    EXPECT_NEAR(yard.world.volume("pillar")->transform().position.y, 1.5, 0.1);

    Ball through(yard.physics, {0, 0.5, -3}), against(yard.physics, {2, 0.5, -3});
    for (Ball* ball : {&through, &against}) ball->rigid.setLinearVelocity({0, 0, 5});
    yard.play(2);
    EXPECT_GT(through.centre().z, 2);
    EXPECT_LT(against.centre().z, -1);
}

TEST(Bodies, WakeWhenTheirGroundGoesFarFromAnyViewer) {
    Yard yard({.volumes = {flat_ground({2000, 32, 2000}), pillar({900, 0, -900}, {1, 2, 1})}});
    must(yard.world.add_viewer(ViewerDef::character({})));
    cut(yard.world, {900, 0.75, -900});
    must(yard.world.move_volume(yard.only_fragment().id, {{-700, 2, 800}}));
    ASSERT_TRUE(yard.settles());
    EXPECT_NEAR(yard.only_fragment().centre.y, 0.5, 0.05);

    must(yard.world.edit(Dig{{Box{{-700, 0, 800}, {4, 6, 4}}}}, {.volume = VolumeId{1}}));
    ASSERT_TRUE(yard.settles());
    EXPECT_NEAR(yard.only_fragment().centre.y, -2.5, 0.1);
}

TEST(Bodies, ABlastThrowsThoseAtRest) {
    Yard yard({.volumes = {flat_ground(), pillar({}, {1, 2, 1})}});
    cut(yard.world, {0, 0.75, 0});
    must(yard.world.move_volume(yard.only_fragment().id, {{5, 1, 0}}));
    ASSERT_TRUE(yard.settles());
    must(yard.world.edit(Explosion{.centre = {3.5, 0, 0}, .radius = 1.2, .speed = 20}));
    yard.play(2);
    EXPECT_GT(yard.only_fragment().centre.x, 6.5);
}

TEST(Bodies, DebrisPushesNothingAndGoesAfterSixSeconds) {
    VolumeDef tower = pillar({}, {1, 6, 1});
    tower.object.reset();
    tower.position.y += 2;
    tower.collapse.faces = {Face::top};
    Yard yard({.volumes = {flat_ground(), tower}});
    must(yard.world.add_viewer(ViewerDef::character({})));
    yard.play(0.1);
    const Ball ball(yard.physics, {0.3, 0.5, 0});
    cut(yard.world, {0, 3.25, 0});
    yard.play(5.5);
    EXPECT_TRUE(yard.only_fragment().is_cosmetic);
    EXPECT_NEAR(yard.only_fragment().centre.y, 0.5, 0.05);
    EXPECT_LT(length(ball.centre() - WorldPos{0.3, 0.5, 0}), 0.02);
    yard.play(1);
    EXPECT_TRUE(yard.world.fragments().empty());
}

TEST(Bodies, AThousandSpawnsTeleportsAndDigsPutNoneThroughTheGround) {
    const VolumeDef hills{.name = "hills", .base = Terrain{Preset::hills, 3}, .size = {96, 96, 96}};
    Yard yard({.volumes = {hills}});
    World& world = yard.world;
    Random random(8);
    const auto open_air = [&] {
        const double x = random.between(-20, 20), z = random.between(-20, 20);
        const auto height = must(world.ground_height(x, z, {.volumes = {VolumeId{1}}}));
        return WorldPos{x, height.value() + random.between(1, 8), z};
    };
    std::deque<VolumeId> bodies;
    for (int round = 0; round < 1000; ++round) {
        const VolumeId chosen =
            bodies.empty() ? VolumeId{} : bodies[random.below(1000) % bodies.size()];
        if (round % 3 == 0) {
            VolumeDef stone = pillar(open_air(), {random.between(0.4, 1.2), 0.5, 0.75});
            stone.name = "stone " + std::to_string(round);
            stone.rotation = Rotation::from_degrees(random.offset(180));
            stone.collapse.faces = {};
            bodies.push_back(must(world.add_volume(stone)));
            const WorldPos corner =
                world.volume(bodies.back())->transform().to_world(stone.size / 2);
            must(world.edit(Dig{{Sphere{corner, 0.25}}}, {.volume = bodies.back()}));
        } else if (round % 3 == 1) {
            must(world.move_volume(chosen,
                                   {open_air(), Rotation::from_degrees(random.offset(180))}));
        } else {
            const WorldPos under = world.volume(chosen)->transform().position - Vec3{.y = 0.5};
            must(world.edit(Dig{{Sphere{under, random.between(0.6, 1.5)}}},
                            {.volume = VolumeId{1}}));
        }
        if (bodies.size() > 8) {
            must(world.remove_volume(bodies.front()));
            bodies.pop_front();
        }
        yard.play(0.1);
        for (const VolumeId body : bodies) {
            const WorldPos at = world.volume(body)->transform().position;
            const auto rock = must(world.ray({at}, {.volumes = {VolumeId{1}}}));
            ASSERT_TRUE(rock && rock->distance > 0) << "round " << round << ", body " << body.value;
        }
    }
}

TEST(Bodies, ALateJoinerHasTheServersAndNoBytesFlowAtRest) {
    BulletPhysics physics, own_physics;
    Match match({.volumes = {flat_ground(), pillar({4, 0, 0}, {1, 6, 1})}}, {},
                Yard::with(physics));
    for (const double height : {4.5, 2.5}) cut(match.world, {4, height, 0});
    must(match.world.edit(Explosion{.centre = {4.3, 2.2, 0}, .radius = 0.9}));
    match.step(450);
    const std::vector<Fragment> truth = match.world.fragments();
    ASSERT_GE(truth.size(), 2U);
    ASSERT_TRUE(std::ranges::all_of(truth, &Fragment::is_resting));

    Player& late = match.join({.world = Yard::with(own_physics)});
    match.step(30);
    const std::vector<Fragment> seen = late.world().fragments();
    ASSERT_EQ(seen.size(), truth.size());
    for (std::size_t i = 0; i < truth.size(); ++i) {
        EXPECT_EQ(seen[i].id, truth[i].id);
        EXPECT_EQ(total_voxels(seen[i].amounts), total_voxels(truth[i].amounts));
        EXPECT_LT(length(seen[i].centre - truth[i].centre), 0.005);
    }

    const auto bytes_in_ten_seconds = [](Match& of, const Player& to) {
        const std::int64_t before = to.client.stats().bytes_received;
        of.step(300);
        return to.client.stats().bytes_received - before;
    };
    Match bare({.volumes = {flat_ground(), pillar({4, 0, 0}, {1, 6, 1})}});
    bare.step(450);
    const Player& idle = bare.join();
    bare.step(30);
    EXPECT_LE(bytes_in_ten_seconds(match, late), bytes_in_ten_seconds(bare, idle) + 32);
}

}  // namespace
}  // namespace karst::test
