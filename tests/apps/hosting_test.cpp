#include <netinet/in.h>
#include <sys/socket.h>

#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/hosting_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

using Hosting = HostingFixture;

std::string http_get(std::uint16_t port, const std::string& path) {
    const int handle = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in loopback{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const std::string request = "GET " + path + " HTTP/1.0\r\n\r\n";
    std::string answer;
    if (connect(handle, reinterpret_cast<const sockaddr*>(&loopback), sizeof loopback) == 0 &&
        write(handle, request.data(), request.size()) > 0) {
        std::array<char, 4096> block{};
        for (ssize_t count = 0; (count = read(handle, block.data(), block.size())) > 0;)
            answer.append(block.data(), count);
    }
    close(handle);
    return answer;
}

TEST_F(Hosting, APasswordAndAnAllowListKeepOthersOut) {
    write_file(folder, "friends", "# Nobody yet.\r\n");
    start({"--password", "sesame", "--allow", "friends"});
    EXPECT_THAT(visit().errors, HasSubstr("needs a password"));
    EXPECT_THAT(visit({"--password", "sesam"}).errors, HasSubstr("password is wrong"));
    const Transcript unlisted = visit({"--password", "sesame"});
    EXPECT_EQ(unlisted.status, 2);
    write_file(
        folder, "friends",
        "\xEF\xBB\xBF" + unlisted.errors.substr(unlisted.errors.rfind(' ') + 1, 64) + "\tme\r\n");
    EXPECT_EQ(visit({"--password", "sesame"}).status, 0);
    EXPECT_EQ(visit({"--password", "sesame", "--identity", "other.key"}).status, 2);
    EXPECT_THAT(server->errors(), testing::Not(HasSubstr("sesam")));
}

TEST_F(Hosting, TheServersKeyIsPinnedOnFirstContact) {
    const auto visit_after_restart = [&](const Words& options) {
        server.reset();
        start(options);
        return visit();
    };
    EXPECT_EQ(visit_after_restart({}).status, 0);
    EXPECT_THAT(visit_after_restart({"--identity", "other.key"}).errors,
                HasSubstr("known_servers"));
    EXPECT_EQ(visit_after_restart({}).status, 0);
}

TEST_F(Hosting, PlayersSeeEachOtherAndOneWhoIsKickedStaysOut) {
    start({"--log-requests"});
    const auto ann = join();
    ann->order("walk 3 0");
    ann->order("use dig 0 -0.5 1");
    const auto bob = join();
    await("bob to see ann", [&] {
        const Json seen = bob->order("players").at("players");
        return seen.size() == 1 &&
               std::abs(seen.at(0).at("position").at(0).get<double>() - 3) < 0.05;
    });
    EXPECT_EQ(ann->order("stats").at("corrections"), 0);
    const Json first = server->order("players").at("players").at(0);
    EXPECT_NEAR(first.at("position").at(0), 3, 0.01);
    EXPECT_THAT(server->errors(), HasSubstr("used dig"));

    server->order("kick " + first.at("player").dump() + " 'too loud'");
    EXPECT_THAT(ann->ask("wait").value("error", ""), HasSubstr("too loud"));
    EXPECT_EQ(server->order("players").at("players").size(), 1U);
    EXPECT_EQ(server->ask("kick 99").at("code"), "not_found");
}

TEST_F(Hosting, AClientComesBackByItselfAfterAStopAndAfterACrash) {
    start({"--save", "a.db"});
    const auto client = join();
    client->order("use dig 1 -1 0");
    for (const int signal : {SIGTERM, SIGKILL}) {
        server->send_signal(signal);
        server->wait();
        start({"--save", "a.db"});
        server->order("stress 5 " + std::to_string(signal));
        client->order("wait");
        EXPECT_EQ(client->hash(), server->hash());
    }
    EXPECT_EQ(client->order("stats").at("reconnects"), 2);
    client->order("use dig -1 -1 0");
}

TEST_F(Hosting, ADigShowsBeforeItsReplyAndAllConvergeThroughLagAndLoss) {
    start();
    const auto client = join({"--lag", "200", "--loss", "10"});
    client->order("use dig 2 -1 0 reply=false");
    EXPECT_EQ(client->order("solid 3.2 -0.4 0").at("solid"), false);
    client->order("walk 0 3");
    client->order("use build -2 -1 0");
    server->order("stress 40 1");
    client->order("wait");
    EXPECT_EQ(client->hash(), server->hash());
    EXPECT_EQ(client->order("stats").at("repairs"), 0);
}

TEST_F(Hosting, BotsDigAndAgreeAndMetricsCountThem) {
    start({"--metrics", "127.0.0.1:0"});
    const Transcript bots =
        karst({"bots", address, "--count", "6", "--light", "3", "--seconds", "2"});
    ASSERT_EQ(bots.status, 0) << bots.errors;
    EXPECT_EQ(bots.last().at("hashes_agree"), true);
    EXPECT_GT(bots.last().at("digs"), 6);
    EXPECT_EQ(bots.last().at("repairs"), 0);

    const std::string log = server->errors();
    const auto port =
        static_cast<std::uint16_t>(std::stoi(log.substr(log.find("127.0.0.1:") + 10)));
    EXPECT_THAT(http_get(port, "/metrics"), testing::ContainsRegex("karst_requests_total [1-9]"));
    EXPECT_THAT(http_get(port, "/metrics"), HasSubstr("karst_backlog_age_seconds 0"));
    EXPECT_THAT(http_get(port, "/"), HasSubstr("404"));
    EXPECT_THAT(server->order("metrics").dump(), HasSubstr("karst_tick_seconds_count"));
}

TEST_F(Hosting, AClientsQueriesFetchFarGroundAndAnswerAsTheServersDo) {
    write_file(folder, "flat.toml", "[[volume]]\nname = 'plain'\nsize = [700, 64, 100]\n");
    start();
    server->order("build 210 10 0 1 stone shape=box scale=0.5,10,20");
    for (const char* query : {"ray 0 5 0 1 0 0", "height 210 0", "solid 210 5 0",
                              "count 200 0 -30 220 30 30", "hash 210 5 0 20", "hash"})
        EXPECT_EQ(join()->order(query), server->order(query)) << query;
}

TEST_F(Hosting, AServersExportsAndPathsAreThoseOfALocalWorld) {
    const auto commands = [](const std::string& name) {
        return Words{"dig 0 0 0 3",
                     "export " + name + ".obj",
                     "export " + name + ".glb 0 40 0",
                     "export-heightmap ground " + name + ".png",
                     "export-edits ground " + name + ".edits",
                     "path -8 0 0 8 0 0"};
    };
    write_file(folder, "flat.toml", "[[volume]]\nname = 'ground'\nsize = [64, 16, 64]\n");
    start();
    Json path;
    for (const std::string& command : commands("served")) path = server->order(command);
    std::string script;
    for (const std::string& command : commands("local")) script += command + '\n';
    EXPECT_EQ(karst({"run", "flat.toml"}, script).last(), path);
    EXPECT_EQ(path.at("found"), true);
    for (const std::string kind : {".obj", ".glb", ".png", ".edits"}) {
        EXPECT_FALSE(content("served" + kind).empty()) << kind;
        EXPECT_TRUE(content("served" + kind) == content("local" + kind)) << kind;
    }
}

TEST_F(Hosting, StressDigsTheSameHolesForASeed) {
    EXPECT_EQ(play("a.db", "stress 20 7"), play("b.db", "stress 20 7"));
    EXPECT_NE(play("a.db"), play("c.db", "stress 20 8"));
}

}  // namespace
}  // namespace karst::test
