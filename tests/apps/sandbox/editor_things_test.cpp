#include <karst/scene.hpp>

#include "apps/sandbox/editor_fixture.hpp"
#include "support/must.hpp"

namespace karst::test {
namespace {

constexpr const char* two_blocks = R"(# A yard.

[[volume]]
name = "land"
size = [32, 24, 32]

[[volume]]
name = "crate"  # In the middle.
kind = "block"
size = [4, 4, 4]
position = [0, 2, 0]

[[volume]]
name = "barrel"
kind = "block"
size = [4, 4, 4]
position = [10, 2, 0]
)";

/// The level is seen from the top, with the crate at 350, 216 and the barrel at about 392, 216.
class EditorThings : public Editor {
protected:
    void open_from_the_top() {
        ASSERT_NO_FATAL_FAILURE(open(two_blocks));
        ASSERT_TRUE(act("key v f mousemove 392 216 click 1", "Selected barrel"));
        ASSERT_TRUE(act("mousemove 350 216 click 1", "Selected crate"));
    }

    /// As the game reads it, once it is saved.
    VolumeDef saved(const std::string& volume, const std::string& file = "level.toml") {
        save(file);
        const std::vector<VolumeDef> all = must(read_scene(folder() / file)).layout.volumes;
        return all.at(std::ranges::find(all, volume, &VolumeDef::name) - all.begin());
    }
};

TEST_F(EditorThings, SeveralAreSelectedMovedTurnedAndScaledAsOneStepEach) {
    ASSERT_NO_FATAL_FAILURE(open_from_the_top());
    ASSERT_TRUE(act("mousemove 392 216 keydown ctrl click 1 keyup ctrl", "Selected 2 things"));
    ASSERT_TRUE(act("mousemove 350 216 keydown shift click 1 keyup shift", "Selected barrel"));
    ASSERT_TRUE(act("key ctrl+a", "Selected 3 things"));
    ASSERT_TRUE(act("mousemove 300 170 mousedown 1 mousemove 450 260 mouseup 1", "Selected 2"));

    ASSERT_TRUE(act("mousemove 371 266 mousedown 1 mousemove 371 296 mouseup 1", "Move 2 things"));
    const double moved = saved("crate").position.z;
    EXPECT_GT(moved, 3);
    EXPECT_EQ(saved("barrel").position, (WorldPos{10, 2, moved}));
    ASSERT_TRUE(act("key ctrl+z", "Undid: Move 2 things"));
    ASSERT_TRUE(act("key 2 mousemove 428 273 mousedown 1 mousemove 314 273 mouseup 1", "Rotate 2"));
    EXPECT_EQ(saved("crate").position, (WorldPos{5, 2, -5}));
    ASSERT_TRUE(act("key ctrl+z t mousemove 371 216 mousedown 1 mousemove 451 216 mouseup 1",
                    "Scale 2 things"));
    EXPECT_EQ(saved("barrel").size, (Vec3{8, 8, 8}));
    EXPECT_LT(length(saved("barrel").position - WorldPos{15, 4, 0}), 0.02);
    ASSERT_TRUE(act("key ctrl+d", "Duplicate 2 things"));
    ASSERT_TRUE(act("key Delete", "Remove 2 things"));
    ASSERT_TRUE(act("key ctrl+z ctrl+z ctrl+z", "Undid: Scale 2 things"));
    save();
    EXPECT_EQ(text(), two_blocks);
}

TEST_F(EditorThings, GroupsHidingAndLockingDecideWhatAClickSelects) {
    ASSERT_NO_FATAL_FAILURE(open_from_the_top());
    ASSERT_TRUE(act("key h Escape click 1", "Selected land"));
    ASSERT_TRUE(act("key l Delete", "the selection is locked"));
    ASSERT_TRUE(act("key ctrl+a", "Selected barrel"));
    ASSERT_TRUE(act("key shift+h", "Show crate"));

    xdotool("keydown ctrl");
    ASSERT_TRUE(click("crate"));
    ASSERT_TRUE(act("keyup ctrl key ctrl+g", "Group 2 things"));
    ASSERT_TRUE(enter("Group name", "Stores ##1"));
    ASSERT_TRUE(act("", "Rename Group"));
    ASSERT_TRUE(act("key Escape mousemove 350 216 click 1", "Selected 2 things"));
    ASSERT_TRUE(act("click 1", "Selected crate"));
    save();

    ASSERT_NO_FATAL_FAILURE(start({"level.toml", "--edit"}, "editing level.toml |"));
    ASSERT_TRUE(click("Stores ##1", "Edit", "Ungroup"));
    ASSERT_TRUE(act("", "Ungroup 2 things"));
    ASSERT_TRUE(act("key shift+l", "Unlock land"));
    save();
    EXPECT_EQ(text(), two_blocks);
}

TEST_F(EditorThings, ASculptedThingIsCutAndPastedIntoAnotherLevel) {
    write("other.toml", "[[volume]]\nname = 'hill'\nsize = [32, 24, 32]\nbase_level = 3\n");
    ASSERT_NO_FATAL_FAILURE(open_from_the_top());
    ASSERT_TRUE(act("key 4 mousemove 354 216 click 1", "Dig: done"));
    ASSERT_TRUE(act("key 1 ctrl+x", "Remove crate"));
    save();
    ASSERT_TRUE(click("File", "Open...", "other.toml", "Open"));
    ASSERT_TRUE(act("", "editing other.toml |"));
    ASSERT_TRUE(act("key f mousemove 350 200 key ctrl+v", "Paste crate"));
    const VolumeDef pasted = saved("crate", "other.toml");
    EXPECT_NEAR(pasted.position.y, 5, 0.05);
    EXPECT_NE(pasted.sculpting, nullptr);
}

TEST_F(EditorThings, TheyFollowAKeyAndAStrokeAndDropToTheGround) {
    ASSERT_NO_FATAL_FAILURE(open_from_the_top());
    ASSERT_TRUE(enter("position", "9", 1));
    ASSERT_TRUE(act("key End", "Drop crate"));
    EXPECT_NEAR(saved("crate").position.y, 2, 0.02);

    ASSERT_TRUE(act("key h 4 mousemove 350 216 click 1", "Dig: done"));
    EXPECT_LT(saved("crate").position.y, 1);
    ASSERT_TRUE(act("key 1 Escape", "1 Move"));
    ASSERT_TRUE(click("land"));
    ASSERT_TRUE(scroll_to("base level", "voxel size"));
    ASSERT_TRUE(enter("base level", "-3"));
    EXPECT_NEAR(saved("barrel").position.y, -1, 0.02);
}

TEST_F(EditorThings, AnImportedModelHangsOverNoSlope) {
    write("slab.obj",
          "v -3 0 -3\nv 3 0 -3\nv 3 0 3\nv -3 0 3\nv 0 6 0\nf 1 2 3 4\nf 1 5 2\nf 2 5 3\nf 3 5 4\n"
          "f 4 5 1\n");
    ASSERT_NO_FATAL_FAILURE(
        open("[[volume]]\nname = 'slope'\nsize = [32, 24, 32]\nrotation = [0, 0, 20]\n"));
    ASSERT_TRUE(act("key v f ctrl+i", "Import which file?"));
    ASSERT_TRUE(click("slab.obj", "Import"));
    ASSERT_TRUE(act("", "| Import slab"));
    const WorldPos at = saved("slab").position;
    constexpr double tan_20 = 0.364;
    EXPECT_NEAR(at.y - 3, (at.x - 3) * tan_20, 0.1);
}

}  // namespace
}  // namespace karst::test
