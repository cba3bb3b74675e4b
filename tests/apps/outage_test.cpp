#include <algorithm>

#include "apps/fleet_fixture.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view mine_and_pillar = R"(
[[volume]]
name = "mine"
kind = "interior"
size = [16, 12, 16]
[[volume]]
name = "pillar"
kind = "object"
shape = "box"
position = [9, 1.5, 0]
size = [1, 3, 1]
voxel_size = 0.125
)";

class Outage : public Fleet {
protected:
    Outage() { write_file(folder, "yard.toml", std::string(flat_scene) += mine_and_pillar); }

    /// It saves by itself.
    Words saving(const std::string& lease_time = "0.5") const {
        return {"--save", database.url(), "--save-interval", "0.1", "--lease-time", lease_time};
    }

    static void await_log(const Program& server, const std::string& text) {
        await(text.c_str(), [&] { return server.errors().find(text) != std::string::npos; });
    }

    /// From the middle of the interior that the player is in.
    static double distance_to_wall(Program& player) {
        const double height = player.order("where").at("eye").at(1);
        return player.order("ray 0 " + std::to_string(height) + " 0 1 0 0").at("distance");
    }
};

TEST_F(Outage, DigsOutlastItAndAStopOrAKillThoughOlderChunksWereNeverRead) {
    write_file(folder, "long.toml", "[[volume]]\nname = 'ground'\nsize = [960, 32, 64]\n");
    std::string digs = "dig 400 0 0 3\n";
    play(database.url(), digs, "long.toml");
    for (const int signal : {SIGTERM, SIGKILL}) {
        const auto server = serve("long.toml", saving());
        database.crash();
        const std::string dig = signal == SIGTERM ? "dig 0 0 0 3" : "dig -40 0 0 3";
        server->order(dig);
        digs += dig + '\n';
        if (signal == SIGKILL) await_log(*server, "changes go to the journal");
        server->send_signal(signal);
        EXPECT_EQ(server->wait(), signal == SIGTERM ? 1 : -SIGKILL);
        EXPECT_THAT(server->errors(),
                    AllOf(HasSubstr("karst/journals/"), Not(HasSubstr(DatabaseServer::password))));
        EXPECT_EQ(server->errors().find("are in the journal") != std::string::npos,
                  signal == SIGTERM);

        database.start();
        const Transcript verified = karst({"save", "verify", database.url()});
        EXPECT_EQ(verified.status, 0);
        EXPECT_THAT(verified.errors, HasSubstr("changes that the save lacks"));
        // By another spelling of the database.
        EXPECT_EQ(play(pairs(), "", "long.toml"),
                  karst({"run", "long.toml"}, digs + "hash").last().at("hash").get<std::string>());
        EXPECT_EQ(karst({"save", "verify", database.url()}).errors, "");
    }
}

TEST_F(Outage, FragmentsDataAndInteriorsOutlastIt) {
    for (const bool stops : {false, true}) {
        database.sql("DROP TABLE IF EXISTS karst_blobs, karst_leases");
        auto server = start_serving("yard.toml", saving());
        const auto join = [&] {
            auto player = std::make_unique<Program>(
                folder, Words{"join", server->read_json().at("listening"), "--json"});
            insist(*player, "use enter");
            return player;
        };
        auto player = join();
        const double undug = distance_to_wall(*player);
        database.crash();
        const Json fell = server->order("dig 9 1.2 0 0.8").at("fell");
        server->order("set bag gold");
        player->order("use dig 1 0 0");
        const double dug = distance_to_wall(*player);
        ASSERT_GT(dug, undug + 0.5);
        player->order("use leave");
        player->finish();
        if (!stops) {
            database.start();
            insist(*server, "save");
        }
        server->send_signal(stops ? SIGTERM : SIGKILL);
        server->wait();
        if (stops) database.start();

        server = start_serving("yard.toml", saving());
        player = join();
        // The eye, and so the ray, is not at quite the same height.
        EXPECT_NEAR(distance_to_wall(*player), dug, 0.05);
        EXPECT_EQ(server->order("get bag").at("text"), "gold");
        EXPECT_EQ(server->order("fragments").at("fragments").at(0).at("materials"), fell);
        server->order("quit");
        EXPECT_EQ(server->wait(), 0);
    }
}

