#include "apps/sandbox/editor_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* commented_scene = R"(# My first level.

[[volume]]   # Where it all began.
name = "field"
size = [32, 16, 32]  # Small, for now.
)";

TEST_F(Editor, AnImportedAndSculptedLevelIsServedAsItWasSaved) {
    std::filesystem::path map = test::source_path("../shared/corpus/heightmaps/puget_sound.png");
    if (!exists(map)) map = test::source_path("scenes/gorge.png");
    copy_file(map, folder() / "map.png");

    // The map comes east of the field, and a client gets only the edits near its player.
    ASSERT_NO_FATAL_FAILURE(
        open(std::string(commented_scene) + "\n[player]\nspawn = [208, 60, 45]\n"));
    ASSERT_TRUE(act("key ctrl+i", "Import which file?"));
    xdotool("type map.png");
    ASSERT_TRUE(act("key Return", "| Import map"));
    ASSERT_TRUE(act("key 8 mousemove 350 216 click 1", "Cut map into tiles"));
    ASSERT_TRUE(act("mousemove 350 300 click 1", "Add tile 0, 2"));
    const std::string untouched = save();

    ASSERT_TRUE(act("key 4 mousemove 350 225 click 1 click 1 click 1  key b", "Brush: Box"));
    const std::string cave = save();
    EXPECT_NE(cave, untouched);
    ASSERT_TRUE(act("key 6 m m m m", "Material: gold"));
    ASSERT_TRUE(act("mousemove 342 228 mousedown 1 mousemove 354 228 mouseup 1", "Paint: done"));
    const std::string painted = save();
    EXPECT_NE(painted, cave);
    ASSERT_TRUE(act("key 3 mousemove 380 240 click 1", "Raise: done"));
    EXPECT_NE(save(), painted);
    ASSERT_TRUE(act("key ctrl+z", "Undid: Raise"));
    EXPECT_EQ(save(), painted);
    xdotool("key ctrl+q");
    EXPECT_EQ(sandbox->wait(), 0);
    EXPECT_THAT(text(), testing::StartsWith(commented_scene));

    ChildProcess server(at_home({test::program_path(), "serve", "level.toml", "--json", "--listen",
                                 "127.0.0.1:0", "--byte-rate", "5e7"}),
                        folder());
    const std::string listening = server.read_line().value_or(server.errors());
    ASSERT_THAT(listening, HasSubstr("127.0.0.1:"));
    const std::size_t from = listening.find("127.0.0.1:");
    const ScratchFolder elsewhere;
    ChildProcess client(at_home({test::program_path(), "join",
                                 listening.substr(from, listening.rfind('"') - from), "--json"}),
                        elsewhere.path());
    client.write("wait\nhash\n");
    client.read_line();
    EXPECT_THAT(client.read_line().value_or(client.errors()), HasSubstr(painted));
    server.write("hash\n");
    EXPECT_THAT(server.read_line().value_or(server.errors()), HasSubstr(painted));
}

