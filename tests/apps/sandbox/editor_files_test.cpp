#include "apps/sandbox/editor_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* small_level = "[[volume]]\nname = 'field'\nsize = [32, 16, 32]\n";
constexpr const char* dig_in_the_middle = "key f key 4 mousemove 350 216 click 1";

TEST_F(Editor, ANewLevelAsksForItsNameAndBeforeItReplacesAFile) {
    ASSERT_NO_FATAL_FAILURE(open(small_level));
    ASSERT_TRUE(click("File", "New...", "Island"));
    ASSERT_TRUE(fill("Width (m)", "5"));
    ASSERT_TRUE(click("Create"));
    ASSERT_TRUE(shows("the width is 5 m; it must be from 32 to 4096 m"));
    ASSERT_TRUE(enter("Width (m)", "48"));
    ASSERT_TRUE(act("", "editing untitled.toml |"));

    ASSERT_TRUE(act("key ctrl+s", "Save as which file?"));
    ASSERT_TRUE(click("field.toml", "Save"));
    ASSERT_TRUE(act("key Return", "Replace field.toml?"));
    ASSERT_TRUE(click("Choose another name"));
    EXPECT_THAT(text("field.toml"), Not(HasSubstr("island")));
    ASSERT_TRUE(fill("Name", "my levels"));
    ASSERT_TRUE(click("New folder"));
    ASSERT_TRUE(enter("Name", "isle ## 100%s"));
    ASSERT_TRUE(act("", "Saved isle ## 100%s.toml"));
    EXPECT_THAT(text("my levels/isle ## 100%s.toml"), HasSubstr("preset = \"island\""));
    EXPECT_FALSE(exists(folder() / "untitled.toml"));
    EXPECT_EQ(text(), small_level);

    ASSERT_TRUE(click("File", "Save as...", "isle ## 100%s.toml", "Up", "field.toml", "Save"));
    ASSERT_TRUE(click("Replace it"));
    ASSERT_TRUE(act("", "Saved field.toml"));
    EXPECT_THAT(text("field.toml"), HasSubstr("island"));
}

TEST_F(Editor, OpeningAsksAboutUnsavedWorkAndRecentLevelsOutlastTheProgram) {
    write("broken.toml", "[[volume]]\nsead = 1\n");
    ASSERT_NO_FATAL_FAILURE(open(small_level));
    ASSERT_TRUE(act(dig_in_the_middle, "Dig: done"));
    ASSERT_TRUE(act("key ctrl+o", "Save before closing?"));
    ASSERT_TRUE(click("Discard them", "broken.toml", "Open"));
    EXPECT_TRUE(has_label("Open which level?"));
    ASSERT_TRUE(click("Cancel"));
    ASSERT_TRUE(act("", "editing level.toml* |"));

    ASSERT_TRUE(click("File", "Open...", "Save", "field.toml", "Open"));
    ASSERT_TRUE(act("", "editing field.toml |"));
    EXPECT_THAT(text(), HasSubstr("sculpting"));

    ASSERT_NO_FATAL_FAILURE(start({"field.toml", "--edit"}, "editing field.toml |"));
    ASSERT_TRUE(click("File", "level.toml"));
    EXPECT_TRUE(act("", "editing level.toml |"));
}

TEST_F(Editor, SavingAsksBeforeItLosesWhatAnotherProgramWrote) {
    ASSERT_NO_FATAL_FAILURE(open(small_level));
    const std::string by_hand = std::string(small_level) + "# By hand.\n";
    write("level.toml", by_hand);
    ASSERT_TRUE(act("key ctrl+s", "Write over what another program wrote?"));
    ASSERT_TRUE(click("Cancel"));
    EXPECT_EQ(text(), by_hand);
    ASSERT_TRUE(click("File", "Save", "Write over it"));
    ASSERT_TRUE(act("", "Saved level.toml"));
    EXPECT_EQ(text(), small_level);
}

TEST_F(Editor, ANewFileStartsALevelWhoseHeightmapIsFoundFromItsFolder) {
    create_directories(folder() / "levels/maps");
    copy_file(test::source_path("scenes/gorge.png"), folder() / "levels/maps/gorge.png");
    copy_file(test::source_path("scenes/gorge.png"), folder() / "levels/other.png");
    ASSERT_NO_FATAL_FAILURE(start({"levels/new.toml"}, "editing new.toml |"));
    ASSERT_TRUE(click("File", "New...", "Heightmap", "Choose...", "maps/", "gorge.png", "Choose"));
    ASSERT_TRUE(enter("Width (m)", "64"));
    EXPECT_FALSE(exists(folder() / "levels/new.toml"));
    save("new.toml");
    EXPECT_THAT(text("levels/new.toml"), HasSubstr("heightmap = \"maps/gorge.png\""));

    ASSERT_TRUE(click("ground", "...", "other.png", "Choose"));
    save("new.toml");
    EXPECT_THAT(text("levels/new.toml"), HasSubstr("heightmap = \"other.png\""));
}

