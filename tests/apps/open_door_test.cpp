#include <gmock/gmock.h>

#include "apps/hosting_fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

using Doors = HostingFixture;

TEST_F(Doors, AServerListensBeyondLoopbackOnlyIfToldWhoMayJoin) {
    write_file(folder, "friends", "");
    const Words serving = {"serve", "flat.toml", "--listen", "0.0.0.0:0", "--save", "a.db"};
    for (const Words& options : {Words{}, Words{"--password", ""}}) {
        Program refused(folder, serving + options, "export KARST_PASSWORD=");
        EXPECT_EQ(refused.finish(), 2);
        EXPECT_THAT(refused.errors(), HasSubstr("--open"));
    }
    EXPECT_FALSE(exists(folder.path() / "a.db"));
    for (const Words& options :
         {Words{"--open"}, Words{"--allow", "friends"}, Words{"--password", "sesame"}}) {
        Program started(folder, serving + options);
        EXPECT_TRUE(started.read_json().contains("listening"));
    }
}

TEST_F(Doors, MetricsGoBeyondLoopbackOnlyIfToldTo) {
    const Words options = {"--password", "sesame", "--metrics", "0.0.0.0:0"};
    const auto refused = start_serving("flat.toml", options);
    EXPECT_EQ(refused->finish(), 2);
    EXPECT_THAT(refused->errors(), HasSubstr("--open-metrics"));
    start(options + Words{"--open-metrics"});
}

TEST_F(Doors, APasswordComesFromAFileOrTheEnvironment) {
    write_file(folder, "secret", "open sesame\r\nnot this\n");
    write_file(folder, "blank", "\n");
    start({"--password-file", "secret"});
    EXPECT_EQ(visit({"--password-file", "secret"}).status, 0);
    EXPECT_EQ(Program(folder, {"join", address}, "export KARST_PASSWORD='open sesame'").finish(),
              0);
    for (const char* file : {"blank", "absent", "."}) {
        const auto refused = start_serving("flat.toml", {"--no-save", "--password-file", file});
        EXPECT_EQ(refused->finish(), 2);
        EXPECT_THAT(refused->errors(), HasSubstr("--password-file"));
    }
}

TEST_F(Doors, APasswordIsAskedFor) {
    start({"--password", "sesame"});
    // With no terminal it is read from the input.
    ChildProcess client({"/usr/bin/setsid", "--wait", test::program_path(), "join", address,
                         "/dev/null", "--ask-password"},
                        folder.path());
    client.write("sesame\n");
    EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_F(Doors, BotsAllGetPastAPassword) {
    start({"--password", "sesame"});
    const Transcript bots =
        karst({"bots", address, "--count", "20", "--seconds", "0", "--password", "sesame"});
    EXPECT_EQ(bots.status, 0) << bots.errors;
}

TEST_F(Doors, WhoHasProvedThePasswordIsStillKnownAfterARestart) {
    start({"--password", "sesame"});
    const auto client = join({"--password", "sesame"});
    client->order("wait");
    const std::string identity = server->order("players").at("players").at(0).at("identity");
    stop();
    start({"--password", "sesame"});
    EXPECT_EQ(server->order("get karst/known-players").at("text"), identity.substr(0, 16) + '\n');
    client->order("wait");
}

TEST_F(Doors, TheCacheIsPrunedUnlessAClientHasIt) {
    start();
    const auto client = join();
    client->order("wait");
    EXPECT_EQ(karst({"cache", "prune"}).last().at("code"), "in_use");
    EXPECT_EQ(client->finish(), 0);
    const Json bytes = karst({"cache", "show"}).last().at("bytes");
    EXPECT_GT(bytes, 0);
    EXPECT_EQ(karst({"cache", "prune"}).last().at("freed_bytes"), bytes);
    EXPECT_EQ(karst({"cache", "show"}).last().at("bytes"), 0);

    write_file(folder, "karst/cache.db", "A letter.");
    EXPECT_EQ(karst({"cache", "prune"}).status, 1);
    EXPECT_EQ(content("karst/cache.db"), "A letter.");
}

TEST_F(Doors, NewKeysGetNoInteriorPastTheCap) {
    write_file(folder, "flat.toml",
               std::string(flat_scene) + "[[volume]]\nname = 'home'\nkind = 'interior'");
    start({"--max-interiors", "1"});
    const std::string script = "use enter\nuse dig 0 -1 0\nuse leave";
    EXPECT_EQ(karst({"join", address, "--identity", "a.key"}, script).status, 0);
    server->order("save");
    EXPECT_EQ(karst({"join", address, "--identity", "b.key"}, script).answers.at(0).at("ok"),
              false);
    EXPECT_EQ(karst({"join", address, "--identity", "a.key"}, "use enter").status, 0);
}

}  // namespace
}  // namespace karst::test
