#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/program.hpp"

namespace karst::test {
namespace {

TEST(Creatures, AClientFindsPathsAndIsFollowedThroughTheServersTunnel) {
    const ScratchFolder folder;
    write_file(folder, "scene.toml",
               std::string(flat_scene) + "[[creature]]\nposition = [-7, 1, 0]");
    Program server(folder, {"serve", "scene.toml", "--json", "--listen", "127.0.0.1:0"});
    const std::string address = server.read_json().at("listening");
    server.order("build -4 2 0 1 stone shape=box scale=1,4,40");
    Program client(folder, {"join", address, "--json"});
    client.order("wait");
    EXPECT_EQ(client.order("path -7 0 0 0 0 0 detour=4").at("found"), false);
    EXPECT_TRUE(client.order("players").at("players").empty());

    server.order("dig -5 1.2 0 1.5 and -4 1.2 0 1.5 and -3 1.2 0 1.5");
    EXPECT_EQ(server.order("path -7 0 0 0 0 0 detour=4").at("found"), true);
    client.order("wait");
    EXPECT_EQ(client.order("path -7 0 0 0 0 0 detour=4").at("found"), true);
    await("the creature", [&] {
        client.order("wait");
        return client.order("creatures").at("creatures").at(0).at("position").at(0) > -2.0;
    });
}

TEST(Creatures, TheyAreWhereTheyWereAfterARestartAndTheScenesAreNotDoubled) {
    const ScratchFolder folder;
    const auto creatures_after = [&](const std::string& more_scene, const std::string& command) {
        write_file(folder, "scene.toml", std::string(flat_scene) + more_scene);
        Program program(folder, {"run", "scene.toml", "--json", "--save", "world.db"});
        program.order(command);
        Json creatures = program.order("creatures").at("creatures");
        EXPECT_EQ(program.finish(), 0);
        return creatures;
    };
    const std::string one = "[[creature]]\nposition = [-12.1, 1, 0]\n";
    EXPECT_EQ(creatures_after(one, "creature 0 1 20").size(), 2U);
    const Json walked = creatures_after(one, "tick 2");
    ASSERT_EQ(walked.size(), 2U);
    EXPECT_GT(walked[0].at("position").at(0), -9);

    const Json again = creatures_after(one, "hash");
    ASSERT_EQ(again.size(), 2U);
    EXPECT_EQ(again[0].at("position").at(0), walked[0].at("position").at(0));
    EXPECT_EQ(again[1].at("position").at(2), walked[1].at("position").at(2));

    const Json changed = creatures_after("[[creature]]\nposition = [25, 1, 0]\n", "hash");
    ASSERT_EQ(changed.size(), 2U);
    EXPECT_EQ(changed[0].at("position").at(2), walked[1].at("position").at(2));
    EXPECT_EQ(changed[1].at("position").at(0), 25);
}

TEST(Creatures, EachShardOfASaveHasItsOwnAndBouldersOfItsOwn) {
    const ScratchFolder folder;
    for (const std::string shard : {"east", "west", "east"}) {
        write_file(folder, "scene.toml",
                   "[[volume]]\nname = '" + shard + "'\nsize = [64, 32, 64]\nfill = 'stone'");
        Program program(folder,
                        {"run", "scene.toml", "--json", "--save", "world.db", "--shard", shard});
        const bool is_new = program.order("creatures").at("creatures").empty();
        if (is_new) program.order(shard == "east" ? "creature 20 1 0" : "creature -20 1 0");
        if (is_new) program.order("throw boulder 1 1 0");
        const Json creatures = program.order("creatures").at("creatures");
        ASSERT_EQ(creatures.size(), 1U);
        EXPECT_EQ(creatures[0].at("position").at(0), shard == "east" ? 20 : -20);
        EXPECT_EQ(program.order("volumes").at("volumes").size(), 2U);
        EXPECT_EQ(program.finish(), 0);
    }
}

}  // namespace
}  // namespace karst::test
