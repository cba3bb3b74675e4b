#include <sys/resource.h>

#include "adapters/websocket/web_fixture.hpp"

namespace karst::test {
namespace {

class WebSocketMessages : public WebFixture {
protected:
    void SetUp() override {
        listen({.max_peers = 2});
        connect();
    }

    void connect() {
        browser.emplace(address);
        EXPECT_EQ(browser->join(key), alive);
        const Transport::Event connected = next(Kind::connected);
        EXPECT_EQ(connected.text, key.identity());
        peer = connected.peer;
    }

    std::optional<TestBrowser> browser;
    PeerId peer;
};

TEST_F(WebSocketMessages, EachChannelCarriesWholeMessagesBothWays) {
    for (const Channel channel : {Channel::live, Channel::bulk, Channel::unreliable}) {
        const std::string text(channel == Channel::live ? 65'536 : 1100, 'k');
        browser->write(frame(static_cast<int>(channel), text));
        const Transport::Event message = next(Kind::message);
        EXPECT_EQ(message.channel, channel);
        EXPECT_EQ(message.bytes, Bytes(text.size(), std::byte{'k'}));
        send(peer, channel, text);
        EXPECT_EQ(browser->read(), frame(static_cast<int>(channel), text));
    }
    EXPECT_EQ(server->queued_bytes(peer, Channel::live), 65'536U);
    browser->write(ack(3));
    await("the ack", [&] { return server->queued_bytes(peer, Channel::live) == 0; });
    EXPECT_EQ(server->stats().sent_bytes, 65'537U + 2 * 1101);
    EXPECT_THAT(server->remote_address(peer), testing::StartsWith("127.0.0.1:"));
}

TEST_F(WebSocketMessages, ALiveMessageOvertakesABacklog) {
    std::string sent, received;
    for (char letter = 'a'; letter <= 'p'; ++letter) {
        send(peer, Channel::bulk, std::string(65'536, letter));
        sent.append(65'536, letter);
    }
    send(peer, Channel::live, "edit");
    unsigned char frames = 1;
    for (std::string part; (part = browser->read()) != frame(0, "edit"); ++frames)
        received += part.substr(1);
    EXPECT_LE(received.size(), 16'384U);

    for (browser->write(ack(frames)); received.size() < sent.size(); browser->write(ack(1))) {
        const std::string part = browser->read();
        received += part.substr(1);
        EXPECT_EQ(part[0], received.size() % 65'536 == 0 ? 1 : 3);
    }
    EXPECT_TRUE(received == sent);
}

TEST_F(WebSocketMessages, BothSidesLearnWhyEitherHasClosed) {
    server->close(peer, std::string(2000, 'x'));
    EXPECT_EQ(browser->reason_for_closing(), std::string(900, 'x'));
    EXPECT_EQ(next(Kind::disconnected).text, std::string(900, 'x'));

    connect();
    browser->write(frame(6, "bye\n\x1b[2J"));
    EXPECT_EQ(next(Kind::disconnected).text, "bye  [2J");

    connect();
    browser.reset();
    EXPECT_EQ(next(Kind::disconnected).text, "the connection was lost");

    connect();
    server.reset();
    EXPECT_EQ(browser->reason_for_closing(), "the server has stopped");
}

TEST_F(WebSocketMessages, ABadFrameEndsTheConnectionWithTheCause) {
    for (const std::string& bad : {std::string(), frame(0), frame(3, "part"), frame(4, "x"), ack(1),
                                   frame(99, "x"), frame(0, std::string(65'537, 'x'))}) {
        browser->write(bad);
        EXPECT_THAT(next(Kind::disconnected).text, HasSubstr("the client sent")) << bad.size();
        connect();
    }
}

TEST_F(WebSocketMessages, WhatNobodyPollsOrAcknowledgesIsBounded) {
    for (int i = 0; i < 64; ++i) browser->write(frame(0, std::string(65'536, 'x')));
    EXPECT_THAT(browser->reason_for_closing(), HasSubstr("more than the server has read"));
    EXPECT_EQ(server->poll().size(), 64U);

    connect();
    for (int i = 0; i < 1025; ++i) send(peer, Channel::bulk, std::string(65'536, 'x'));
    EXPECT_THAT(next(Kind::disconnected).text, HasSubstr("64 MiB"));
}

TEST_F(WebSocketMessages, AFullServerSaysSo) {
    TestBrowser second(address);
    EXPECT_EQ(second.join({}), alive);
    EXPECT_EQ(TestBrowser(address).join({}), frame(6, "the server is full"));
}

TEST_F(WebSocketMessages, IdleConnectionsLockNobodyOutAndCostNoPlayer) {
    // Each browser here takes several files, and a user's usual limit is 1,024.
    rlimit files{};
    ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &files), 0);
    files.rlim_cur = std::min<rlim_t>(files.rlim_max, 8192);
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &files), 0);
    std::vector<TestBrowser> idle;
    idle.reserve(300);
    for (int i = 0; i < 300; ++i) idle.emplace_back(address);
    EXPECT_EQ(TestBrowser(address).join({}), alive);
    EXPECT_ANY_THROW(idle.front().get("/"));
    EXPECT_EQ(idle.back().get("/").status, 404U);
    send(peer, Channel::live, "still here");
    EXPECT_EQ(browser->read(), frame(0, "still here"));
}

}  // namespace
}  // namespace karst::test
