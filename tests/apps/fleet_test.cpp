#include "apps/fleet_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Fleet, AVolumeGoesBackAndForthAcrossARestartAndAFrozenServer) {
    const auto west = serve("west.toml", sharing("4"));
    auto east = serve("east.toml", sharing("4"));
    add_cave(*west);
    hand_over(*west, *east);
    hand_over(*east, *west);

    Json rock = dig_in_cave(*west);
    database.crash();
    EXPECT_EQ(west->ask("save").at("code"), "io");
    west->order("unload " + cave);
    database.start();
    insist(*west, "save");
    insist(*east, "load " + cave);
    EXPECT_EQ(rock_of_cave(*east), rock);

    rock = dig_in_cave(*east);
    insist(*east, "save");
    dig_in_cave(*east);
    east->send_signal(SIGSTOP);
    insist(*west, "load " + cave);
    EXPECT_EQ(rock_of_cave(*west), rock);
    rock = dig_in_cave(*west);
    west->order("save");

    east->send_signal(SIGCONT);
    east->ask("save");
    await("east to learn of its loss", [&] { return rock_of_cave(*east) == Json::object(); });
    EXPECT_THAT(east->order("events").at("saves").dump(), HasSubstr("held_elsewhere"));
    EXPECT_THAT(east->errors(), HasSubstr("o'clock/洞"));
    east->order("dig 0 0 0 2");
    insist(*east, "save");

    west->order("unload " + cave);
    insist(*east, "load " + cave);
    EXPECT_EQ(rock_of_cave(*east), rock);
    const std::string hash = east->hash();
    east->order("quit");
    EXPECT_EQ(east->wait(), 0);
    EXPECT_THAT(east->errors() + west->errors(), Not(HasSubstr(DatabaseServer::password)));
    east = serve("east.toml", sharing("4"));
    EXPECT_EQ(east->hash(), hash);
    EXPECT_EQ(karst({"save", "verify", database.url()}).last().at("faults"), Json::array());
}

TEST_F(Fleet, AnInteriorFollowsItsOwnerFromServerToServer) {
    std::vector<std::unique_ptr<Program>> servers;
    std::vector<std::string> addresses;
    for (const std::string name : {"west.toml", "east.toml"}) {
        write_file(
            folder, name.c_str(),
            content(name) + "[[volume]]\nname = 'mine'\nkind = 'interior'\nsize = [16, 12, 16]\n");
        addresses.push_back(
            servers.emplace_back(start_serving(name, sharing("60")))->read_json().at("listening"));
    }
    const auto visit = [&](const std::string& address) {
        Program player(folder, {"join", address, "--json", "--identity", "me.key"});
        insist(player, "use enter");
        player.order("use dig 1 0 0");
        const double height = player.order("where").at("eye").at(1);
        const Json wall = player.order("ray 0 " + std::to_string(height) + " 0 1 0 0");
        player.order("use leave");
        player.finish();
        return wall.at("distance").get<double>();
    };
    const double first = visit(addresses[0]);
    const double second = visit(addresses[1]);
    EXPECT_GT(second, first + 0.5);
    EXPECT_GT(visit(addresses[0]), second + 0.5);
}

TEST_F(Fleet, AStartWaitsForTheLeaseOfAServerThatHasCrashed) {
    auto server = serve("west.toml", sharing("3600"));
    server->order("dig 0 0 0 2");
    server->order("save");
    const std::string hash = server->hash();
    server.reset();

    server = start_serving("west.toml", sharing("3600"));
    await("the server to wait",
          [&] { return server->errors().find("waiting") != std::string::npos; });
    database.sql("UPDATE karst_leases SET term = '0'");
    server->read_json();
    EXPECT_EQ(server->hash(), hash);
}

TEST_F(Fleet, ASecondServerOfOneShardIsRefusedAndOneOfAnotherGoesWithout) {
    const auto first = serve("west.toml", sharing("3600"));
    first->order("save");
    const Transcript second = karst(Words{"run", "west.toml"} + sharing("0.1"), "hash");
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.errors, HasSubstr("in use"));

    const Transcript other =
        karst(Words{"run", "west.toml", "--shard", "it's \"b\"/é"} + sharing("10"), "volumes");
    EXPECT_EQ(other.last().at("volumes"), Json::array());
    EXPECT_THAT(other.errors, HasSubstr("west"));
}

