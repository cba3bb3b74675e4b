#include "apps/sandbox/editor_fixture.hpp"
#include "support/png_writer.hpp"

namespace karst::test {
namespace {

std::string hills(const std::string& size) {
    return "[[volume]]\nname = 'hills'\npreset = 'hills'\nrelief = 20\nfeature_size = 50\n"
           "voxel_size = 1\nsize = " +
           size + "\n";
}

TEST_F(Editor, ErodingATerrainIsOneStepThatUndoesToTheSameBytes) {
    ASSERT_NO_FATAL_FAILURE(open(hills("[64, 48, 64]")));
    const std::string untouched = save();
    const std::string first_text = text();
    ASSERT_TRUE(click("Edit", "Erode terrain...", "Steep slopes slump"));
    ASSERT_TRUE(fill("Angle", "25"));
    ASSERT_TRUE(click("Erode"));
    ASSERT_TRUE(act("", "Erode hills: done"));
    const std::string eroded = save();
    EXPECT_NE(eroded, untouched);
    ASSERT_TRUE(act("key ctrl+z", "Undid: Erode hills"));
    EXPECT_EQ(save(), untouched);
    EXPECT_EQ(text(), first_text);
    ASSERT_TRUE(act("key ctrl+y", "Redid: Erode hills"));
    EXPECT_EQ(save(), eroded);
}

TEST_F(Editor, ALongErosionLeavesTheWindowAliveAndCancelChangesNothing) {
    ASSERT_NO_FATAL_FAILURE(open(hills("[64, 48, 64]") + "endless = true\n"));
    const std::string untouched = save();
    ASSERT_TRUE(act("key ctrl+e", "Erode how?"));
    ASSERT_TRUE(click("Water cuts gullies", "Steep slopes slump"));
    ASSERT_TRUE(fill("Width", "2000"));
    ASSERT_TRUE(click("Erode"));
    ASSERT_TRUE(act("", "Eroding hills"));
    ASSERT_TRUE(click("Cancel"));
    ASSERT_TRUE(act("", "editing level.toml | 1 Move | Erosion cancelled"));
    EXPECT_EQ(save(), untouched);
}

TEST_F(Editor, FlattenTakesATypedHeightAndABrushTakesAnImage) {
    ASSERT_NO_FATAL_FAILURE(open("[[volume]]\nname = 'field'\nsize = [32, 16, 32]\n"));
    write_grey_png(folder() / "ridge.png", 2, 2, 8, std::array<std::uint16_t, 4>{255, 0, 255, 0});
    xdotool("key f key 3");
    ASSERT_TRUE(click("Flatten", "To a fixed height"));
    ASSERT_TRUE(enter("Strength", "30"));
    ASSERT_TRUE(enter("Height", "1.5"));
    ASSERT_TRUE(act("mousemove 350 216 click 1", "Flatten: done"));
    ASSERT_TRUE(enter("Height", "9"));
    ASSERT_TRUE(act("mousemove 350 208 keydown shift click 1 keyup shift", "Height: 1."));
    const std::string flattened = save();

    ASSERT_TRUE(click("Raise"));
    ASSERT_TRUE(act("mousemove 400 240 click 1", "Raise: done"));
    const std::string disc = save();
    ASSERT_TRUE(act("key ctrl+z", "Undid: Raise"));
    ASSERT_TRUE(click("Image...", "ridge.png", "Choose"));
    ASSERT_TRUE(act("", "Brush shape: ridge.png"));
    ASSERT_TRUE(act("mousemove 400 240 click 1", "Raise: done"));
    EXPECT_THAT(save(), testing::Not(testing::AnyOf(flattened, disc)));
    for (const std::string brush : {"Terrace", "Slump", "Erode"}) {
        const std::string before = save();
        ASSERT_TRUE(click(brush));
        ASSERT_TRUE(act("mousemove 400 240 click 1", brush + ": done"));
        EXPECT_NE(save(), before);
    }
}

}  // namespace
}  // namespace karst::test
