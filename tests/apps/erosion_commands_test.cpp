#include "apps/console_fixture.hpp"
#include "support/png_writer.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using ErosionCommands = ConsoleFixture;

TEST_F(ErosionCommands, AnErosionWaitsOrRunsBesideTheConsoleUntilItIsFinishedOrCancelled) {
    order("sculpt 0 0 0 8 raise strength=8");
    const std::uint64_t hill = hash();
    const std::string erode = "erode ground 15 -15 -15 15 depth=1 spacing=4 angle=30 material=gold";
    EXPECT_GT(order(erode).at("built").at("gold"), 100);
    const std::uint64_t eroded = hash();
    order("undo");

    order(erode + " wait=false");
    EXPECT_THAT(order("erosion").at("progress").get<double>(),
                testing::AllOf(testing::Ge(0), testing::Le(1)));
    EXPECT_EQ(refusal(erode), "in_use");
    order("erosion cancel");
    EXPECT_EQ(refusal("erosion finish"), "not_found");
    EXPECT_EQ(hash(), hill);
    order(erode + " wait=false");
    order("erosion finish");
    EXPECT_EQ(hash(), eroded);
    EXPECT_EQ(refusal("erode ground angle=99"), "invalid_argument");
}

TEST_F(ErosionCommands, ABrushTakesItsOwnSettingsAndAnImageFile) {
    const ScratchFolder folder;
    const std::string file = (folder.path() / "half.png").string();
    write_grey_png(file, 4, 4, 8,
                   std::array<std::uint16_t, 16>{9, 9, 0, 0, 9, 9, 0, 0, 9, 9, 0, 0, 9, 9, 0, 0});
    order("sculpt 0 0 0 8 raise strength=2 falloff=0 turn=180 image='" + file + "'");
    EXPECT_NEAR(height("5", "0"), 2, 0.1);
    EXPECT_NEAR(height("-5", "0"), 0, 0.05);
    order("sculpt 5 2 0 3 terrace strength=4 falloff=0 height=2.5 step_height=3");
    EXPECT_NEAR(height("5", "0"), 2.5, 0.1);
    for (const std::string brush :
         {"slump angle=10", "erode seed=3", "noise wavelength=6 octaves=3"})
        EXPECT_EQ(order("sculpt 0 1 0 6 " + brush).at("changed"), true);
    EXPECT_EQ(refusal("sculpt 0 0 0 4 raise image=missing.png"), "not_found");
    write_grey_png(file, 2, 2, 8, std::array<std::uint16_t, 4>{});
    EXPECT_THAT(ask("sculpt 0 0 0 4 raise image='" + file + "'").dump(),
                testing::HasSubstr("all black"));
}

}  // namespace
}  // namespace karst::test