TEST_F(Fleet, MigratingAVolumeThatAnotherShardHasIsRefused) {
    const auto server = serve("west.toml", sharing("3600") + Words{"--shard", "other"});
    server->order("save");
    const Transcript refused = karst({"save", "migrate", "west.toml", database.url()});
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(refused.last().at("code"), "in_use");
    EXPECT_THAT(refused.errors, HasSubstr("other"));
}

TEST_F(Fleet, TheLastSaveWaitsForADatabaseThatComesBack) {
    auto server = serve("west.toml", sharing("3600"));
    server->order("dig 0 0 0 2");
    const std::string hash = server->hash();
    database.crash();
    server->order("quit");
    await("a failed try", [&] { return server->errors().find("trying") != std::string::npos; });
    database.start();
    EXPECT_EQ(server->wait(), 0);
    EXPECT_EQ(play(database.url(), "", "west.toml"), hash);
}

TEST_F(Fleet, AServerThatWakesWithoutItsVolumeKeepsItsEditsForImportAndSavesTheRest) {
    const auto west = serve("west.toml", sharing("1")), east = serve("east.toml", sharing("1"));
    add_cave(*east);
    dig_in_cave(*east);
    east->order("set bag gold");
    east->send_signal(SIGSTOP);
    insist(*west, "load " + cave);
    dig_in_cave(*west);
    west->order("unload " + cave);
    west->order("save");

    east->send_signal(SIGCONT);
    EXPECT_EQ(east->ask("save").at("code"), "lease_lost");
    EXPECT_EQ(west->order("get bag").at("text"), "gold");
    const Json kept = karst({"save", "kept", database.url()}).last().at("kept").at(0);
    const std::string number = kept.at("number").dump();
    EXPECT_EQ(kept.at("volumes"), Json{"o'clock/洞"});
    await("the command in the log", [&] {
        return east->errors().find("karst save import URL " + number) != std::string::npos;
    });
    EXPECT_THAT(east->errors(), HasSubstr(kept.at("journal").get<std::string>()));

    const Words import = {"save", "import", database.url(), number};
    west->order("load " + cave);
    EXPECT_EQ(karst(import).last().at("code"), "in_use");
    west->order("unload " + cave);
    west->order("save");
    EXPECT_EQ(karst(import).last().at("erased"), false);
    insist(*west, "load " + cave);
    for (const std::string x : {"88", "91"})
        EXPECT_EQ(west->order("solid " + x + " 0 0").at("solid"), false) << x;
    EXPECT_THAT(karst(import).errors, HasSubstr("only erases them"));
    east->order("quit");
    EXPECT_EQ(east->wait(), 0);
    EXPECT_EQ(karst({"save", "prune", database.url(), "--kept", number}).last().at("kept"), 1);
    EXPECT_EQ(karst({"save", "kept", database.url()}).last().at("kept"), Json::array());
}

TEST_F(Fleet, AServerThatHangsCanBeReplacedOnItsOwnMachine) {
    const auto hung = serve("west.toml", sharing("0.5"));
    hung->order("dig 0 0 0 2");
    hung->order("save");
    const std::string hash = hung->hash();
    hung->send_signal(SIGSTOP);
    EXPECT_EQ(play(database.url(), "", "west.toml"), hash);
}

