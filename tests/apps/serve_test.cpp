#include <cmath>

#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/program.hpp"
#include "support/paths.hpp"
#include "support/png_writer.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

class KarstServe : public testing::Test {
protected:
    KarstServe() { write_file(folder, "scene.toml", flat_scene); }

    void start_server() {
        server.emplace(folder, std::vector<std::string>{"serve", "scene.toml", "--json", "--listen",
                                                        "127.0.0.1:0", "--save", "world.db",
                                                        "--byte-rate", "5e6"});
        const std::string first_line = server->read_line().value_or(server->errors());
        EXPECT_THAT(first_line, testing::MatchesRegex(R"(\{"listening": "127.0.0.1:[0-9]+"\})"));
        address = Json::parse(first_line).at("listening");
    }

    /// Gives the depth of the tunnel, which runs along X under the middle of the ground.
    double dig_tunnel() {
        const double ground = server->order("ray 0 1000 0 0 -1 0").at("point").at(1);
        const double depth = ground - 6;
        for (int x = -20; x <= 20; ++x) {
            server->order("dig " + std::to_string(x) + " " + std::to_string(depth) + " 0 2");
        }
        return depth;
    }

    void dig_join_and_restart(const std::filesystem::path& heightmap) {
        write_file(folder, "scene.toml",
                   "[[volume]]\nname = 'land'\nsize = [1024, 128, 1024]\nheight_scale = 0.002\n"
                   "height_offset = -40\nheightmap = '" +
                       heightmap.string() + "'");
        start_server();
        const std::string untouched = server->hash();
        const std::string in_tunnel = "solid 0 " + std::to_string(dig_tunnel()) + " 0";
        const std::string dug = server->hash();
        EXPECT_NE(dug, untouched);

        const auto expect_a_joiner_to_agree = [&] {
            // Elsewhere, so that all it knows comes from the server.
            const ScratchFolder home;
            Program client(home, {"join", address, "--json"});
            client.order("wait");
            EXPECT_EQ(client.hash(), dug);
            EXPECT_EQ(client.order(in_tunnel).at("solid"), false);
            EXPECT_EQ(client.order("ray 300 99 -200 0 -1 0"),
                      server->order("ray 300 99 -200 0 -1 0"));
            EXPECT_EQ(client.finish(), 0);
        };
        expect_a_joiner_to_agree();
        server->order("quit");
        EXPECT_EQ(server->wait(), 0);

        start_server();
        EXPECT_EQ(server->hash(), dug);
        expect_a_joiner_to_agree();
    }

    ScratchFolder folder;
    std::optional<Program> server;
    std::string address;
};

TEST_F(KarstServe, ATunnelInTheShowcaseReachesAJoinerAndOutlivesARestart) {
    const std::filesystem::path showcase =
        test::source_path("../shared/corpus/heightmaps/puget_sound.png");
    if (!exists(showcase)) GTEST_SKIP() << "there is no " << showcase;
    dig_join_and_restart(showcase);
}

TEST_F(KarstServe, ATunnelInAGeneratedHeightmapReachesAJoinerAndOutlivesARestart) {
    std::vector<std::uint16_t> samples;
    for (int row = 0; row < 257; ++row) {
        for (int column = 0; column < 385; ++column) {
            const double wave = std::sin(column * 0.07) * std::cos(row * 0.05);
            samples.push_back(static_cast<std::uint16_t>(20000 + 15000 * wave));
        }
    }
    write_grey_png(folder.path() / "waves.png", 385, 257, 16, samples);
    dig_join_and_restart("waves.png");
}

TEST_F(KarstServe, AClientKeepsUpThroughLagAndLoss) {
    start_server();
    dig_tunnel();
    Program client(folder, {"join", address, "--json", "--lag", "100", "--loss", "10"});
    client.order("wait");
    for (int z = 4; z < 24; ++z) server->order("build 5 0 " + std::to_string(z) + " 1.5 gold");
    const auto asked = std::chrono::steady_clock::now();
    client.order("wait");
    EXPECT_GE(std::chrono::steady_clock::now() - asked, std::chrono::milliseconds(200));
    EXPECT_EQ(client.hash(), server->hash());
    const Json stats = client.order("stats");
    EXPECT_GT(stats.at("sent_bytes"), 0);
    EXPECT_GT(stats.at("received_bytes"), 0);
    EXPECT_EQ(stats.at("repairs"), 0);
}

