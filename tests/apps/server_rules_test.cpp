#include <limits>

#include <gmock/gmock.h>

#include <karst/client.hpp>

#include "game/place_message.hpp"
#include "game/session.hpp"
#include "game/speed_limit.hpp"

namespace karst::game {
namespace {

TEST(PlaceMessage, OnlyTheWholeMessageDecodes) {
    Bytes bytes = encode({7, {1.5, -2, 1e6}});
    ASSERT_TRUE(decode_place(bytes));
    EXPECT_EQ(decode_place(bytes)->placement, 7U);
    EXPECT_EQ(decode_place(bytes)->feet, (WorldPos{1.5, -2, 1e6}));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_FALSE(decode_place(ByteView(bytes).first(size)));
    }
    bytes.emplace_back();
    EXPECT_FALSE(decode_place(bytes));
}

TEST(SpeedLimit, TheFastestWalkerPassesAndTwiceThatDoesNot) {
    const auto keeps_up = [](double speed) {
        SpeedLimit limit;
        for (int report = 0; report < 600; ++report) {
            limit.pass(0.1);
            if (!limit.allow({}, {speed * 0.1, 0, 0})) return false;
        }
        return true;
    };
    EXPECT_TRUE(keeps_up(Walker::max_speed));
    EXPECT_FALSE(keeps_up(2 * Walker::max_speed));
}

TEST(SpeedLimit, StandingStillDoesNotBuyALeap) {
    SpeedLimit limit;
    limit.pass(3600);
    EXPECT_FALSE(limit.allow({}, {100, 0, 0}));
    EXPECT_TRUE(limit.allow({}, {40, 0, 0}));
}

/// A served world and a client that says whatever the test likes, taking turns on one thread.
class ServedWorld : public testing::Test {
protected:
    void SetUp() override {
        auto listening = QuicTransport::listen({.address = "127.0.0.1:0"});
        ASSERT_TRUE(listening) << listening.error().message;
        auto connecting = QuicTransport::connect({.address = (*listening)->local_address()});
        ASSERT_TRUE(connecting) << connecting.error().message;
        link = *std::move(connecting);
        const Scene scene{.layout = {.volumes = {{.name = "ground", .size = {400, 32, 400}}}}};
        auto served = serve({.scene = scene}, *std::move(listening));
        ASSERT_TRUE(served) << served.error().message;
        server = *std::move(served);
        client = *Client::create(*link);
        ASSERT_TRUE(exchange_until([&] { return place && client->world(); }));
    }

    Result<> exchange_until(const std::function<bool()>& done) {
        for (int turn = 0; turn < 10000; ++turn) {
            EXPECT_TRUE(server->step({}, 0.001));
            Result<> updated = client->update();
            for (const Bytes& message : client->messages()) place = decode_place(message);
            if (!updated || done()) return updated;
            link->wait(0.001);
        }
        return Error{.message = "it took too long"};
    }

    void claim_and_dig(WorldPos feet) {
        ASSERT_TRUE(client->send(encode({place->placement, feet})));
        ASSERT_TRUE(client->use({.aim = {0, -1, 0}}));
        ASSERT_TRUE(exchange_until([&] { return !client->replies().empty(); }));
    }

    bool dug_at(double x) { return !server->world().sample({x, -0.2, 0})->solid(); }

    std::unique_ptr<Session> server;
    std::unique_ptr<QuicTransport> link;
    std::optional<Client> client;
    std::optional<PlaceMessage> place;
};

TEST_F(ServedWorld, AToolWorksFromWhereThePlayerWalked) {
    claim_and_dig({8, 0, 0});
    EXPECT_TRUE(dug_at(8));
    EXPECT_FALSE(dug_at(0));
    EXPECT_EQ(place->placement, 1U);
}

TEST_F(ServedWorld, APlayerWhoLeapsIsPutBack) {
    claim_and_dig({150, 0, 0});
    EXPECT_FALSE(dug_at(150));
    EXPECT_TRUE(dug_at(0));
    ASSERT_TRUE(exchange_until([&] { return place->placement == 2; }));
    EXPECT_EQ(place->feet.x, 0);
}

TEST_F(ServedWorld, APlayerAtNaNIsDropped) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    ASSERT_TRUE(client->send(encode({place->placement, {nan, 0, 0}})));
    EXPECT_THAT(exchange_until([] { return false; }).error().message,
                testing::HasSubstr("not a player's place"));
}

}  // namespace
}  // namespace karst::game
