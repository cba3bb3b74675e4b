#include <fstream>

#include "apps/console_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;
using EditCommands = ConsoleFixture;

/// A tower that stands apart from the ground, on the bottom of its own volume.
const std::string tower =
    "[[volume]]\nname = 'tower'\nkind = 'block'\nfill = 'gold'\n"
    "position = [50, 5, 0]\nsize = [2, 10, 2]\n";

TEST_F(EditCommands, TheRepliesOfAllEditsAddUpToTheCount) {
    open(tower);
    std::map<std::string, int> expected = order("count").at("voxels");
    for (const char* line :
         {"dig 0 0 0 3", "build 0 -2 0 2 gold", "paint 5 0 0 2 'red clay'", "unpaint 6 0 0 1",
          "sculpt 9 0 9 3 raise strength=1", "explode -9 0 0 3 2", "dig 50 3 0 2", "undo", "undo",
          "redo", "use dig 1 -1 0", "reset tower", "reset"}) {
        const Json reply = order(line);
        EXPECT_EQ(reply.at("changed"), std::string(line) != "reset tower") << line;
        for (const auto& [field, sign] : {std::pair{"built", 1}, {"dug", -1}, {"fell", -1}}) {
            for (const auto& [name, voxels] : reply.at(field).items()) {
                expected[name] += sign * voxels.get<int>();
            }
        }
        std::erase_if(expected, [](const auto& entry) { return entry.second == 0; });
        EXPECT_EQ(order("count").at("voxels"), Json(expected)) << line;
    }
}

TEST_F(EditCommands, EachShapeReachesAsFarAsItsSettingsSay) {
    struct Case {
        std::string settings, inside, outside;
    };
    for (const auto& [settings, inside, outside] : std::vector<Case>{
             {"shape=box", "1.6 -6.4 1.6", "2.4 -8 0"},
             {"shape=box scale=3,1,1 rotation=0,90,0", "0 -8 5.5", "3 -8 0"},
             {"shape=Ellipsoid scale=1,1,3 rotation=0,45,0", "3.5 -8 3.5", "3.5 -8 -3.5"},
             {"shape=cylinder to=8,-8,0", "7.5 -8 1.5", "9 -8 0"},
             {"shape=capsule to=8,-8,0", "9 -8 0", "10.5 -8 0"},
             {"mesh=box scale=-3,1,1", "5.5 -6.5 1.5", "0 -8 2.5"},
             {"mesh=ellipsoid", "1.5 -8 0", "1.6 -6.4 1.6"}}) {
        order("dig 0 -8 0 2 " + settings);
        EXPECT_FALSE(solid(inside)) << settings;
        EXPECT_TRUE(solid(outside)) << settings;
        order("undo");
    }
}

