#include <algorithm>
#include <functional>
#include <map>
#include <random>

#include "apps/fleet_fixture.hpp"

namespace karst::test {
namespace {

constexpr int kills = 200;
constexpr int digs_a_life = 8;

/// Each makes a new hollow, in both volumes.
std::string dig(int number) {
    return "dig " + std::to_string(number % 20 * 3 - 29) + " " +
           std::to_string(-2 - number / 400 * 3) + " " + std::to_string(number / 20 % 20 * 3 - 29) +
           " 1\n";
}

class KilledServer : public SaveFixture {
protected:
    KilledServer() {
        write_file(folder, "two.toml",
                   std::string(flat_scene) + "[[volume]]\nname = 'twin'\nsize = [64, 32, 64]\n");
        std::string script = "hash\n";
        for (int number = 0; number < kills * digs_a_life; ++number)
            script += dig(number) + "hash\n";
        const Transcript undisturbed = karst({"run", "two.toml"}, script);
        for (std::size_t i = 0; i < undisturbed.answers.size(); i += 2) {
            digs_by_hash[undisturbed.answers[i].at("hash")] = static_cast<int>(i / 2);
        }
    }

    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
    void dawdle(int most_microseconds) {
        std::this_thread::sleep_for(std::chrono::microseconds(below(most_microseconds)));
    }

    /// Has the server dig on and save, and kills it somewhere on the way. Gives the number of digs
    /// that the last `save` to answer covers.
    int work_and_kill(Program& server, int done) {
        std::string script;
        std::vector<int> promises;  // One for each answer.
        for (int number = done; number < done + digs_a_life; ++number) {
            const bool waits = below(3) == 0;
            script += dig(number) + (waits ? "save\n" : "save wait=false\n");
            promises.insert(promises.end(), {0, waits ? number + 1 : 0});
        }
        server.write(script + "quit\n");
        promises.push_back(0);

        const int last_awaited = below(static_cast<int>(promises.size()));
        for (int answers = 0; const auto line = server.read_line(); ++answers) {
            EXPECT_EQ(Json::parse(*line).at("ok"), true) << *line;
            done = std::max(done, promises.at(static_cast<std::size_t>(answers)));
            if (answers != last_awaited) continue;
            dawdle(4000);
            server.send_signal(SIGKILL);
        }
        server.wait();
        return done;
    }

