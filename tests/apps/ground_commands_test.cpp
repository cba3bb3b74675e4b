#include <fstream>
#include "apps/console_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using GroundCommands = ConsoleFixture;

TEST_F(GroundCommands, AutomaticPaintLaysTheTopLayerOnDugGround) {
    open("layers = [{material = 'gold'}]");
    order("dig 0 0 0 5");
    EXPECT_EQ(material("0 -5.3 0"), "stone");
    order("paint 0 -5 0 2 automatic=true");
    EXPECT_EQ(material("0 -5.3 0"), "gold");
    EXPECT_EQ(refusal("paint 0 -5 0 2"), "invalid_argument");
    EXPECT_EQ(refusal("paint 0 -5 0 2 gold automatic=true"), "invalid_argument");
}

TEST_F(GroundCommands, ARedefinedVolumeKeepsItsPlaceAndItsEdits) {
    order("dig 0 -6 0 2");
    order("move ground 0 1 0");
    order("redefine ground size=64,32,64 fill=stone base_level=4");
    EXPECT_NEAR(height("10", "10"), 5, 0.01);
    EXPECT_FALSE(solid("0 -5 0"));
    const std::uint64_t before = hash();
    EXPECT_EQ(refusal("redefine ground preset=lunar"), "invalid_argument");
    EXPECT_EQ(refusal("redefine moon"), "not_found");
    EXPECT_EQ(hash(), before);
}

TEST_F(GroundCommands, AnExportedHeightmapComesWithTheKeysThatReadIt) {
    const ScratchFolder folder;
    // With a backslash, as on Windows.
    const std::string file = "'" + folder.path().string() + "\\my map.png'";
    order("sculpt 8 0 -8 9 raise strength=2");
    const double summit = height("8", "-8");
    const Json answer = order("export-heightmap ground " + file + " weights=true");
    EXPECT_EQ(answer.at("weight_maps").at(0).at("material"), "stone");
    std::string scene = "[[volume]]\nname = 'copy'\nposition = [100, 0, 0]\nheightmap = " + file;
    for (const Json& line : answer.at("keys")) scene += "\n" + line.get<std::string>();
    open(scene);
    EXPECT_NEAR(height("108", "-8"), summit, 0.03);
    EXPECT_NEAR(height("108", "8"), 0, 0.01);
}

TEST_F(GroundCommands, TilesAreAddedMovedGeneratedAndUndone) {
    open(
        "tiling = {size = 16, bottom = -8, top = 48, tiles = [{x = 0, z = 0}, {x = -1, z = 0, id = "
        "7}]}");
    const std::uint64_t before = hash();
    EXPECT_EQ(order("add-tile ground 0 -2").at("tile"), 9);
    order("dig 0 0 -32 3");
    order("move-tile ground 9 1 0");
    EXPECT_FALSE(solid("16 -1 0"));
    EXPECT_EQ(order("tile-at ground 17 0 2").at("tile"), 9);
    EXPECT_EQ(order("generate-tile ground 7 arches").at("changed"), true);
    order("remove-tile ground 8");
    EXPECT_EQ(order("tiles ground").at("tiles").size(), 2U);
    EXPECT_EQ(refusal("add-tile ground 0.5 0"), "invalid_argument");
    EXPECT_EQ(refusal("remove-tile ground 8"), "not_found");
    for (int i = 0; i < 5; ++i) order("undo");
    EXPECT_EQ(hash(), before);
}

TEST_F(GroundCommands, TilesReportTheRockThatComesAndGoes) {
    open("tiling = {size = 16, bottom = -8, top = 48}");
    const Json tile = {{"stone", 32 * 16 * 32}};
    EXPECT_EQ(order("add-tile ground 1 0").at("built"), tile);
    EXPECT_EQ(order("undo").at("dug"), tile);
    EXPECT_EQ(order("redo").at("built"), tile);
    EXPECT_EQ(order("move-tile ground 2 3 0").at("dug"), tile);
    EXPECT_EQ(order("reset").at("dug"), tile);
    EXPECT_EQ(order("remove-tile ground 1").at("dug"), tile);
    EXPECT_EQ(order("events").at("edited").at(0).at("built"), tile);
}

TEST_F(GroundCommands, ProtectedRegionsStopThePlayerAndNotTheOperator) {
    open("[[protected]]\nname = 'spawn'\nposition = [0, 0, 0]\nsize = [8, 8, 8]\n");
    EXPECT_EQ(refusal("use dig 1 -1 0"), "not_allowed");
    EXPECT_EQ(order("dig 0 0 3 1").at("changed"), true);
    order("protect gate 22 2 2 18 -2 -2");
    const Json regions = order("protected").at("regions");
    ASSERT_EQ(regions.size(), 2U);
    EXPECT_EQ(regions[0].at("position"), Json::array({20, 0, 0}));
    EXPECT_EQ(regions[1].at("name"), "spawn");
    EXPECT_EQ(refusal("protect flat 0 0 0 1 0 1"), "invalid_argument");
    order("unprotect spawn");
    EXPECT_EQ(refusal("unprotect spawn"), "not_found");
    order("use dig 1 -1 0");
}

TEST_F(GroundCommands, ThePlayerWalksInAnInteriorAndComesBack) {
    open("[[volume]]\nname = 'mine'\nkind = 'interior'\nsize = [20, 12, 20]\n");
    const Json outside = order("walk 5 0").at("position");
    order("use enter interior=mine");
    order("use dig 1 0 0");
    EXPECT_LT(order("walk 0 9").at("position").at(1), -1000);
    EXPECT_NEAR(order("where").at("position").at(2), 2.65, 0.1);
    order("use leave");
    EXPECT_NEAR(order("where").at("position").at(0), outside.at(0), 1e-9);
    const Json teleports = order("events").at("teleports");
    ASSERT_EQ(teleports.size(), 2U);
    EXPECT_EQ(teleports.at(0).at("volume"), "mine:player");
    EXPECT_EQ(refusal("use leave"), "not_allowed");
}

TEST_F(GroundCommands, ThePlayerWalksFromMeshGroundIntoAHoleInAPatch) {
    const ScratchFolder folder;
    std::ofstream(folder.path() / "slope.obj")
        << "v -20 48 -20\nv 20 52 -20\nv 20 52 20\nv -20 48 20\nf 1 4 3 2\n";
    open(
        "[[volume]]\nname = 'patch'\nkind = 'patch'\nposition = [5, 48, 0]\nsize = [16, 16, 16]\n"
        "[player]\nspawn = [-15, 60, 0]\n[ground]\nmesh = '" +
        (folder.path() / "slope.obj").string() + "'");
    EXPECT_NEAR(order("ray 4 60 3 0 -1 0").at("point").at(1), 50.4, 0.02);
    EXPECT_NEAR(order("walk 5 0").at("position").at(1), 49, 0.05);
    EXPECT_EQ(order("patch-holes patch").at("holes"), 0);
    order("dig 5 53 0 4.5");
    EXPECT_GT(order("patch-holes patch").at("holes"), 100);
    EXPECT_EQ(order("patch-at 5 50.5 0").at("volume"), "patch");
    EXPECT_EQ(order("patch-at -1.5 49.85 6").at("patch"), false);
    EXPECT_LT(order("walk 15 0").at("position").at(1), 49);
}

}  // namespace
}  // namespace karst::test
