#include "support/worlds.hpp"

namespace karst::test {
namespace {

TEST(Events, TellOfAnEditOnceAfterTheNextUpdate) {
    World world = make_world(flat_ground());
    const Digger digger = must(world.add_digger());
    const EditResult result =
        must(world.edit(Dig{{Sphere{{4, 0, 0}, 2}}}, {.author = digger.author()}));
    EXPECT_TRUE(world.events().edited.empty());
    world.update(0);
    ASSERT_EQ(world.events().edited.size(), 1U);
    const Edited& edited = world.events().edited[0];
    EXPECT_EQ(edited.author, digger.author());
    EXPECT_EQ(edited.volume, world.volumes()[0].id());
    EXPECT_EQ(edited.voxels, total_voxels(result.dug));
    EXPECT_DOUBLE_EQ(edited.dug.at(0).cubic_metres, result.dug[0].cubic_metres);
    EXPECT_NEAR(edited.bounds.min.x, 1.5, 0.6);
    EXPECT_NEAR(edited.bounds.max.x, 6.5, 0.6);
    world.update(0);
    EXPECT_TRUE(world.events().edited.empty());
}

TEST(Events, CuesTellWhatWasHitAndFromWhichSide) {
    World world = make_world(flat_ground());
    const Volume volume = world.volumes()[0];
    must(world.edit(Build{{Box{{0, 2, 0}, {4, 4, 4}}}, "gold"}));
    must(world.edit(Dig{{Sphere{{2, 2, 0}, 0.5}, Sphere{{9, 0, 0}, 0.5}, Sphere{{9, 9, 0}, 0.5}}}));
    must(world.edit(Explosion{{-9, 2, 0}, 3}));
    must(world.edit(Explosion{{0, 99, 0}, 3}));
    world.update(0);
    const std::vector<Cue>& cues = world.events().cues;
    ASSERT_EQ(cues.size(), 5U);
    EXPECT_EQ(cues[0].kind, Cue::Kind::build);
    EXPECT_EQ(cues[0].material, volume.find_material("gold"));
    EXPECT_EQ(cues[1].material, volume.find_material("gold"));
    EXPECT_EQ(cues[1].place, (WorldPos{2, 2, 0}));
    EXPECT_NEAR(cues[1].normal.x, 1, 0.01);
    EXPECT_EQ(cues[2].material, volume.find_material("stone"));
    EXPECT_EQ(cues[3].kind, Cue::Kind::blast);
    EXPECT_EQ(cues[3].material, volume.find_material("stone"));
    EXPECT_NEAR(cues[3].normal.y, 1, 0.01);
    EXPECT_FALSE(cues[4].volume);
}

}  // namespace
}  // namespace karst::test