TEST_F(Fleet, AnOlderValueOfOneShardDoesNotReplaceAnothersInSilence) {
    const auto west = serve("west.toml", sharing("60")), east = serve("east.toml", sharing("60"));
    west->order("set bag older");
    west->order("set hat straw");
    east->order("set bag newer");
    east->order("save");
    EXPECT_EQ(west->ask("save").at("code"), "conflict");
    EXPECT_THAT(west->order("events").at("saves").dump(), HasSubstr("conflict"));
    EXPECT_EQ(west->order("get bag").at("text"), "newer");
    EXPECT_EQ(east->order("get hat").at("text"), "straw");
    west->order("quit");
    EXPECT_EQ(west->wait(), 0);

    const Json kept = karst({"save", "kept", database.url()}).last().at("kept").at(0);
    EXPECT_EQ(kept.at("data"), Json{"bag"});
    const Words import = {"save", "import", database.url(), kept.at("number").dump()};
    EXPECT_EQ(karst(import).last().at("erased"), true);
    EXPECT_EQ(east->order("get bag").at("text"), "older");
    EXPECT_EQ(karst(import).last().at("code"), "not_found");
}

TEST_F(Fleet, KeywordsAndValuesNameADatabaseAndNoFile) {
    const std::string dug = play(pairs(), "dig 0 0 0 3");
    EXPECT_EQ(play(database.url()), dug);
    EXPECT_THAT(names_in(folder.path()),
                testing::ElementsAre("east.toml", "flat.toml", "karst", "west.toml"));
    EXPECT_NE(play("seed=5.db"), dug);
}

TEST_F(Fleet, EveryVerbTakesAUrl) {
    const std::string url = database.url();
    EXPECT_EQ(karst({"save", "list", url}).last().at("code"), "not_found");
    const std::string dug = play("a.db", "dig 0 0 0 3\nset bag 'a pick'");
    EXPECT_EQ(karst({"save", "copy", "a.db", url}).status, 0);
    EXPECT_EQ(karst({"save", "copy", "a.db", url}).status, 2);
    {
        const auto server = serve("flat.toml", {"--save", url});
        EXPECT_EQ(server->hash(), dug);
        EXPECT_EQ(karst({"save", "backup", url, "b.db"}).status, 0);
        EXPECT_EQ(karst({"save", "restore", url, "b.db"}).last().at("code"), "in_use");
        server->order("dig 9 0 0 3");
        server->order("quit");
        EXPECT_EQ(server->wait(), 0);
    }
    EXPECT_EQ(play("b.db"), dug);
    EXPECT_EQ(karst({"save", "list", url}).last().at("volumes").at(0).at("shard"), "flat");
    EXPECT_EQ(karst({"save", "restore", url, "b.db"}).status, 0);
    EXPECT_EQ(play(url), dug);

    write_file(folder, "flat.toml", std::string(flat_scene) + "voxel_size = 1");
    EXPECT_EQ(karst({"save", "migrate", "flat.toml", url}).last().at("changes").size(), 1);
    const Transcript migrated = karst({"run", "flat.toml", "--save", url}, "solid 0 -1.5 0");
    EXPECT_EQ(migrated.last().at("solid"), false);
    EXPECT_EQ(karst({"save", "verify", url}).status, 0);
}

TEST_F(Fleet, NoMistakeOnTheCommandLineShowsThePassword) {
    const std::string url = database.url();
    for (const Words& arguments :
         std::vector<Words>{{"run", url},
                            {"run", "flat.toml", url},
                            {"serve", "flat.toml", url},
                            {"serve", "flat.toml", "--safe=" + url},
                            {"run", "flat.toml", "--threads", url},
                            {"run", "flat.toml", "--save", "x" + url},
                            {"run", "flat.toml", "--save", database.url("no")},
                            {"run", "flat.toml", "--save", pairs() + " dbname=no"},
                            {"run", "flat.toml", "--save", "hots=x password = sesame"},
                            {"run", "flat.toml", "--save", "a.db", "password=sesame"},
                            {"serve", "flat.toml", "--safe=" + pairs()},
                            {"run", pairs()},
                            {"save", url},
                            {"save", "migrate", url, "flat.toml"},
                            {"save", "restore", url, url}}) {
        const Transcript refused = karst(arguments);
        EXPECT_EQ(refused.status, 2);
        EXPECT_NE(refused.errors, "");
        EXPECT_THAT(refused.errors + Json(refused.answers).dump(),
                    Not(HasSubstr(DatabaseServer::password)));
    }
}

}  // namespace
}  // namespace karst::test
