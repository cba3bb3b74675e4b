#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <thread>

#include <karst/quic.hpp>

namespace karst::test {

using Kind = Transport::Event::Kind;

/// A transport, and all that it has reported.
struct Side {
    explicit Side(Result<std::unique_ptr<QuicTransport>> opened) {
        if (!opened) throw std::runtime_error(opened.error().message);
        transport = *std::move(opened);
    }

    void service() {
        for (Transport::Event& event : transport->poll()) events.push_back(std::move(event));
        transport->flush();
    }

    std::size_t count(Kind kind) const {
        return std::ranges::count(events, kind, &Transport::Event::kind);
    }

    const Transport::Event& first(Kind kind) const {
        return events.at(std::ranges::find(events, kind, &Transport::Event::kind) - events.begin());
    }

    PeerId peer() const { return first(Kind::connected).peer; }

    std::vector<Bytes> messages(Channel channel) const {
        std::vector<Bytes> found;
        for (const Transport::Event& event : events) {
            if (event.kind == Kind::message && event.channel == channel)
                found.push_back(event.bytes);
        }
        return found;
    }

    std::unique_ptr<QuicTransport> transport;
    std::vector<Transport::Event> events;
};

inline Side listening(const QuicDef& def = {.address = "127.0.0.1:0"}) {
    return Side(QuicTransport::listen(def));
}

inline Side joining(const Side& server, QuicDef def = {}) {
    def.address = server.transport->local_address();
    return Side(QuicTransport::connect(def));
}

/// Services the sides once a frame until `done`, and gives the number of frames. Throws after two
/// minutes.
inline int run_until(const std::vector<Side*>& sides, const std::function<bool()>& done,
                     std::chrono::milliseconds frame = std::chrono::milliseconds(1)) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    int frames = 0;
    for (; !done(); ++frames) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("timed out");
        for (Side* side : sides) side->service();
        std::this_thread::sleep_for(frame);
    }
    return frames;
}

/// Why `side` was disconnected, once it has been.
inline std::string reason_for_end(Side& side, std::vector<Side*> others = {}) {
    others.push_back(&side);
    run_until(others, [&] { return side.count(Kind::disconnected) > 0; });
    return side.first(Kind::disconnected).text;
}

/// A server and one client that have both reported the connection.
struct Pair {
    explicit Pair(const QuicDef& client_def = {}, const QuicDef& server_def = {"127.0.0.1:0"})
        : server(listening(server_def)), client(joining(server, client_def)) {
        run_until([&] { return !server.events.empty() && !client.events.empty(); });
    }

    int run_until(const std::function<bool()>& done,
                  std::chrono::milliseconds frame = std::chrono::milliseconds(1)) {
        return test::run_until({&server, &client}, done, frame);
    }

    Side server, client;
};

/// Bytes that differ from place to place and from seed to seed.
inline Bytes pattern(std::size_t size, std::size_t seed = 0) {
    Bytes bytes(size);
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>((i + seed) % 251);
    return bytes;
}

}  // namespace karst::test