TEST_F(Editor, ASplineIsLaidChangedAndUndoneToTheFirstBytes) {
    ASSERT_NO_FATAL_FAILURE(open(commented_scene));
    xdotool("key f");
    const std::string first = save();
    ASSERT_TRUE(act("key 0 m mousemove 300 216 click 1", "0 Spline | Begin road"));
    ASSERT_TRUE(act("mousemove 400 216 click 1", "Add point 2 to road"));
    const std::string straight = save();
    EXPECT_NE(straight, first);
    EXPECT_THAT(text(), HasSubstr("[[volume.spline]]\nname = \"road\"\nkind = \"road\"\nmaterial"));

    ASSERT_TRUE(act("mousemove 350 216 mousedown 1 mousemove 350 201 mouseup 1", "Insert a point"));
    ASSERT_TRUE(act("mousemove 400 216 mousedown 1 mousemove 390 236 mouseup 1", "Move a point"));
    ASSERT_TRUE(act("keydown shift mousedown 1 mousemove 390 226 mouseup 1 keyup shift key b",
                    "Kind: River"));
    ASSERT_TRUE(act("key bracketleft", "Width: 4.8 m"));
    save();
    EXPECT_EQ(std::ranges::count(text(), '{'), 3);
    EXPECT_THAT(text(), HasSubstr("offset = "));
    ASSERT_TRUE(act("key Delete", "Remove a point of road"));
    ASSERT_TRUE(act("key ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z", "Undid: Insert a point"));
    EXPECT_EQ(save(), straight);

    ASSERT_TRUE(act("key 3 b b b b b", "Brush: Ramp"));
    ASSERT_TRUE(act("mousemove 340 236 mousedown 1 mousemove 360 201 mouseup 1", "Ramp: done"));
    save();
    EXPECT_THAT(text(), HasSubstr("name = \"ramp\""));
    ASSERT_TRUE(act("key ctrl+z ctrl+z ctrl+z", "Undid: Begin road"));
    EXPECT_EQ(save(), first);
    EXPECT_EQ(text(), commented_scene);
}

TEST_F(Editor, ARegionIsCopiedTurnedPastedInOneStepAndKeptAsAStamp) {
    ASSERT_NO_FATAL_FAILURE(open(commented_scene));
    const std::string untouched = save();
    ASSERT_TRUE(act("key f 4 mousemove 310 216 click 1", "Dig: done"));
    const std::string dug = save();
    ASSERT_TRUE(act("key r mousemove 340 242 mousedown 1 mousemove 288 198 mouseup 1", "Selected"));
    ASSERT_TRUE(act("key ctrl+c", "Copied"));
    ASSERT_TRUE(act("key r", "Turn: 90"));
    ASSERT_TRUE(act("key x", "Mirror X: on"));
    ASSERT_TRUE(act("mousemove 385 216 click 1", "Paste: done"));
    const std::string pasted = save();
    EXPECT_NE(pasted, dug);
    ASSERT_TRUE(act("key k", "Kept stamp.stamp"));
    ASSERT_TRUE(act("key k", "Kept stamp 2.stamp"));
    ASSERT_TRUE(act("key ctrl+z", "Undid: Paste"));
    EXPECT_EQ(save(), dug);

    ASSERT_TRUE(click("Select"));
    ASSERT_TRUE(pick("Stamps", "stamp 2"));
    ASSERT_TRUE(act("", "Stamp: stamp 2"));
    ASSERT_TRUE(act("key r x mousemove 385 216 click 1", "Paste: done"));
    EXPECT_EQ(save(), pasted);
    ASSERT_TRUE(act("key ctrl+z ctrl+z", "Undid: Dig"));
    EXPECT_EQ(save(), untouched);
}

TEST_F(Editor, AVolumeIsDuplicatedMovedAndRemovedAndClosingAsksFirst) {
    ASSERT_NO_FATAL_FAILURE(open(commented_scene));
    ASSERT_TRUE(act("key f mousemove 350 216 click 1 key ctrl+d", "Duplicate field"));
    save();
    EXPECT_THAT(text(), HasSubstr("position = [32, 0, 0]"));
    ASSERT_TRUE(
        act("key f mousemove 350 176 mousedown 1 mousemove 350 136 mouseup 1", "Move field 2"));
    save();
    EXPECT_THAT(text(), testing::ContainsRegex("position = .32, [1-9][0-9]?(\\.5)?, 0."));
    ASSERT_TRUE(act("key Delete", "level.toml* | 1 Move | Remove field 2"));
    ASSERT_TRUE(act("key ctrl+q", "Save before closing?"));
    xdotool("key Return");
    EXPECT_EQ(sandbox->wait(), 0);
    EXPECT_THAT(text(), Not(HasSubstr("field 2")));
}

}  // namespace
}  // namespace karst::test
