#include "apps/console_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

class MeshCommands : public ConsoleFixture {
protected:
    Json stats() { return order("stats").at("volumes").at(0); }
};

TEST_F(MeshCommands, AViewerMakesTheGroundReadyAndStatsCountItsPieces) {
    order("dig 0 0 0 2");
    EXPECT_EQ(order("ready 0 0 0 2").at("ready"), false);
    order("viewer 0 2 0 wait=false");
    EXPECT_EQ(stats().at("pieces"), 0);
    order("tick 1");
    order("viewer 0 2 0");
    EXPECT_EQ(order("ready 0 0 0 2").at("ready"), true);
    const Json near = stats();
    for (const char* key : {"chunks", "chunk_bytes", "pieces", "collision_pieces", "mesh_bytes"})
        EXPECT_GT(near.at(key), 0) << key;
    EXPECT_EQ(near.at("queued"), 0);
    order("viewer 500 2 0");
    EXPECT_LT(stats().at("triangles").get<int>(), near.at("triangles").get<int>() / 20);
    EXPECT_EQ(stats().at("collision_pieces"), 0);
    EXPECT_EQ(refusal("viewer 0 0 0 detail_distance=0"), "invalid_argument");
}

TEST_F(MeshCommands, AStyleComesFromTheSceneOrACommandAndLeavesTheHash) {
    open("style = 'blocky'\n");
    order("dig 0 0.2 0 2");
    const std::uint64_t before = hash();
    EXPECT_NEAR(height("0.1", "0.1"), -2, 1e-6);
    order("restyle ground style=smooth shading=flat");
    EXPECT_NEAR(height("0.1", "0.1"), -1.8, 0.05);
    EXPECT_EQ(hash(), before);
    EXPECT_EQ(refusal("restyle ground sharpness=2"), "invalid_argument");
}

TEST_F(MeshCommands, AnExportForAViewerIsCoarserUnlessLevelsAreOff) {
    const ScratchFolder folder;
    const std::string command = "export '" + (folder.path() / "ground.obj").string() + "'";
    const int full = order(command).at("triangles");
    EXPECT_LT(order(command + " 500 0 0").at("triangles"), full / 20);
    open("levels_of_detail = false\n");
    EXPECT_EQ(order(command + " 500 0 0").at("triangles"), full);
}

}  // namespace
}  // namespace karst::test
