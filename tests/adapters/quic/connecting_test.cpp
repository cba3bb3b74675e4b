#include <gmock/gmock.h>

#include <fstream>
#include <limits>
#include <set>

#include "loopback.hpp"
#include "quic/address_queue.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;

std::string refusal_of(const Result<std::unique_ptr<QuicTransport>>& opened) {
    return opened ? "(it opened)" : opened.error().message;
}

std::string port_of(const Side& server) {
    const std::string address = server.transport->local_address();
    return address.substr(address.rfind(':'));
}

TEST(QuicIdentity, AKeyFileIsPrivateAndGivesTheSameIdentityAgain) {
    const ScratchFolder folder;
    const QuicDef def{.identity = folder.path() / "player é.key"};
    const std::string identity = Pair(def).server.first(Kind::connected).text;
    EXPECT_THAT(identity, testing::MatchesRegex("[0-9a-f]{64}"));
    EXPECT_EQ(fs::status(def.identity).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);

    EXPECT_EQ(Pair(def).server.first(Kind::connected).text, identity);
    EXPECT_EQ(Pair({}, {"127.0.0.1:0", def.identity}).client.first(Kind::connected).text, identity);
    EXPECT_NE(Pair().server.first(Kind::connected).text, identity);
}

TEST(QuicIdentity, AFileThatIsNoKeyIsRefusedAndKept) {
    const ScratchFolder folder;
    const fs::path file = folder.path() / "notes.txt";
    std::ofstream(file) << "notes";
    EXPECT_THAT(refusal_of(QuicTransport::listen({"127.0.0.1:0", file})),
                AllOf(HasSubstr("notes.txt"), HasSubstr("Ed25519")));
    EXPECT_EQ(fs::file_size(file), 5U);
    EXPECT_THAT(refusal_of(QuicTransport::listen({"127.0.0.1:0", folder.path() / "no" / "key"})),
                HasSubstr("there is no folder"));
}

TEST(QuicConnecting, WorksOverIpv6) {
    if (const auto probe = QuicTransport::listen({"[::1]:0"}); !probe) {
        GTEST_SKIP() << "this machine has no IPv6 loopback: " << probe.error().message;
    }
    const Pair pair({}, {"[::1]:0"});
    EXPECT_THAT(pair.server.transport->local_address(), testing::StartsWith("[::1]:"));
    EXPECT_EQ(pair.client.count(Kind::connected), 1U);
}

TEST(QuicConnecting, WorksByName) {
    Side server = listening({"localhost:0"});
    Side client(QuicTransport::connect({"localhost" + port_of(server)}));
    run_until({&server, &client}, [&] { return !client.events.empty(); });
    EXPECT_EQ(client.events[0].kind, Kind::connected) << client.events[0].text;
}

TEST(QuicConnecting, AServerOnAllAddressesAnswersFromTheOneThatWasCalled) {
    Side server = listening({"0.0.0.0:0"});
    for (const char* host : {"127.0.0.2", "0.0.0.0"}) {
        Side client(QuicTransport::connect({host + port_of(server)}));
        run_until({&server, &client}, [&] { return !client.events.empty(); });
        EXPECT_EQ(client.events[0].kind, Kind::connected) << client.events[0].text;
    }
}

TEST(QuicConnecting, BadDefinitionsAreNamed) {
    for (const char* address : {"", "7770", "127.0.0.1", ":7770", "::1:7770", "[::1]"}) {
        EXPECT_THAT(refusal_of(QuicTransport::listen({address})), HasSubstr("HOST:PORT"))
            << address;
    }
    for (const char* address : {"127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:7x"}) {
        EXPECT_THAT(refusal_of(QuicTransport::listen({address})),
                    AllOf(HasSubstr(address), HasSubstr("65535")));
    }
    EXPECT_THAT(refusal_of(QuicTransport::connect({"127.0.0.1:0"})), HasSubstr("from 1 to 65535"));
    const std::string any = "127.0.0.1:0";
    const double nan = std::numeric_limits<double>::quiet_NaN();
    EXPECT_THAT(refusal_of(QuicTransport::listen({.address = any, .lag = nan})),
                HasSubstr("lag is nan"));
    EXPECT_THAT(refusal_of(QuicTransport::listen({.address = any, .loss = 1})),
                HasSubstr("loss is 1"));
    EXPECT_THAT(refusal_of(QuicTransport::listen({.address = any, .max_peers = 0})),
                HasSubstr("max_peers is 0"));
}

