#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "game/admission.hpp"
#include "game/client_session.hpp"
#include "game/password_client.hpp"
#include "game/password_gate.hpp"
#include "support/scratch_folder.hpp"

namespace karst::game {
namespace {

using test::await;
using EventKind = Transport::Event::Kind;
using ExchangeSide = PasswordExchange::Side;

std::unique_ptr<QuicTransport> listen_on_loopback() {
    return *QuicTransport::listen({"127.0.0.1:0"});
}

bool agree(PasswordExchange client, PasswordExchange server) {
    return client.accept(ExchangeSide::client, server.share()) &&
           server.accept(ExchangeSide::server, client.share()) &&
           client.is_proof_of(ExchangeSide::server, server.proof_of(ExchangeSide::server)) &&
           server.is_proof_of(ExchangeSide::client, client.proof_of(ExchangeSide::client));
}

TEST(PasswordExchange, ItHoldsOnlyForOnePasswordBetweenTheSameTwoKeys) {
    const Bytes nonce = PasswordExchange::make_nonce();
    PasswordExchange ann("sesame", "ann", "server", nonce);
    EXPECT_TRUE(agree(ann, {"sesame", "ann", "server", nonce}));
    EXPECT_FALSE(agree(ann, {"sesam", "ann", "server", nonce}));
    EXPECT_FALSE(agree(ann, {"sesame", "relay", "server", nonce}));
    EXPECT_FALSE(agree(ann, {"sesame", "ann", "another", nonce}));
    EXPECT_FALSE(agree(ann, {"sesame", "ann", "server", PasswordExchange::make_nonce()}));
    EXPECT_FALSE(ann.accept(ExchangeSide::client, Bytes(PasswordExchange::share_bytes)));
    EXPECT_FALSE(ann.accept(ExchangeSide::client, Bytes(5)));
}

TEST(PasswordClient, AServerThatAsksForNoneGetsNothingOfIt) {
    const auto sent_with = [](const std::string& password) {
        const auto server = listen_on_loopback();
        const auto player =
            *ClientSession::connect({.link = {server->local_address()}, .password = password});
        std::vector<Bytes> sent;
        await("the hello", [&] {
            EXPECT_TRUE(player->exchange());
            for (const Transport::Event& event : server->poll()) {
                if (event.kind == EventKind::message) sent.push_back(event.bytes);
            }
            server->flush();
            return !sent.empty();
        });
        return sent;
    };
    EXPECT_EQ(sent_with("sesame"), sent_with(""));
}

TEST(PasswordClient, ItLeavesForGoodAServerThatHasAnotherPassword) {
    PasswordGate gate(listen_on_loopback(), "a guess", [](std::string_view) {});
    const auto player =
        *ClientSession::connect({.link = {gate.quic().local_address()}, .password = "sesame"});
    Result<> exchanged;
    await("the end", [&] {
        EXPECT_TRUE(gate.poll().empty());
        gate.flush();
        return !(exchanged = player->exchange());
    });
    EXPECT_EQ(exchanged.error().code, ErrorCode::not_allowed);
}

TEST(PasswordGate, AClientThatHasNoExchangeIsToldOfThePassword) {
    PasswordGate gate(listen_on_loopback(), "sesame", [](std::string_view) {});
    const auto transport = *QuicTransport::connect({gate.quic().local_address()});
    Client client = *Client::create(*transport);
    Result<> updated;
    await("the end", [&] {
        EXPECT_TRUE(gate.poll().empty());
        gate.flush();
        return !(updated = client.update(0.001));
    });
    EXPECT_THAT(updated.error().message, testing::HasSubstr("password"));
}

class Gate : public testing::Test {
protected:
    void call(const std::string& password, const std::filesystem::path& key = {}) {
        clients_.push_back(*PasswordClient::connect({gate.quic().local_address(), key}, password));
    }