    std::map<std::string, int> digs_by_hash;

private:
    std::mt19937 random_{5};
};

TEST_F(KilledServer, ReopensInAStateThatItHadAndNoOlderThanItsLastSave) {
    ASSERT_EQ(digs_by_hash.size(), kills * digs_a_life + 1);
    int promised = 0;
    for (int life = 0; life < kills; ++life) {
        const Words options = {"--save",         "world.db",
                               "--threads",      life % 4 == 0 ? "0" : "2",
                               "--chunk-budget", life % 3 == 0 ? "0" : "128"};
        if (life % 10 == 0) {
            // Besides, one that dies as it starts or recovers.
            const auto starting = start_serving("two.toml", options);
            dawdle(60'000);
        }
        const auto server = serve("two.toml", options);
        const auto state = digs_by_hash.find(server->hash());
        ASSERT_NE(state, digs_by_hash.end()) << "life " << life;
        ASSERT_GE(state->second, promised) << "life " << life;
        promised = work_and_kill(*server, state->second);
        ASSERT_EQ(server->errors(), "") << "life " << life;
    }
    EXPECT_GE(digs_by_hash.at(play("world.db", "", "two.toml")), promised);
    EXPECT_GT(promised, kills);
    EXPECT_EQ(karst({"save", "verify", "world.db"}).last().at("faults"), Json::array());
}

/// A change, and how to tell that a world has it.
struct Change {
    std::string command;
    std::function<bool(Program&)> is_in;
};

class KilledShard : public Fleet {
protected:
    KilledShard() {
        write_file(folder, "plain.toml",
                   "[[volume]]\nname = 'ground'\nsize = [64, 16, 96]\n"
                   "foliage = [{name = 'bush', density = 0}]\n");
        // Passwords and syncs are most of what a start costs, and no power is cut here.
        std::ofstream(database.host() + "/data/pg_hba.conf") << "local all all trust\n";
        database.sql("ALTER SYSTEM SET fsync = off");
        database.sql("SELECT pg_reload_conf()");
    }

    static std::string place(int x, const std::string& y, int z) {
        return std::to_string(x) + " " + y + " " + std::to_string(z);
    }

    /// A hollow, a plant and a value, and at times a pillar that is added and cut in two.
    std::vector<Change> next_changes() {
        const int number = rounds_++, x = number % 20 * 3 - 29, z = number / 20 * 3 - 29;
        const std::string hollow = place(x, "-4", z), name = "n" + std::to_string(number);
        const std::string box = place(x - 1, "-1", z - 1) + " " + place(x + 1, "1", z + 1);
        std::vector<Change> changes = {
            {"dig " + hollow + " 1",
             [=](Program& it) { return it.order("solid " + hollow).at("solid") == false; }},
            {"plant " + place(x, "0", z) + " bush",
             [=](Program& it) { return it.order("plants " + box).at("count") == 1; }},
            {"set " + name + " " + name,
             [=](Program& it) { return it.order("get " + name).value("text", "") == name; }}};
        if (number % 27 != 0) return changes;
        const int foot = number / 27 * 4 - 29;
        changes.push_back(
            {"add " + name + " kind=object shape=box size=1,3,1 voxel_size=0.125 " +
                 "position=" + std::to_string(foot) + ",1.5,40",
             [=](Program& it) { return it.ask("materials " + name).at("ok") == true; }});
        changes.push_back({"dig " + place(foot, "1.2", 40) + " 0.8", [=](Program& it) {
                               const Json fragments = it.order("fragments").at("fragments");
                               return std::ranges::any_of(fragments, [&](const Json& each) {
                                   return std::abs(each.at("position").at(0).get<double>() - foot) <
                                          2;
                               });
                           }});
        return changes;
    }

    /// Returns once a save that began after this call has reached the database or the journal. One
    /// may be under way by now, and one waiting.
    static void await_a_save_interval(Program& server) {
        server.order("events");
        int saves = 0;
        await("a save", [&] {
            const Json events = server.order("events");
            for (const Json& event : events.at("saves"))
                saves += event.at("kind") == "saved" || event.at("kind") == "journaled" ? 1 : 0;
            return saves > 2 || server.order("stats").at("unsaved") == false;
        });
    }

    void dawdle(unsigned most_microseconds) {
        std::this_thread::sleep_for(std::chrono::microseconds(chance() % most_microseconds));
    }

    std::mt19937 chance{7};

private:
    int rounds_ = 0;
};

TEST_F(KilledShard, GetsBackAllButTheLastSaveIntervalWhileItsDatabaseComesAndGoes) {
    const Words options = {"--save",       database.url(), "--save-interval", "0.01",
                           "--lease-time", "0.1",          "--threads",       "2"};
    std::vector<Change> promised;
    std::size_t checked = 0;
    int replays = 0;
    for (int life = 0; life < kills; ++life) {
        if (life % 10 == 3) {
            // Besides, one that dies as it starts or replays.
            const auto starting = start_serving("plain.toml", options);
            dawdle(300'000);
        }
        auto server = serve("plain.toml", options);
        for (; checked < promised.size(); ++checked) {
            ASSERT_TRUE(promised[checked].is_in(*server))
                << promised[checked].command << " in life " << life << '\n'
                << server->errors();
        }
        replays += server->errors().find("earlier run") != std::string::npos ? 1 : 0;
        // What is only in the database cannot be edited while that is away.
        server->order("save");
        server->order("count");
        server->order("plants -32 -1 -32 32 1 32");

        const bool crashes = life % 10 == 2, freezes = life % 4 == 1, is_early = chance() % 4 != 0;
        const auto go_away = [&] {
            if (crashes) database.crash();
            if (freezes) database.freeze();
        };
        if (is_early) go_away();
        for (const Change& change : next_changes()) {
            const Json answer = server->ask(change.command);
            if (answer.at("ok") == true) {
                promised.push_back(change);
                continue;
            }
            ASSERT_TRUE(is_early && (crashes || freezes) && answer.at("code") == "io") << answer;
        }
        await_a_save_interval(*server);
        for (const Change& change : next_changes()) server->write(change.command + '\n');
        dawdle(60'000);
        if (!is_early) go_away();
        server.reset();
        database.thaw();
        if (crashes) database.start();
    }
    const auto server = serve("plain.toml", options);
    for (const Change& change : promised) EXPECT_TRUE(change.is_in(*server)) << change.command;
    EXPECT_GT(promised.size(), kills * 5 / 2);
    EXPECT_GT(replays, kills / 10);
    EXPECT_EQ(karst({"save", "verify", database.url()}).last().at("faults"), Json::array());
    EXPECT_EQ(karst({"save", "kept", database.url()}).last().at("kept"), Json::array());
}

}  // namespace
}  // namespace karst::test
