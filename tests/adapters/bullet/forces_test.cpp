#include "adapters/bullet/crates.hpp"
#include "support/match.hpp"

namespace karst::test {
namespace {

/// Kilograms in a cubic metre of each default material.
constexpr double density = 2000;
constexpr double gravity = 9.81;

std::vector<Impact> impacts_within(Yard& yard, double seconds) {
    std::vector<Impact> impacts;
    for (int i = 0; i < seconds * 60; ++i) {
        yard.world.update(frame);
        std::ranges::copy(yard.world.events().impacts, std::back_inserter(impacts));
    }
    return impacts;
}

double lift_from(const World& world, VolumeId body, VolumeId other) {
    double newtons = 0;
    for (const Contact& contact : must(world.contacts(body))) {
        if (contact.other == other) newtons += contact.force * contact.normal.y;
    }
    return newtons;
}

std::string material_of(const World& world, VolumeId volume, MaterialId material) {
    return material ? world.volume(volume)->material(material).name : "none";
}

TEST(Impacts, ALandingIsOneEventWithItsPlaceSpeedImpulseAndMaterials) {
    Yard yard({.volumes = {flat_ground()}});
    const VolumeId crate = drop(yard.world, loose_block("crate", {3, 5.5, -2}));
    const std::vector<Impact> impacts = impacts_within(yard, 4);
    ASSERT_EQ(impacts.size(), 1U);
    const Impact& landing = impacts[0];
    const double speed = std::sqrt(2 * gravity * 5);
    EXPECT_EQ(landing.body, crate);
    EXPECT_EQ(landing.other, VolumeId{1});
    EXPECT_LT(length(landing.place - WorldPos{3, 0, -2}), 0.1);
    EXPECT_NEAR(landing.normal.y, 1, 1e-3);
    EXPECT_NEAR(landing.speed, speed, 0.3);
    EXPECT_NEAR(landing.impulse, density * speed, density * 0.6);
    EXPECT_EQ(material_of(yard.world, landing.body, landing.material), "gold");
    EXPECT_EQ(material_of(yard.world, landing.other, landing.other_material), "stone");
}

TEST(Impacts, OfTwoBodiesTheFasterIsNamedFirst) {
    Yard yard({.volumes = {flat_ground()}}, {}, {.gravity = {}});
    VolumeDef target = loose_block("target", {0, 5, 0});
    target.fill = "dirt";
    const VolumeId still = drop(yard.world, target);
    const VolumeId thrown = drop(yard.world, loose_block("thrown", {4, 5, 0}));
    must(yard.world.push(thrown, {-10 * density, 0, 0}));
    const std::vector<Impact> impacts = impacts_within(yard, 1);
    ASSERT_EQ(impacts.size(), 1U);
    EXPECT_EQ(impacts[0].body, thrown);
    EXPECT_EQ(impacts[0].other, still);
    EXPECT_NEAR(impacts[0].normal.x, 1, 1e-3);
    EXPECT_NEAR(impacts[0].impulse, 5 * density, 0.2 * density);
    EXPECT_EQ(material_of(yard.world, still, impacts[0].other_material), "dirt");
}

TEST(Impacts, TheGamesOwnBodyHasNoVolume) {
    Yard yard({.volumes = {flat_ground()}});
    must(yard.world.add_viewer(ViewerDef::character({})));
    yard.play(0.1);
    const Ball ball(yard.physics, {0, 2, 0});
    const std::vector<Impact> impacts = impacts_within(yard, 2);
    ASSERT_EQ(impacts.size(), 1U);
    EXPECT_FALSE(impacts[0].body || impacts[0].material);
    EXPECT_EQ(impacts[0].other, VolumeId{1});
}

TEST(Impacts, ReachTheClientsThatAreNear) {
    BulletPhysics physics;
    Match match({.volumes = {flat_ground({1000, 32, 64})}}, {}, Yard::with(physics));
    Player &near = match.join(), &far = match.join();
    match.move(far, {450, 0, 0});
    const VolumeId crate = drop(match.world, loose_block("crate", {5, 4, 0}));
    std::vector<Impact> truth, heard;
    for (int i = 0; i < 90; ++i) {
        match.step();
        std::ranges::copy(match.world.events().impacts, std::back_inserter(truth));
        std::ranges::copy(near.world().events().impacts, std::back_inserter(heard));
        ASSERT_TRUE(far.world().events().impacts.empty());
    }
    ASSERT_EQ(truth.size(), 1U);
    ASSERT_EQ(heard.size(), 1U);
    EXPECT_EQ(heard[0].body, crate);
    EXPECT_LT(length(heard[0].place - truth[0].place), 0.002);
    EXPECT_LT(length(heard[0].normal - truth[0].normal), 0.01);
    EXPECT_NEAR(heard[0].impulse, truth[0].impulse, 0.001);
    EXPECT_NEAR(heard[0].speed, truth[0].speed, 0.01);
    EXPECT_EQ(heard[0].material, truth[0].material);
    EXPECT_EQ(heard[0].other_material, truth[0].other_material);
    EXPECT_TRUE(fails(near.world().push(crate, {}), ErrorCode::not_authority));
}

TEST(Contacts, OfASleepingStackBearItsWeight) {
    Yard yard({.volumes = {flat_ground()}});
    const VolumeId low = drop(yard.world, loose_block("low", {0, 0.52, 0}));
    const VolumeId high = drop(yard.world, loose_block("high", {0, 2.05, 0}, {2, 2, 2}));
    yard.play(5);
    ASSERT_FALSE(yard.physics.rigid_body(low)->isActive());
    constexpr double weight = density * gravity;
    EXPECT_NEAR(lift_from(yard.world, high, low), 8 * weight, 0.2 * weight);
    EXPECT_NEAR(lift_from(yard.world, low, high), -8 * weight, 0.2 * weight);
    EXPECT_NEAR(lift_from(yard.world, low, VolumeId{1}), 9 * weight, 0.2 * weight);
    EXPECT_NEAR(lift_from(yard.world, VolumeId{1}, low), -9 * weight, 0.2 * weight);
    for (const Contact& contact : must(yard.world.contacts(VolumeId{1}))) {
        EXPECT_NEAR(contact.place.y, 0, 0.02);
        EXPECT_EQ(material_of(yard.world, contact.body, contact.material), "stone");
        EXPECT_EQ(material_of(yard.world, contact.other, contact.other_material), "gold");
    }
    EXPECT_TRUE(fails(yard.world.contacts(VolumeId{99}), ErrorCode::not_found));
}

TEST(Pushes, ChangeSpeedAndSpinAsMassAndInertiaSay) {
    Yard yard({.volumes = {flat_ground(), loose_block("crate", {0, 5, 0})}}, {}, {.gravity = {}});
    constexpr VolumeId crate{2};
    must(yard.world.push(crate, {density, 0, 0}, WorldPos{0, 5.5, 0}));
    yard.play(frame);
    const std::shared_ptr<btRigidBody> rigid = yard.physics.rigid_body(crate);
    EXPECT_NEAR(rigid->getLinearVelocity().x(), 1, 1e-6);
    // A cube's moment is a sixth of its mass.
    EXPECT_NEAR(rigid->getAngularVelocity().z(), -3, 0.03);

    EXPECT_TRUE(fails(yard.world.push(VolumeId{1}, {1, 0, 0}), ErrorCode::not_allowed, "anchored"));
    EXPECT_TRUE(fails(yard.world.push(VolumeId{9}, {1, 0, 0}), ErrorCode::not_found));
    EXPECT_TRUE(fails(yard.world.push(crate, {std::nan(""), 0, 0}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(yard.world.push(crate, {1e30, 0, 0}), ErrorCode::invalid_argument, "speed"));
}

TEST(Joints, StayInPlaceOnABodyThatIsCarvedAndLeaveTheWorldWithIt) {
    Yard yard({.volumes = {flat_ground()}});
    const VolumeId beam = drop(yard.world, loose_block("beam", {0, 8, 0}, {1, 4, 0.5}));
    yard.world.update(0);
    const std::shared_ptr<btRigidBody> rigid = yard.physics.rigid_body(beam);
    const btTransform hook(btQuaternion::getIdentity(), {0, 9.8, 0});
    btHingeConstraint hinge(*rigid, rigid->getCenterOfMassTransform().inverseTimes(hook));
    yard.physics.dynamics().addConstraint(&hinge);
    yard.play(1);

    must(yard.world.edit(Dig{{Box{{0.5, 6, 0}, {1, 5, 2}}}}, {.volume = beam}));
    yard.play(3);
    EXPECT_EQ(yard.physics.rigid_body(beam), rigid);
    const Transform place = yard.world.volume(beam)->transform();
    EXPECT_LT(length(place.to_world({0, 1.8, 0}) - WorldPos{0, 9.8, 0}), 0.02);
    EXPECT_NEAR((place.rotation * Vec3{0, 0, 1}).z, 1, 1e-3);

    must(yard.world.remove_volume(beam));
    EXPECT_FALSE(rigid->isInWorld());
    EXPECT_EQ(yard.physics.dynamics().getNumConstraints(), 0);
    yard.physics.dynamics().removeConstraint(&hinge);
}

TEST(MovingVolumes, CarryTheStackOnThemAndNotWhatLiesBeside) {
    const VolumeDef cart{.name = "cart",
                         .base = Block{},
                         .position = {0, 0.75, 0},
                         .size = {4, 0.5, 3},
                         .voxel_size = 0.25};
    Yard yard({.volumes = {flat_ground(), cart}});
    const VolumeId low = drop(yard.world, loose_block("low", {1, 1.52, 0}));
    const VolumeId high = drop(yard.world, loose_block("high", {1, 2.55, 0}));
    const VolumeId beside = drop(yard.world, loose_block("beside", {-2.51, 0.52, 0}));
    yard.play(4);
    const WorldPos left = place_of(yard.world, beside);
    Transform place;
    for (int i = 1; i <= 180; ++i) {
        place = {{0.1 * i, 0.75 + 0.01 * i, 0}, Rotation::about({0, 1, 0}, i / 2.0)};
        must(yard.world.move_volume(VolumeId{2}, place));
        // A game may move it more often than it updates.
        if (i % 3 != 0) yard.world.update(frame);
    }
    yard.play(1);
    EXPECT_LT(length(place_of(yard.world, low) - place.to_world({1, 0.76, 0})), 0.05);
    EXPECT_LT(length(place_of(yard.world, high) - place.to_world({1, 1.78, 0})), 0.05);
    EXPECT_LT(length(place_of(yard.world, beside) - left), 0.05);
}

TEST(MovingVolumes, ShoveWhatIsInTheirWay) {
    const VolumeDef blade{.name = "blade",
                          .base = Block{},
                          .position = {-3, 1.5, 0},
                          .size = {1, 3, 6},
                          .voxel_size = 0.25};
    Yard yard({.volumes = {flat_ground(), blade}});
    const VolumeId crate = drop(yard.world, loose_block("crate", {0, 0.52, 0}));
    yard.play(3);
    for (int i = 1; i <= 160; ++i) {
        must(yard.world.move_volume(VolumeId{2}, {{-3 + 0.05 * i, 1.5, 0}}));
        yard.world.update(frame);
    }
    yard.play(2);
    EXPECT_GT(place_of(yard.world, crate).x, 5.9);
    EXPECT_TRUE(is_in_the_open(yard.world, crate));
}

}  // namespace
}  // namespace karst::test
