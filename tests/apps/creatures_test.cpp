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

}  // namespace
}  // namespace karst::test
