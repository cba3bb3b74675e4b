#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/program.hpp"

namespace karst::test {

namespace {

TEST(ServedSmoke, ALaggingClientThrowsAGrenadeAndSeesTheServersCloud) {
    const ScratchFolder folder;
    write_file(folder, "scene.toml",
               std::string(flat_scene) + "[smoke]\nexpansion = 0\nfade = 0\nsustain = 'forever'");
    Program server(folder, {"serve", "scene.toml", "--json", "--listen", "127.0.0.1:0"});
    const std::string address = server.read_json().at("listening");
    Program client(folder, {"join", address, "--json", "--lag", "50"});
    Json reply = client.order("throw smoke_grenade 0 -1 0");
    std::size_t thrown = 0;
    for (; reply.at("ok") == true && thrown < 100; ++thrown)
        reply = client.ask("throw smoke_grenade 0 -1 0");
    EXPECT_EQ(reply.value("code", ""), "too_soon") << "the server limits the rate";
    const auto listed = [&](const std::string& things) {
        client.order("wait");
        return client.order(things).at(things).size();
    };
    await("a grenade", [&] { return listed("projectiles") > 0; });
    await("the smoke", [&] { return listed("projectiles") == 0 && listed("clouds") > 0; });
    EXPECT_EQ(listed("clouds"), thrown);

    server.order("dig 3 0 0 2");
    const std::string line = "sight -20 1 0 20 1 0";
    await("the client to agree", [&] {
        client.order("wait");
        const Json own = server.order("clouds");
        return client.order("clouds time=" + own.at("time").dump()) == own &&
               client.order(line) == server.order(line);
    });
    EXPECT_EQ(client.order(line).at("blocked"), true);
    EXPECT_EQ(client.order("stats").at("smoke_repairs"), 0);
    EXPECT_EQ(client.ask("smoke 0 1 0").at("code"), "not_authority");
}

TEST(ServedThrows, AClientLearnsWhyOneIsRefused) {
    const ScratchFolder folder;
    write_file(folder, "scene.toml", flat_scene);
    Program server(folder, {"serve", "scene.toml", "--json", "--listen", "127.0.0.1:0"});
    Program client(folder, {"join", server.read_json().at("listening"), "--json"});
    client.order("throw boulder 1 1 0");
    server.order("equip may_build=false");
    EXPECT_EQ(client.ask("throw boulder -1 1 0").at("code"), "not_allowed");
}

}  // namespace

}  // namespace karst::test
