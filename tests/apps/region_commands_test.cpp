#include <fstream>

#include "apps/console_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using RegionCommands = ConsoleFixture;

TEST_F(RegionCommands, CopyTurnMirrorAndPasteACave) {
    order("dig 2 -4 0 1.5");
    order("build 0 0 3 1 gold");
    const Json copied = order("copy 5 2 5 -5 -8 -5");
    EXPECT_EQ(copied.at("size"), Json({10, 10, 10}));
    EXPECT_EQ(copied.at("materials"), Json({"gold", "stone"}));
    const std::uint64_t before = hash();
    EXPECT_EQ(order("paste 20 -3 0 preview=true").at("changed"), true);
    EXPECT_EQ(hash(), before);
    EXPECT_GT(order("paste 20 -3 0").at("built").at("gold"), 0);
    EXPECT_FALSE(solid("22 -4 0"));
    order("paste 20 -3 0 mirror=xz");
    EXPECT_TRUE(solid("22 -4 0"));
    EXPECT_FALSE(solid("18 -4 0"));
    EXPECT_EQ(material("20 0.5 -3"), "gold");
    order("paste -20.1 -3 0 turn=90 part=air snap=true");
    EXPECT_FALSE(solid("-20 -4 -2"));
    EXPECT_FALSE(solid("-17 0.5 0"));
    for (int i = 0; i < 3; ++i) order("undo");
    EXPECT_EQ(hash(), before);
}

TEST_F(RegionCommands, AStampOutlivesItsWorldAndOverwritesNoOtherFile) {
    const ScratchFolder folder;
    const std::string stamp = '"' + (folder.path() / "höhle 1.stamp").string() + '"';
    const std::string notes = (folder.path() / "notes.txt").string();
    std::ofstream(notes) << "Mine";
    order("dig 0 -4 0 2");
    const std::uint64_t dug = hash();
    order("copy -5 -9 -5 5 1 5");
    order("export-stamp " + stamp);
    order("export-stamp " + stamp);
    EXPECT_EQ(refusal("export-stamp " + notes), "not_allowed");
    open("");
    order("import-stamp " + stamp);
    EXPECT_EQ(refusal("import-stamp " + notes), "corrupt_data");
    order("paste 0 -4 0");
    EXPECT_EQ(hash(), dug);
}

TEST_F(RegionCommands, RefuseWhatIsWrong) {
    EXPECT_EQ(refusal("paste 0 0 0"), "not_found");
    EXPECT_EQ(refusal("export-stamp never.stamp"), "not_found");
    EXPECT_EQ(refusal("import-stamp never.stamp"), "not_found");
    EXPECT_EQ(refusal("copy 0 0 0 4 0 4"), "invalid_argument");
    EXPECT_EQ(refusal("copy 0 0 0 4 4 4 volume=grund"), "not_found");
    order("copy 0 0 0 4 4 4");
    EXPECT_EQ(refusal("paste 0 0 0 mirror=w"), "invalid_argument");
    EXPECT_NE(refusal("paste 0 0 0 part=water"), "none");
    EXPECT_NE(refusal("paste 0 0 0 twist=3"), "none");
}

}  // namespace
}  // namespace karst::test