TEST_F(Outage, WhileTheDatabaseIsFrozenNobodyElseNotices) {
    const auto server = start_serving("yard.toml", saving("3600") + Words{"--threads", "2"});
    const std::string address = server->read_json().at("listening");
    server->order("save");
    Program miner(folder, {"join", address, "--json", "--identity", "miner.key"});
    Program digger(folder, {"join", address, "--json", "--identity", "digger.key"});
    miner.order("wait");
    digger.order("wait");
    database.freeze();
    miner.order("throw boulder 0 0 1");
    miner.write("use enter\n");
    server->order("dig 9 1.2 0 0.8");
    server->write("save\nget bag\nload cellar\n");
    EXPECT_EQ(digger.order("use dig -1 -1 0").at("changed"), true);
    await_log(*server, "changes go to the journal");
    digger.order("wait");
    // All of this was before any call to the database gave up.
    EXPECT_THAT(server->errors(), Not(HasSubstr("does not answer")));

    database.thaw();
    EXPECT_EQ(server->read_json().at("ok"), true);
    EXPECT_EQ(server->read_json().at("found"), false);
    EXPECT_EQ(server->read_json().at("code"), "not_found");
    if (miner.read_json().at("ok") != true) insist(miner, "use enter");
}

TEST_F(Outage, AJoinerWhoseGroundIsInAFrozenDatabaseHoldsUpNobody) {
    const Words options = saving("3600") + Words{"--threads", "2"};
    auto server = start_serving("yard.toml", options);
    const auto join = [&](const std::string& address) {
        return std::make_unique<Program>(folder, Words{"join", address, "--json"});
    };
    auto joiner = join(server->read_json().at("listening"));
    joiner->order("walk -12 0");
    ASSERT_EQ(joiner->order("use dig 0 -1 0").at("changed"), true);
    joiner->order("quit");
    server->order("quit");
    ASSERT_EQ(server->wait(), 0);

    server = start_serving("yard.toml", options);
    const std::string address = server->read_json().at("listening");
    database.freeze();
    joiner = join(address);
    joiner->write("wait\n");
    await("the joiner's handshake", [&] { return server->order("stats").at("clients") == 1; });
    const int ticks = server->order("stats").at("ticks");
    await("ten ticks", [&] { return server->order("stats").at("ticks") > ticks + 10; });
    EXPECT_THAT(server->errors(), Not(HasSubstr("joined as")));
    EXPECT_THAT(server->errors(), Not(HasSubstr("does not answer")));

    database.thaw();
    EXPECT_EQ(joiner->read_json().at("ok"), true);
    EXPECT_EQ(joiner->order("use dig 0 -1 0").at("changed"), true);
}

TEST_F(Outage, AFailoverCostsAHealthyServerNothingAndABackupIsOfThePrimary) {
    const DatabaseServer standby(&database);
    const std::string both = standby.url_before(database);
    const Words options = {"--save", both, "--save-interval", "never", "--lease-time", "8"};
    const auto west = serve("west.toml", options), east = serve("east.toml", options);
    add_cave(*west);
    standby.catch_up_with(database);
    standby.sql("SELECT pg_wal_replay_pause()");
    dig_in_cave(*west);
    west->order("save");
    EXPECT_EQ(karst({"save", "backup", both, "b.db"}).status, 0);
    EXPECT_EQ(karst({"run", "west.toml", "--save", "b.db", "--shard", "west"}, "hash").last(),
              west->order("hash"));
    standby.sql("SELECT pg_wal_replay_resume()");
    standby.catch_up_with(database);

    database.crash();
    const Json rock = dig_in_cave(*west);
    await("the leases to be overdue", [&] {
        return standby.sql(
                   "SELECT bool_and(greatest(renewed, pg_postmaster_start_time()) + term < now()) "
                   "FROM karst_leases") == "t";
    });
    west->send_signal(SIGSTOP);
    ASSERT_EQ(standby.sql("SELECT pg_promote()"), "t");
    east->write("load " + cave + "\n");
    await("east to look at the lease", [&] {
        return standby.sql(
                   "SELECT count(*) > 0 FROM pg_stat_activity WHERE pid <> pg_backend_pid() "
                   "AND query LIKE '%extract(epoch FROM term)%'") == "t";
    });
    west->send_signal(SIGCONT);
    EXPECT_EQ(east->read_json().at("code"), "in_use");
    west->order("unload " + cave);
    insist(*east, "load " + cave);
    EXPECT_EQ(rock_of_cave(*east), rock);
}

}  // namespace
}  // namespace karst::test
