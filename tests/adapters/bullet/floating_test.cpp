// Bodies in water.

#include "adapters/bullet/crates.hpp"
#include "support/water.hpp"

namespace karst::test {
namespace {

class Floating : public testing::Test {
protected:
    Floating() { dig_pond_and_basin(yard.world); }

    VolumeId drop_block(double density, WorldPos at, Vec3 size = {1, 1, 1}) {
        VolumeDef def = loose_block("block " + std::to_string(density), at, size);
        def.materials = {{.name = "gold", .density = density}};
        return drop(yard.world, def);
    }

    bool is_resting(VolumeId id) {
        const WorldPos before = place_of(yard.world, id);
        yard.play(0.2);
        return place_of(yard.world, id) == before;
    }

    Yard yard{{.volumes = {flat_ground()}}, unhurried_water()};
};

TEST_F(Floating, ABodyFloatsOrSinksByItsDensityAndThenSleeps) {
    const Vec3 raft{2, 1, 2};
    const VolumeId cork = drop_block(20, {-17, 2, 0}, raft),
                   wood = drop_block(700, {-11, 2, 0}, raft);
    const VolumeId stone = drop_block(2500, {-5, 2, 0});
    yard.play(15);
    EXPECT_NEAR(place_of(yard.world, cork).y, -0.52, 0.1);
    EXPECT_NEAR(place_of(yard.world, wood).y, -1.2, 0.1);
    EXPECT_NEAR(place_of(yard.world, stone).y, -3.5, 0.1);
    for (const VolumeId id : {cork, wood, stone}) EXPECT_TRUE(is_resting(id));
}

TEST_F(Floating, ASleepingRaftRisesWithTheWaterAndDriftsWithIt) {
    const VolumeId raft = drop_block(500, {-6, 0, 0}, {2, 0.5, 2});
    yard.play(10);
    ASSERT_TRUE(is_resting(raft));
    must(yard.world.water().pour({-18, 0, 0}, 200));
    yard.play(20);
    EXPECT_NEAR(place_of(yard.world, raft).y, -0.5, 0.12);
    const double before = place_of(yard.world, raft).x;
    blow_dam(yard.world);
    yard.play(10);
    EXPECT_GT(place_of(yard.world, raft).x, before + 3);
}

}  // namespace
}  // namespace karst::test