TEST(QuicConnecting, APortInUseIsNamed) {
    const Side server = listening();
    const std::string address = server.transport->local_address();
    EXPECT_THAT(refusal_of(QuicTransport::listen({address})),
                AllOf(HasSubstr(address), HasSubstr("in use")));
}

TEST(QuicConnecting, AnAbsentServerIsReportedAtOnceWithItsAddress) {
    const std::string address = listening().transport->local_address();
    const auto start = std::chrono::steady_clock::now();
    Side client(QuicTransport::connect({address}));
    EXPECT_THAT(reason_for_end(client), AllOf(HasSubstr(address), HasSubstr("no server")));
    EXPECT_LT(std::chrono::steady_clock::now() - start, 3s);
    EXPECT_EQ(client.events.size(), 1U);
}

TEST(QuicConnecting, ASilentServerIsGivenUpOn) {
    const Side frozen = listening();
    Side client = joining(frozen);
    EXPECT_THAT(reason_for_end(client),
                AllOf(HasSubstr(frozen.transport->local_address()), HasSubstr("no answer")));
}

TEST(QuicConnecting, AFullServerSaysSoAndHasRoomOnceAPlayerLeaves) {
    Pair pair({}, {.address = "127.0.0.1:0", .max_peers = 1});
    Side second = joining(pair.server);
    EXPECT_THAT(reason_for_end(second, {&pair.server}), HasSubstr("the server is full"));

    pair.client.transport.reset();
    EXPECT_EQ(reason_for_end(pair.server), "the player has left");
    Side third = joining(pair.server);
    run_until({&pair.server, &third}, [&] { return !third.events.empty(); });
    EXPECT_EQ(third.events[0].kind, Kind::connected) << third.events[0].text;
}

// More than may be in a handshake at once, so some prove their address and some must try again.
TEST(QuicConnecting, ACrowdThatArrivesAtOnceAllGetsIn) {
    constexpr std::size_t crowd = 300;
    Side server = listening();
    std::vector<Side> clients;
    clients.reserve(crowd);
    std::vector<Side*> all = {&server};
    while (clients.size() < crowd) {
        all.push_back(&clients.emplace_back(joining(server)));
        server.service();
    }
    run_until(all, [&] { return server.events.size() == crowd; });
    std::set<std::string> identities;
    for (const Transport::Event& event : server.events) identities.insert(event.text);
    EXPECT_EQ(server.count(Kind::connected), crowd);
    EXPECT_EQ(identities.size(), crowd);
}

quic::Address address_of(const std::string& text) {
    return quic::resolve(*network::parse_host_port(text))->front();
}

TEST(QuicConnecting, TriesEveryAddressOfAName) {
    Side server = listening();
    const auto silent = quic::UdpSocket::bind(address_of("127.0.0.1:0"));
    const quic::Address closed = quic::UdpSocket::bind(address_of("127.0.0.1:0"))->local();
    const quic::Address right = address_of(server.transport->local_address());
    Side client(quic::connect({"many:1"}, quic::AddressQueue({closed, silent->local(), right})));
    run_until({&server, &client}, [&] { return !client.events.empty(); });
    EXPECT_EQ(client.events[0].kind, Kind::connected);

    Side lost(quic::connect({"many:1"}, quic::AddressQueue({closed, closed})));
    EXPECT_THAT(reason_for_end(lost), testing::HasSubstr("no server listens there"));
}

/// Passes the datagrams of one client on to a server and back, while it has a front.
struct Relay {
    explicit Relay(const Side& server)
        : back(*quic::UdpSocket::connect(address_of(server.transport->local_address()))) {}

    void pass() {
        std::vector<quic::Datagram> asked, answered;
        if (front) front->receive(asked);
        for (quic::Datagram& datagram : asked)
            client = std::exchange(datagram.route, {back.local(), back.remote()});
        back.send(asked);
        back.receive(answered);
        for (quic::Datagram& datagram : answered) datagram.route = client;
        if (front) front->send(answered);
    }

    std::optional<quic::UdpSocket> front = *quic::UdpSocket::bind(address_of("127.0.0.1:0"));
    quic::UdpSocket back;
    quic::Route client;
};