TEST_F(KarstServe, AClientActsOnlyAsItsPlayer) {
    start_server();
    Program client(folder, {"join", address, "--json", "--identity", "player.key"});
    Program watcher(folder, {"join", address, "--json"});
    for (const char* command : {"dig 0 0 0 1", "build 0 4 0 1 gold", "save", "tick 1"}) {
        EXPECT_THAT(client.ask(command).value("error", ""), HasSubstr("client")) << command;
    }
    EXPECT_NEAR(client.order("walk 6 0").at("position").at(0), 6, 0.01);
    EXPECT_GT(client.order("use dig 0 -1 0").at("dug").at("stone"), 0);
    EXPECT_EQ(server->order("solid 6 -0.2 0").at("solid"), false);
    EXPECT_EQ(client.hash(), server->hash());
    watcher.order("wait");
    EXPECT_EQ(watcher.hash(), server->hash());
    EXPECT_EQ(client.finish(), 1);
    EXPECT_EQ(watcher.finish(), 0);
}

TEST_F(KarstServe, APipeOfUsesIsNotRefusedByTheCap) {
    start_server();
    Program client(folder, {"join", address, "--json"});
    for (int use = 0; use < 15; ++use) client.write("use paint 1 -1 0 gold\nuse paint 1 -1 0\n");
    for (int use = 0; use < 30; ++use) EXPECT_EQ(client.read_json().value("error", ""), "");
    EXPECT_EQ(client.hash(), server->hash());
}

TEST_F(KarstServe, TheOperatorChangesAPlayersRulesInPlay) {
    start_server();
    EXPECT_EQ(server->ask("supply").at("code"), "not_found");
    Program client(folder, {"join", address, "--json"});
    EXPECT_EQ(client.ask("equip may_undo=true").at("code"), "not_authority");
    const std::string before = server->hash();
    client.order("use dig 1 -0.5 0");
    EXPECT_EQ(client.ask("use undo").at("code"), "not_allowed");

    const std::string player = server->order("events").at("edited").at(0).at("player").dump();
    EXPECT_THAT(server->errors(), HasSubstr("player " + player + " joined"));
    Program other(folder, {"join", address, "--json"});
    other.order("wait");
    EXPECT_EQ(server->ask("equip may_undo=true").at("code"), "not_found");
    server->order("equip may_undo=true interval=60 player=" + player);
    EXPECT_EQ(server->order("target dig 0 -1 0 player=" + player).at("hit"), true);
    client.order("use undo");
    EXPECT_EQ(client.hash(), before);
    client.ask("use dig 1 -0.5 0");
    EXPECT_EQ(client.ask("use dig 1 -0.5 0").at("code"), "too_soon");
}

TEST_F(KarstServe, AServerOutlivesItsInputAndSavesOnASignal) {
    std::string hash;
    for (const int signal : {SIGINT, SIGTERM}) {
        start_server();
        EXPECT_EQ(server->ask("use dig 0 -1 0").at("ok"), false);
        server->close_input();
        Program client(folder, {"join", address, "--json"});
        EXPECT_EQ(client.order("use dig 0 -1 0").at("changed"), true);
        hash = client.hash();
        server->send_signal(signal);
        EXPECT_EQ(server->wait(), 0);
        EXPECT_EQ(client.ask("wait").at("ok"), false);
        start_server();
        EXPECT_EQ(server->hash(), hash);
    }
}

TEST_F(KarstServe, AKilledServerKeepsWhatItSavedOnCommandOrByItself) {
    for (const bool on_command : {true, false}) {
        start_server();
        server->order(on_command ? "dig 9 0 0 2" : "dig -9 0 0 2");
        const std::string hash = server->hash();
        if (on_command) {
            server->order("save");
        } else {
            await("a save", [&] { return server->order("stats").at("unsaved") == false; });
        }
        server->send_signal(SIGKILL);
        EXPECT_EQ(server->wait(), -SIGKILL);
        start_server();
        EXPECT_EQ(server->hash(), hash);
    }
}

TEST_F(KarstServe, ASecondSignalEndsAClientInTheMiddleOfALongWalk) {
    start_server();
    Program client(folder, {"join", address, "--json"});
    client.order("where");
    client.write("walk 1000 0\n");
    for (int signals = 0; signals < 3; ++signals) {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        client.send_signal(SIGINT);
    }
    EXPECT_EQ(client.wait(), -SIGINT);
}

TEST_F(KarstServe, ASecondServerGetsNeitherThePortNorTheSave) {
    start_server();
    Program same_port(folder, {"serve", "scene.toml", "--listen", address});
    EXPECT_EQ(same_port.wait(), 2);
    EXPECT_THAT(same_port.errors(), HasSubstr(address));
    Program same_save(folder, {"run", "scene.toml", "--save", "world.db"});
    EXPECT_EQ(same_save.finish(), 2);
    EXPECT_THAT(same_save.errors(), HasSubstr("world.db"));
}

}  // namespace
}  // namespace karst::test