    void exchange() {
        for (const Transport::Event& event : gate.poll())
            admitted += event.kind == EventKind::connected ? 1 : 0;
        gate.flush();
        for (const auto& client : clients_) {
            for (const Transport::Event& event : client->poll()) {
                connected += event.kind == EventKind::connected ? 1 : 0;
                wrong += event.text.ends_with("the password is wrong") ? 1 : 0;
                crowded += event.text.starts_with("too many") ? 1 : 0;
            }
            client->flush();
        }
    }

    void await_count(const int& count, int least) {
        await("the gate", [&] {
            exchange();
            return count >= least;
        });
    }

    PasswordGate gate{listen_on_loopback(), "sesame", [](std::string_view) {}};
    int admitted = 0, connected = 0, wrong = 0, crowded = 0;

private:
    std::vector<std::unique_ptr<PasswordClient>> clients_;
};

TEST_F(Gate, GuessesWithNewKeysAreSlowAndKeepNoKnownPlayerOut) {
    const test::ScratchFolder folder;
    call("sesame", folder.path() / "ann.key");
    await_count(admitted, 1);
    gate.known_players() = KnownPlayers(gate.known_players().to_text());

    Stopwatch clock;
    constexpr int guesses = PasswordGate::max_waiting + 40;
    for (int i = 0; i < guesses; ++i) call("guess " + std::to_string(i));
    await_count(connected, 1 + guesses);
    await_count(wrong, 3);
    await_count(crowded, 1);
    call("sesame", folder.path() / "ann.key");
    await_count(admitted, 2);
    const auto [burst, per_second] = GuessLimiter::of_each_source;
    EXPECT_LE(wrong, burst + per_second * clock.lap());
    EXPECT_EQ(admitted, 2);
}

TEST(GuessLimiter, OneSourceCannotSpendTheTriesOfOthersAndAllTogetherAreLimited) {
    GuessLimiter limiter;
    const auto tries_from = [&](int sources) {
        int tries = 0;
        for (int i = 0; i < 100; ++i) {
            const std::string source = std::to_string(i % sources);
            if (!limiter.allows(source)) continue;
            limiter.count(source);
            ++tries;
        }
        return tries;
    };
    EXPECT_EQ(tries_from(1), 3);
    EXPECT_TRUE(limiter.allows("another"));
    limiter.advance_to(2);
    EXPECT_EQ(tries_from(1), 1);
    limiter.forgive("0");
    EXPECT_EQ(tries_from(100), 16);
    limiter.advance_to(3);
    EXPECT_EQ(tries_from(100), 4);
}

TEST(GuessLimiter, AllAddressesOfOneMachineAreOneSource) {
    const auto source = GuessLimiter::source_of;
    EXPECT_EQ(source("192.0.2.1:1"), source("[::ffff:192.0.2.1]:2"));
    EXPECT_NE(source("[::ffff:192.0.2.1]:1"), source("[::ffff:192.0.2.2]:1"));
    EXPECT_EQ(source("[2001:db8::1]:1"), source("[2001:db8:0:0:5::7%eth0]:2"));
    EXPECT_NE(source("[2001:db8::1]:1"), source("[2001:db8:0:1::1]:1"));
}

TEST(KnownPlayers, OneWhoKeepsFailingBecomesAStranger) {
    KnownPlayers known;
    const std::string ann(64, 'a');
    EXPECT_FALSE(known.spend_try(ann));
    known.add(ann);
    for (int i = 0; i < KnownPlayers::free_tries; ++i) EXPECT_TRUE(known.spend_try(ann));
    EXPECT_FALSE(known.spend_try(ann));
}

TEST(Admission, OnlyLoopbackNeedsNoWordOnWhoMayJoin) {
    for (const char* address : {"127.0.0.1:1", "127.8.8.8:1", "[::1]:1", "[::ffff:127.0.0.1]:1"})
        EXPECT_TRUE(make_admission({}, address)) << address;
    for (const char* address : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "[::1:2]:1"})
        EXPECT_FALSE(make_admission({}, address)) << address;
}

}  // namespace
}  // namespace karst::game