TEST_F(EditCommands, AMeshFileIsCentredFittedAndReadAgainWhenItChanges) {
    const ScratchFolder folder;
    const std::filesystem::path file = folder.path() / "a wedge.obj";
    const auto write_wedge = [&](int tip) {
        std::ofstream(file) << "v 100 0 0\nv 100 10 0\nv 100 0 10\nv " << tip << " 0 0\n"
                            << "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    };
    const std::string stamp = "build 0 4 0 4 gold mesh='" + file.string() + "'";
    write_wedge(110);
    order(stamp);
    EXPECT_EQ(material("-3 3 -3"), "gold");
    EXPECT_EQ(material("3 3 -3"), "air");
    order("undo");

    write_wedge(90);
    last_write_time(file, last_write_time(file) + std::chrono::seconds(2));
    order(stamp);
    EXPECT_EQ(material("3 3 -3"), "gold");
}

TEST_F(EditCommands, SeveralShapesAreOneHitAndOneStep) {
    open("[[volume.material]]\nname = 'stone'\nhardness = 3\n");
    const std::uint64_t before = hash();
    EXPECT_TRUE(order("dig 0 0 0 2 and 0 0 0 2 and 9 0 0 1 shape=box power=2").at("dug").empty());
    order("dig 0 0 0 2 and 9 0 0 1 shape=box");
    EXPECT_FALSE(solid("0 -1 0"));
    EXPECT_FALSE(solid("9 -0.5 0"));
    order("undo");
    order("undo");
    EXPECT_EQ(hash(), before);
}

TEST_F(EditCommands, SmoothingTakesMoreThanTheDig) {
    const std::string dig = "dig 0 -8 0 2 and 3 -8 0 2 preview=true";
    const int plain = order(dig).at("dug").at("stone");
    EXPECT_GT(order(dig + " smoothing.radius=4 smoothing.walls=1").at("dug").at("stone"), plain);
    EXPECT_TRUE(solid("0 -8 0"));
}

TEST_F(EditCommands, SoftPaintWinsOnceItIsHeaviestAndUnpaintRestores) {
    const std::uint64_t before = hash();
    order("paint 0 0 0 2 gold weight=90");
    EXPECT_EQ(material("0 -0.3 0"), "stone");
    order("paint 0 0 0 2 gold weight=90");
    EXPECT_EQ(material("0 -0.3 0"), "gold");
    order("unpaint 0 0 0 4");
    EXPECT_EQ(hash(), before);
}

TEST_F(EditCommands, EachBrushMovesTheGroundItsWay) {
    const auto height_after = [&](const std::string& brush) {
        order("reset");
        order("sculpt 0 0 0 4 " + brush);
        return height("0", "0");
    };
    EXPECT_NEAR(height_after("raise strength=0.75"), 0.75, 0.1);
    EXPECT_NEAR(height_after("lower strength=1 held=0.5"), -0.5, 0.1);
    EXPECT_NEAR(height_after("flatten height=0.5 strength=2"), 0.5, 0.1);
    EXPECT_LT(height_after("amount strength=-0.5"), -0.2);
    EXPECT_NE(height_after("noise seed=1 wavelength=3"), height_after("noise seed=2 wavelength=3"));
    EXPECT_NEAR(height_after("ramp to=10,1,0 strength=2"), 0, 0.1);
    EXPECT_NEAR(height("8", "0"), 0.8, 0.15);

    height_after("raise strength=1 falloff=0 material=gold");
    EXPECT_EQ(material("3 0.5 0"), "gold");
    order("build 20 0 0 1 stone");
    order("sculpt 20 0 0 4 smooth strength=1");
    EXPECT_LT(height("20", "0"), 0.95);
}

TEST_F(EditCommands, AnExplosionHurtsWhatItCanSee) {
    const Json damage =
        order("explode 0 0 0 2 damage=80 damage_radius=8 targets=0,4,0,0,-4,0,0,9,0").at("damage");
    EXPECT_THAT(damage.get<std::vector<double>>(),
                testing::ElementsAre(testing::DoubleNear(40, 0.01), 0, 0));
}

TEST_F(EditCommands, ABlastAndAGrenadeLeaveRubbleThatComesToRestOnTheGround) {
    order("explode 0 0 -20 3");
    EXPECT_EQ(order("fragments").at("fragments").size(), 12U);
    order("throw grenade 1 -1 0");
    for (int second = 0; second < 12; ++second) order("tick 1");
    const Json lumps = order("fragments").at("fragments");
    EXPECT_EQ(lumps.size(), 24U);
    for (const Json& lump : lumps) {
        EXPECT_NEAR(lump.at("position").at(1), -1.25, 1.9);
        EXPECT_NEAR(lump.at("velocity").at(1), 0, 0.5);
    }
}

TEST_F(EditCommands, WhatIsCutLooseIsListedUntilItGoes) {
    open(tower);
    EXPECT_TRUE(order("fragments").at("fragments").empty());
    const int fell = order("explode 50 3 0 2 speed=5 rubble=0").at("fell").at("gold");
    const Json fragments = order("fragments").at("fragments");
    ASSERT_EQ(fragments.size(), 1U);
    EXPECT_EQ(fragments[0].at("voxels"), fell);
    EXPECT_GT(fragments[0].at("id"), 0);
    EXPECT_NEAR(fragments[0].at("position").at(1), 7.4, 0.3);
    EXPECT_GT(fragments[0].at("velocity").at(1), 0);
    order("tick 1");
    const Json later = order("fragments").at("fragments").at(0);
    EXPECT_EQ(later.at("id"), fragments[0].at("id"));
    EXPECT_EQ(later.at("cosmetic"), true);
    EXPECT_NE(later.at("position"), fragments[0].at("position"));
    EXPECT_EQ(order("events").at("fragments").at(0).at("volume"), "tower");
    order("tick 6");
    EXPECT_TRUE(order("fragments").at("fragments").empty());
}

TEST_F(EditCommands, AFragmentOfAnObjectRestsAndIsCarvedByItsName) {
    open(
        "[[volume]]\nname = 'post'\nkind = 'object'\nshape = 'box'\nfill = 'gold'\n"
        "position = [9, 1.5, 0]\nsize = [1, 3, 1]\nvoxel_size = 0.125\n");
    EXPECT_FALSE(order("dig 9 1.2 0 0.8").contains("carved"));
    order("tick 12");
    EXPECT_FALSE(order("events").at("reshaped").empty());
    const Json top = order("fragments").at("fragments").at(0);
    EXPECT_EQ(top.at("resting"), true);
    const Json& at = top.at("position");
    const Json reply = order("dig " + at[0].dump() + " " + at[1].dump() + " " + at[2].dump() +
                             " 0.3 volume='" + top.at("volume").get<std::string>() + "'");
    EXPECT_TRUE(reply.at("dug").empty());
    EXPECT_EQ(order("fragments").at("fragments").at(0).at("voxels"),
              top.at("voxels").get<int>() - reply.at("carved").at("gold").get<int>());
}

TEST_F(EditCommands, TheScenesAnchorsAndLimitsHold) {
    open(tower + "collapse = {faces = ['bottom', 'top']}\n[world]\nhistory_steps = 1\n" +
         "max_edit_voxels = 10000\n");
    order("dig 0 0 0 1");
    EXPECT_TRUE(order("dig 50 3 0 2").at("fell").empty());
    EXPECT_THAT(ask("dig 0 0 0 9").value("error", ""), HasSubstr("10000"));
    order("undo");
    EXPECT_EQ(refusal("undo"), "not_found");
}

TEST_F(EditCommands, EventsAreGivenOnceHoweverManyUpdatesPass) {
    const Json dug = order("dig 9 0 0 2").at("dug");
    order("tick 1");
    order("use build 1 -1 0 gold");
    const Json events = order("events");
    ASSERT_EQ(events.at("edited").size(), 2U);
    EXPECT_EQ(events.at("edited")[0].at("dug"), dug);
    EXPECT_EQ(events.at("edited")[0].at("player"), 0);
    EXPECT_EQ(events.at("edited")[1].at("player"), 1);
    ASSERT_EQ(events.at("cues").size(), 2U);
    EXPECT_EQ(events.at("cues")[1].at("kind"), "build");
    EXPECT_EQ(events.at("cues")[1].at("material"), "gold");
    EXPECT_TRUE(order("events").at("edited").empty());
}

TEST_F(EditCommands, ARecordAppliesEitherWayWithoutTheHistory) {
    const std::uint64_t before = hash();
    order("record begin");
    order("dig 9 0 0 2");
    order("build 9 -1 0 1 gold");
    const std::uint64_t after = hash();
    EXPECT_EQ(order("record end").at("record"), 1);
    order("forget");
    EXPECT_EQ(refusal("undo"), "not_found");
    order("apply 1 backward");
    EXPECT_EQ(hash(), before);
    order("apply 1 forward");
    EXPECT_EQ(hash(), after);
    EXPECT_EQ(refusal("apply 2 forward"), "invalid_argument");
}

TEST_F(EditCommands, AnEditMayKeepToOneVolumeWhichHasItsOwnPalette) {
    open(tower + "[[volume.material]]\nname = 'gold'\ntag = 'loot'\nsounds = {dig = ['ting']}\n");
    const Json dug = order("dig 31 0 0 2 and 50 10 0 1 volume=tower").at("dug");
    EXPECT_TRUE(dug.contains("gold"));
    EXPECT_FALSE(dug.contains("stone"));
    EXPECT_EQ(order("materials").at("materials").size(), 3U);
    const Json palette = order("materials tower").at("materials");
    ASSERT_EQ(palette.size(), 1U);
    EXPECT_EQ(palette[0].at("tag"), "loot");
    EXPECT_EQ(palette[0].at("dig_sounds"), Json::array({"ting"}));
}

TEST_F(EditCommands, AWrongSettingNamesItsFaultAndChangesNothing) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"dig 0 0 0 1 pwoer=2", R"(did you mean "power"?)"},
        {"dig 0 0 0 1 power=0", "power is 0; it must be from 1 to 255"},
        {"dig 0 0 0 1 power=1.5", "whole number"},
        {"dig 0 0 0 1 power=nan", "whole number"},
        {"dig 0 0 0 1 power=1 power=2", "set twice"},
        {"dig 0 0 0 1 power=1 2", "KEY=VALUE"},
        {"dig 0 0 0 1 a.a.a.a.a.a.a.a.a=1", "KEY=VALUE"},
        {"dig 0 0 0 power=2", "dig has 3 arguments"},
        {"dig 0 0 0 1 smoothing=2", "smoothing.KEY=VALUE"},
        {"dig 0 0 0 1 smoothing.flor=1", R"(did you mean "floor"?)"},
        {"dig 0 0 0 1 scale=1,2,3", R"(unknown key "scale")"},
        {"dig 0 0 0 1 shape=cone", "sphere, ellipsoid, box"},
        {"dig 0 0 0 1 shape=box scale=1,2", "3 numbers"},
        {"dig 0 0 0 1 shape=capsule", "to=X,Y,Z"},
        {"dig 0 0 0 1 mesh=absent.obj", "absent.obj"},
        {"dig 0 0 0 -1 mesh=box", "RADIUS"},
        {"dig 0 0 0 1 and", "write: and X Y Z RADIUS"},
        {"dig 0 0 0 1 and 1 0 0 1 shpe=box", R"(did you mean "shape"?)"},
        {"dig 0 0 0 1 volume=grund", R"(did you mean "ground"?)"},
        {"dig 0 0 0 1 preview=yes", "true or false"},
        {"dig 0 0 0 1 player=7", "7"},
        {"sculpt 0 0 0 1 rais", R"(did you mean "raise"?)"},
        {"sculpt 0 0 0 1 ramp", "to=X,Y,Z"},
        {"sculpt 0 0 0 1 raise material='red clay", "closing quote"},
        {"explode 0 0 0 1 1e10", "POWER"},
        {"explode 0 0 0 1 targets=1,2", "three numbers"},
        {"record stop", "begin, end"},
        {"apply 1 forward", "no record"},
        {"solid 0 0 0 power=1", "solid has 4 arguments"},
    };
    const std::uint64_t before = hash();
    for (const auto& [line, message] : faults) {
        EXPECT_THAT(ask(line).value("error", ""), HasSubstr(message)) << line;
    }
    EXPECT_EQ(hash(), before);
}

}  // namespace
}  // namespace karst::test
