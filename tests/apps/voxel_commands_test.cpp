#include "apps/console_fixture.hpp"

namespace karst::test {
namespace {

using VoxelCommands = ConsoleFixture;

TEST_F(VoxelCommands, FindWriteListAndCopyVoxels) {
    EXPECT_EQ(order("voxel-at ground 0.1 0.1 -0.1").at("index"), Json({64, 32, 63}));
    const Json written =
        order("write-voxels ground 64 32 63 4 1 1 distances=-0.25,0.25 materials=gold paint=stone");
    EXPECT_EQ(written.at("built").at("gold"), 2);
    const Json voxels = order("voxels ground 64 32 63 2 1 1").at("voxels");
    EXPECT_NEAR(voxels.at(0).at("distance"), -0.25, 0.005);
    EXPECT_EQ(voxels.at(0).at("material"), "gold");
    EXPECT_EQ(voxels.at(0).at("paint").at("stone"), 64);
    EXPECT_FALSE(voxels.at(1).contains("material"));
    EXPECT_EQ(order("copy-voxels ground 64 32 63 4 1 1 64 32 70").at("built").at("gold"), 2);
    EXPECT_EQ(order("write-voxels ground 60 30 60 9 9 9").at("changed"), false);
}

TEST_F(VoxelCommands, RefuseWhatIsWrong) {
    const std::uint64_t before = hash();
    EXPECT_EQ(refusal("voxels grund 0 0 0"), "not_found");
    EXPECT_EQ(refusal("voxels ground 0.5 0 0"), "invalid_argument");
    EXPECT_EQ(refusal("voxels ground 0 0 0 0 1 1"), "invalid_argument");
    EXPECT_EQ(refusal("voxels ground 0 0 0 64 64 64"), "too_large");
    EXPECT_EQ(refusal("write-voxels ground 0 0 0 999 999 999"), "too_large");
    EXPECT_EQ(refusal("write-voxels ground 9 40 9 distances=-1"), "invalid_argument");
    EXPECT_EQ(refusal("write-voxels ground 9 9 9 materials=glass"), "not_found");
    EXPECT_EQ(refusal("copy-voxels ground 0 0 0 1 1 1 1e12 0 0"), "invalid_argument");
    EXPECT_EQ(hash(), before);
}

}  // namespace
}  // namespace karst::test
