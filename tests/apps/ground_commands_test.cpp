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

}  // namespace
}  // namespace karst::test
