#include <gmock/gmock.h>

#include "loopback.hpp"

namespace karst::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::vector<Bytes> send_many(Side& from, Channel channel, std::size_t count, std::size_t size) {
    std::vector<Bytes> sent;
    for (std::size_t i = 0; i < count; ++i) {
        from.transport->send(from.peer(), channel, sent.emplace_back(pattern(size, i)));
    }
    return sent;
}

void expect_all_arrive_in_order(Pair& pair) {
    const auto live = send_many(pair.server, Channel::live, 300, 32);
    const auto bulk = send_many(pair.server, Channel::bulk, 3, Transport::max_message_bytes);
    const auto requests = send_many(pair.client, Channel::live, 300, 1);
    pair.run_until([&] {
        return pair.client.count(Kind::message) == 303 && pair.server.count(Kind::message) == 300;
    });
    EXPECT_TRUE(pair.client.messages(Channel::live) == live);
    EXPECT_TRUE(pair.client.messages(Channel::bulk) == bulk);
    EXPECT_TRUE(pair.server.messages(Channel::live) == requests);
}

TEST(QuicMessages, ArriveWholeAndInOrderBothWays) {
    Pair pair;
    expect_all_arrive_in_order(pair);
}

TEST(QuicMessages, ArriveWholeAndInOrderThroughLagAndLoss) {
    Pair pair({.lag = 0.05, .loss = 0.1});
    expect_all_arrive_in_order(pair);
}

TEST(QuicMessages, LagDelaysBothDirections) {
    Pair pair({.lag = 0.1});
    for (const auto& [from, to] :
         {std::pair(&pair.server, &pair.client), {&pair.client, &pair.server}}) {
        const auto start = std::chrono::steady_clock::now();
        send_many(*from, Channel::live, 1, 8);
        pair.run_until([side = to] { return side->count(Kind::message) == 1; });
        EXPECT_GE(std::chrono::steady_clock::now() - start, 100ms);
    }
}

TEST(QuicMessages, LossDropsDatagrams) {
    Pair pair({.loss = 0.2});
    send_many(pair.server, Channel::bulk, 2, 60000);
    pair.run_until([&] { return pair.client.count(Kind::message) == 2; });
    EXPECT_LT(pair.client.transport->stats().received_bytes,
              pair.server.transport->stats().sent_bytes - 5000);
}

// The quick handshake shows BBR a far shorter round trip than it gets from then on.
TEST(QuicMessages, MegabytesPassInFewFramesAt30Hz) {
    Pair pair;
    send_many(pair.server, Channel::bulk, 64, 65536);
    EXPECT_LT(pair.run_until([&] { return pair.client.count(Kind::message) == 64; }, 33ms), 90);
}

TEST(QuicMessages, LiveOvertakesBulk) {
    Pair pair;
    send_many(pair.server, Channel::bulk, 32, 65536);
    pair.server.service();
    send_many(pair.server, Channel::live, 1, 8);
    pair.run_until([&] { return !pair.client.messages(Channel::live).empty(); });
    EXPECT_LT(pair.client.messages(Channel::bulk).size(), 8U);
}

TEST(QuicMessages, BytesAreQueuedUntilConfirmedAndCountedOnBothSides) {
    Pair pair;
    const auto queued = [&](Channel channel) {
        return pair.server.transport->queued_bytes(pair.server.peer(), channel);
    };
    send_many(pair.server, Channel::bulk, 1, 5000);
    pair.server.service();
    EXPECT_GE(queued(Channel::bulk), 5000U);
    EXPECT_EQ(queued(Channel::live), 0U);
    pair.run_until([&] { return queued(Channel::bulk) == 0; });
    pair.client.service();
    EXPECT_GT(pair.client.transport->stats().received_bytes, 5000U);
    EXPECT_EQ(pair.client.transport->stats().received_bytes,
              pair.server.transport->stats().sent_bytes);
}

TEST(QuicMessages, OneOfAWrongSizeEndsTheConnectionWithTheCause) {
    for (const std::size_t size : {std::size_t{0}, Transport::max_message_bytes + 1}) {
        Pair pair;
        send_many(pair.client, Channel::live, 1, size);
        EXPECT_THAT(reason_for_end(pair.server), HasSubstr(std::to_string(size) + " bytes"));
    }
}

TEST(QuicMessages, APeerThatFallsFarBehindIsDropped) {
    Pair pair;
    const Bytes message = pattern(65536);
    for (int i = 0; i < 1100; ++i) {
        pair.server.transport->send(pair.server.peer(), Channel::bulk, message);
    }
    EXPECT_THAT(reason_for_end(pair.server), HasSubstr("64 MiB behind"));
    EXPECT_EQ(pair.server.transport->queued_bytes(pair.server.peer(), Channel::bulk), 0U);
}

TEST(QuicMessages, WaitSleepsWhenIdleAndWakesForAMessage) {
    Pair pair;
    const auto turns_until = [&](const std::function<bool()>& done, double seconds) {
        int turns = 0;
        for (; !done(); ++turns) {
            pair.server.transport->wait(seconds);
            pair.server.service();
            pair.client.service();
        }
        return turns;
    };
    auto start = std::chrono::steady_clock::now();
    const auto elapsed = [&] { return std::chrono::steady_clock::now() - start; };
    EXPECT_LT(turns_until([&] { return elapsed() > 300ms; }, 0.1), 20);

    start = std::chrono::steady_clock::now();
    send_many(pair.client, Channel::live, 1, 8);
    pair.client.service();
    turns_until([&] { return pair.server.count(Kind::message) == 1; }, 60);
    EXPECT_LT(elapsed(), 2s);
}

TEST(QuicMessages, APeerThatIsHeldIsSentNothingUntilTheFlushAfterTheNext) {
    Pair pair;
    QuicTransport& server = *pair.server.transport;
    const std::uint64_t before = server.stats().sent_bytes;
    server.send(pair.server.peer(), Channel::live, pattern(100));
    server.hold(pair.server.peer());
    server.flush();
    EXPECT_EQ(server.stats().sent_bytes, before);
    pair.run_until([&] { return pair.client.count(Kind::message) == 1; });
    EXPECT_EQ(pair.client.messages(Channel::live)[0], pattern(100));
}

TEST(QuicDatagrams, OneOfUpToAPacketArrivesWholeAndALongerOneIsDropped) {
    Pair pair;
    const std::size_t most = pair.client.transport->max_unreliable_bytes();
    pair.run_until([&] {
        for (const std::size_t size : {most + 1, most})
            pair.client.transport->send(pair.client.peer(), Channel::unreliable, pattern(size));
        return !pair.server.messages(Channel::unreliable).empty();
    });
    EXPECT_EQ(pair.server.messages(Channel::unreliable)[0], pattern(most));
}

}  // namespace
}  // namespace karst::test
