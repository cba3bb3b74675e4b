#include "game/keep_alive.hpp"

#include <gmock/gmock.h>

#include "adapters/quic/loopback.hpp"

namespace karst::test {
namespace {

TEST(KeepAlive, AServerThatNobodyPollsAnswersAndKeepsWhatItIsSentInOrder) {
    Side server(game::keep_alive(listening().transport));
    Side client = joining(server);
    run_until({&client}, [&] { return client.count(Kind::connected) > 0; });

    // More than can be in flight, so it leaves the client only if the server reads it.
    std::vector<Bytes> sent;
    for (std::size_t i = 0; i < 20; ++i)
        client.transport->send(client.peer(), Channel::live, sent.emplace_back(pattern(60'000, i)));
    run_until({&client},
              [&] { return client.transport->queued_bytes(client.peer(), Channel::live) == 0; });

    run_until({&server, &client}, [&] { return server.count(Kind::message) == sent.size(); });
    EXPECT_EQ(server.events[0].kind, Kind::connected);
    EXPECT_EQ(server.messages(Channel::live), sent);
}

}  // namespace
}  // namespace karst::test
