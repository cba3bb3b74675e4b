#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/hosting_fixture.hpp"

namespace karst::test {
namespace {

class ReturningPlayer : public HostingFixture {
protected:
    ReturningPlayer() {
        write_file(folder, "flat.toml",
                   std::string(flat_scene) + "[[volume]]\nname = 'home'\nkind = 'interior'");
    }

    void leave(Program& client) {
        client.order("wait");
        EXPECT_EQ(client.finish(), 0);
        await("the player to leave",
              [&] { return server->order("players").at("players").empty(); });
    }

    static double along(Program& program, std::size_t axis) {
        return program.order("where").at("position").at(axis);
    }
};

TEST_F(ReturningPlayer, AGuestHasTheirPlaceSupplyRulesAndNumberAfterARejoinAndARestart) {
    start();
    auto client = join();
    client->order("walk 5 0");
    server->order("equip may_build=false supply.gain=1");
    for (const char* aim : {"0 -1 2", "0 -1 -2", "2 -1 0"})
        client->order(std::string("use dig ") + aim);
    const Json number = server->order("players").at("players").at(0).at("player");
    leave(*client);
    for (const bool restarts : {false, true}) {
        if (restarts) stop();
        if (restarts) start();
        const auto stranger = join({"--identity", restarts ? "b.key" : "a.key"});
        EXPECT_NEAR(along(*stranger, 0), 0, 0.01);
        EXPECT_NE(server->order("players").at("players").at(0).at("player"), number);
        leave(*stranger);

        client = join();
        EXPECT_NEAR(along(*client, 0), 5, 0.01);
        EXPECT_EQ(server->order("players").at("players").at(0).at("player"), number);
        EXPECT_EQ(server->order("supply").at("supply"), 3);
        EXPECT_EQ(server->order("target build -2 -1 0").at("code"), "not_allowed");
        leave(*client);
    }
}

TEST_F(ReturningPlayer, OneWhosePlaceIsBuiltOverStandsOnTop) {
    start();
    auto client = join();
    client->order("walk 9 0");
    leave(*client);
    server->order("build 9 0 0 5 stone");
    client = join();
    EXPECT_NEAR(along(*client, 0), 9, 0.01);
    EXPECT_NEAR(along(*client, 1), 5, 0.3);
}

TEST_F(ReturningPlayer, OneWhoLeftInsideAnInteriorIsWhereTheyWentIn) {
    start();
    auto client = join();
    client->order("walk 4 0");
    client->order("use enter");
    client->order("walk 0 1");
    leave(*client);
    client = join();
    EXPECT_NEAR(along(*client, 0), 4, 0.01);
    EXPECT_NEAR(along(*client, 1), 0, 0.1);
    client->order("use enter");
}

TEST_F(ReturningPlayer, ALocalOneStartsWhereTheyWereWithWhatTheyHad) {
    play("a.db", "equip may_build=false supply.gain=1\nwalk 5 0\nuse dig 0 -1 2\nuse enter");
    for (int start = 0; start < 2; ++start) {
        Program again(folder, {"run", "flat.toml", "--json", "--save", "a.db"});
        EXPECT_NEAR(along(again, 0), 5, 0.01);
        EXPECT_EQ(again.order("target build -2 -1 0").at("code"), "not_allowed");
        EXPECT_EQ(again.order("supply").at("supply"), 1);
        EXPECT_EQ(again.finish(), 0);
    }
}

}  // namespace
}  // namespace karst::test
