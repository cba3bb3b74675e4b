#include <map>
#include <random>

#include "apps/save_fixture.hpp"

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

}  // namespace
}  // namespace karst::test