TEST(QuicConnecting, OutlastsARelayThatClosesForAMomentButNotOneThatStaysClosed) {
    Side server = listening();
    Relay relay(server);
    const quic::Address front = relay.front->local();
    Side client(QuicTransport::connect({quic::to_text(front)}));
    const auto relay_until = [&](const std::function<bool()>& done) {
        run_until({&server, &client}, [&] {
            relay.pass();
            return done();
        });
    };
    relay_until([&] { return !server.events.empty() && !client.events.empty(); });

    relay.front.reset();
    client.transport->send(client.peer(), Channel::live, pattern(8));
    int frames = 0;
    relay_until([&] { return ++frames == 20; });
    relay.front = *quic::UdpSocket::bind(front);
    relay_until([&] { return server.count(Kind::message) + client.count(Kind::disconnected) > 0; });
    EXPECT_EQ(client.count(Kind::disconnected), 0U);

    relay.front.reset();
    client.transport->send(client.peer(), Channel::live, pattern(8));
    EXPECT_THAT(reason_for_end(client), testing::HasSubstr("is gone"));
}

TEST(QuicConnecting, StrayDatagramsDisturbNobody) {
    Pair pair;
    const quic::Address address = address_of(pair.server.transport->local_address());
    auto stranger = quic::UdpSocket::connect(address);
    ASSERT_TRUE(stranger);
    // The start of a first packet of QUIC version 1, with nothing valid after it.
    const std::vector<std::uint8_t> start = {0xc0, 0, 0, 0, 1, 8, 1, 2,    3,
                                             4,    5, 6, 7, 8, 0, 0, 0x44, 0};
    for (const std::size_t size : {0, 1, 6, 17, 100, 1200, 4000}) {
        std::vector<std::uint8_t> bytes = start;
        bytes.resize(size, 0x55);
        stranger->send(std::array{quic::Datagram{{stranger->local(), address}, bytes}});
    }
    pair.client.transport->send(pair.client.peer(), Channel::live, pattern(8));
    pair.run_until([&] { return pair.server.count(Kind::message) == 1; });
    EXPECT_EQ(pair.server.events.size(), 2U);
}

TEST(QuicClosing, BothSidesGetTheReasonOnceAfterTheLastMessage) {
    Pair pair;
    const PeerId peer = pair.server.peer();
    pair.server.transport->send(peer, Channel::live, pattern(8));
    pair.server.transport->close(peer, "kicked for digging ünder the spawn");
    pair.server.transport->close(peer, "again");
    pair.server.transport->send(peer, Channel::live, pattern(8));
    EXPECT_EQ(reason_for_end(pair.client), "kicked for digging ünder the spawn");
    EXPECT_EQ(reason_for_end(pair.server), "kicked for digging ünder the spawn");
    EXPECT_EQ(pair.client.count(Kind::message), 1U);
    EXPECT_EQ(pair.client.count(Kind::disconnected), 1U);
    EXPECT_EQ(pair.server.count(Kind::disconnected), 1U);
}

TEST(QuicClosing, ALongReasonIsCutBetweenCharactersAndLosesItsControlCodes) {
    Pair pair;
    std::string reason = "\x1b";
    while (reason.size() < 5000) reason += "é";
    pair.client.transport->close(pair.client.peer(), reason);
    EXPECT_EQ(reason_for_end(pair.server), " " + reason.substr(1, 898));
}

TEST(QuicClosing, ADestroyedTransportTellsItsPeersEvenThroughLag) {
    Pair stopped({.lag = 0.05});
    stopped.server.transport.reset();
    stopped.client.transport->send(stopped.client.peer(), Channel::live, pattern(8));
    EXPECT_EQ(reason_for_end(stopped.client), "the server has stopped");

    Pair left({.lag = 0.05});
    left.client.transport.reset();
    EXPECT_EQ(reason_for_end(left.server), "the player has left");
}

TEST(QuicClosing, AQuietPeerStaysAndAFrozenOneIsDropped) {
    Pair quiet;
    Side frozen = joining(quiet.server);
    run_until({&quiet.server, &quiet.client, &frozen}, [&] { return !frozen.events.empty(); });
    EXPECT_THAT(reason_for_end(quiet.server, {&quiet.client}),
                HasSubstr("no answer from " + frozen.transport->local_address()));
    EXPECT_EQ(quiet.server.count(Kind::disconnected), 1U);
    EXPECT_EQ(quiet.client.count(Kind::disconnected), 0U);
}

}  // namespace
}  // namespace karst::test
