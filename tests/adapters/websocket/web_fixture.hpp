#pragma once

#include <deque>

#include <gmock/gmock.h>
#include <karst/websocket.hpp>

#include "adapters/await.hpp"
#include "adapters/websocket/test_browser.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {

using testing::HasSubstr;
using Kind = Transport::Event::Kind;

inline const std::string alive = frame(5);

class WebFixture : public testing::Test {
protected:
    void listen(WebSocketDef def = {}) {
        def.address = "127.0.0.1:0";
        Result<std::unique_ptr<WebSocketTransport>> made = WebSocketTransport::listen(def);
        if (!made) throw std::runtime_error(made.error().message);
        server = *std::move(made);
        address = server->local_address();
    }

    /// It must be of that kind.
    Transport::Event next(Kind kind) {
        await("an event", [&] {
            if (events_.empty()) server->wait(1);
            std::ranges::move(server->poll(), std::back_inserter(events_));
            return !events_.empty();
        });
        Transport::Event event = std::move(events_.front());
        events_.pop_front();
        EXPECT_EQ(event.kind, kind) << event.text;
        return event;
    }

    void send(PeerId peer, Channel channel, const std::string& message) {
        server->send(peer, channel, std::as_bytes(std::span(message)));
        server->flush();
    }

    ScratchFolder folder;
    BrowserKey key;
    std::unique_ptr<WebSocketTransport> server;
    std::string address;

private:
    std::deque<Transport::Event> events_;
};

}  // namespace karst::test