TEST_F(Editor, TheHistoryGoesBackAndForthAndEscapeClosesAMenu) {
    ASSERT_NO_FATAL_FAILURE(open(small_level));
    const std::string untouched = save();
    ASSERT_TRUE(act(dig_in_the_middle, "Dig: done"));
    const std::string dug = save();
    ASSERT_TRUE(click("Add", "Block"));
    ASSERT_TRUE(enter("position", "7", 2));
    save();
    EXPECT_THAT(text(), testing::ContainsRegex("position = .*, 7]"));

    ASSERT_TRUE(click("History", "The level as it was opened"));
    EXPECT_EQ(save(), untouched);
    EXPECT_EQ(text(), small_level);
    ASSERT_TRUE(click("Dig"));
    EXPECT_EQ(save(), dug);
    ASSERT_TRUE(click("Add block"));
    xdotool("key Escape");
    EXPECT_FALSE(has_label("Add block"));

    // The key does no more than that: the selection stays.
    ASSERT_TRUE(click("block", "File"));
    xdotool("key Escape");
    EXPECT_FALSE(has_label("Quit"));
    EXPECT_TRUE(has_label("position"));
}

TEST_F(Editor, PaintChangesTheGroundUntilItSaysThatNothingChanged) {
    ASSERT_NO_FATAL_FAILURE(open(small_level));
    const std::string untouched = save();
    ASSERT_TRUE(act("key f key 6 mousemove 350 216 click 1", "Paint: done"));
    EXPECT_NE(save(), untouched);
    ASSERT_TRUE(act("key ctrl+z", "Undid: Paint"));
    EXPECT_TRUE(act("keydown shift click 1 keyup shift", "Paint: nothing changed"));
    ASSERT_TRUE(pick("Material", "gold"));
    EXPECT_TRUE(act("key m", "Material: grass"));
}

TEST_F(Editor, FramingAndTheTopViewKeepTheSelectionBetweenThePanels) {
    ASSERT_NO_FATAL_FAILURE(open(std::string(small_level) + "[player]\nspawn = [9, 0, 5]\n"));
    const auto middle_of_spawn = [&] {
        // Its label in the picture hangs under it, and is drawn before the panels.
        has_label("Spawn");
        const Label label = *std::ranges::find(labels, "Spawn", &Label::text);
        return std::pair((label.left + label.right) / 2, label.y - 20);
    };
    const auto near = [](int x, int y) {
        return testing::Pair(testing::AllOf(testing::Ge(x - 4), testing::Le(x + 4)),
                             testing::AllOf(testing::Ge(y - 4), testing::Le(y + 4)));
    };
    ASSERT_TRUE(click("Spawn", "View", "Frame"));
    EXPECT_THAT(middle_of_spawn(), near(350, 216));

    // From above, a metre east is as long as a metre south.
    ASSERT_TRUE(click("field", "View", "Frame"));
    const auto before = middle_of_spawn();
    xdotool("key v");
    const auto [x, y] = middle_of_spawn();
    EXPECT_GT(x, 365);
    EXPECT_NEAR(y - 216, (x - 350) * 5.0 / 9, 3);
    xdotool("key v");
    EXPECT_THAT(middle_of_spawn(), near(before.first, before.second));
}

class EditorAndGame : public Editor {
protected:
    std::string ask_console(const std::string& command) {
        EXPECT_TRUE(act("key grave", "| console |"));
        type(command + '\r');
        std::string answer = sandbox->read_line().value_or(sandbox->errors());
        EXPECT_TRUE(act("key Escape", "building with"));
        return answer;
    }
};

TEST_F(EditorAndGame, TabTwiceKeepsThePlayersHolesUnlessTheLevelHasChanged) {
    ASSERT_NO_FATAL_FAILURE(start({"field.toml", "--view-distance", "12"}, "building with"));
    ask_console("dig 4 0 0 2");
    ASSERT_TRUE(act("key Tab", "editing field.toml |"));
    ASSERT_TRUE(click("Add", "Block"));
    ASSERT_TRUE(act("key ctrl+z", "Undid: Add block"));
    ASSERT_TRUE(act("key Tab", "building with"));
    EXPECT_THAT(ask_console("solid 4 -1 0"), HasSubstr("solid: no"));

    // It is still the game that is saved.
    ask_console("dig -4 0 0 2");
    ASSERT_TRUE(act("key Tab", "editing field.toml |"));
    ASSERT_TRUE(act("key ctrl+y", "Redid: Add block"));
    ASSERT_TRUE(act("key Tab", "building with"));
    EXPECT_THAT(ask_console("solid 4 -1 0"), HasSubstr("solid: yes"));
    ASSERT_NO_FATAL_FAILURE(start({"field.toml", "--view-distance", "12"}, "building with"));
    EXPECT_THAT(ask_console("solid -4 -1 0"), HasSubstr("solid: no"));
}

TEST_F(EditorAndGame, PlayingFromTheCameraStartsUnderItAndLeavesTheSpawn) {
    const std::string level =
        "[player]\nspawn = [-20, 0, -5]\n[[volume]]\nname = 'field'\n"
        "size = [64, 16, 64]\n";
    ASSERT_NO_FATAL_FAILURE(open(level));
    ASSERT_TRUE(act("key shift+Tab", "building with"));
    EXPECT_THAT(ask_console("where"), testing::ContainsRegex("-20.* 23"));
    ASSERT_TRUE(act("key Tab", "editing level.toml |"));
    save();
    EXPECT_EQ(text(), level);
}

}  // namespace
}  // namespace karst::test
