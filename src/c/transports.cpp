#include <set>

#include "c/handles.hpp"

namespace karst::c_api {
namespace {

struct HostTransport final : Transport {
    explicit HostTransport(const karst_transport_def& def) : calls(def) {}

    std::vector<Event> poll() override { return std::exchange(events, {}); }
    void send(PeerId peer, Channel channel, ByteView message) override {
        if (peers.contains(peer))
            calls.send(calls.user, peer.value, static_cast<int>(channel), to_c(message));
    }
    std::size_t max_unreliable_bytes() const override { return calls.max_unreliable_bytes; }
    void flush() override {
        if (calls.flush != nullptr) calls.flush(calls.user);
    }
    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        return calls.queued_bytes != nullptr && peers.contains(peer)
                   ? calls.queued_bytes(calls.user, peer.value, static_cast<int>(channel))
                   : 0;
    }
    void close(PeerId peer, std::string_view reason) override {
        if (peers.erase(peer) == 0) return;
        events.push_back(
            {.kind = Event::Kind::disconnected, .peer = peer, .text = std::string(reason)});
        calls.close(calls.user, peer.value, std::string(reason).c_str());
    }

    karst_transport_def calls;
    std::set<PeerId> peers;
    std::vector<Event> events;
};

Transport& transport_in(const karst_transport* handle) {
    return *need(handle, "the transport").transport;
}

HostTransport& host_transport(const karst_transport* handle) {
    auto* own = dynamic_cast<HostTransport*>(&transport_in(handle));
    if (own == nullptr) refuse("the transport is not from karst_transport_create");
    return *own;
}

Channel channel_of(std::int32_t channel) {
    if (channel < KARST_LIVE || channel > KARST_UNRELIABLE)
        refuse("there is no channel " + std::to_string(channel));
    return static_cast<Channel>(channel);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_transport_create(const karst_transport_def* def, karst_transport** transport) {
    return guarded([&] {
        karst_transport*& out = need(transport, "the place for the transport");
        karst_transport_def own = read(def, "the transport");
        if (own.send == nullptr || own.close == nullptr)
            refuse("the transport lacks send or close");
        if (own.max_unreliable_bytes == 0) own.max_unreliable_bytes = 1000;
        if (own.max_unreliable_bytes < 64) refuse("max_unreliable_bytes must be 64 or more");
        out = new karst_transport{std::make_shared<HostTransport>(own)};
    });
}

void karst_transport_destroy(karst_transport* transport) { delete transport; }

karst_status karst_transport_connected(karst_transport* transport, uint32_t peer,
                                       const char* identity) {
    return guarded([&] {
        if (peer == 0 || !host_transport(transport).peers.insert({peer}).second)
            refuse("a new peer needs a number above 0 that no other has");
        host_transport(transport).events.push_back(
            {.kind = Transport::Event::Kind::connected, .peer = {peer}, .text = text_of(identity)});
    });
}

karst_status karst_transport_received(karst_transport* transport, uint32_t peer, int32_t channel,
                                      karst_bytes message) {
    return guarded([&] {
        const Channel own = channel_of(channel);
        const ByteView bytes = view_of(message);
        if (host_transport(transport).peers.contains({peer}))
            host_transport(transport).events.push_back(
                {Transport::Event::Kind::message, {peer}, own, {bytes.begin(), bytes.end()}});
    });
}

karst_status karst_transport_disconnected(karst_transport* transport, uint32_t peer,
                                          const char* reason) {
    return guarded([&] {
        host_transport(transport).peers.erase({peer});
        host_transport(transport).events.push_back({.kind = Transport::Event::Kind::disconnected,
                                                    .peer = {peer},
                                                    .text = text_of(reason)});
    });
}

karst_status karst_transport_poll(karst_transport* transport, karst_link_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const auto& [kind, peer, channel, bytes, text] : transport_in(transport).poll())
            visit(user, static_cast<karst_link_event>(kind), peer.value, static_cast<int>(channel),
                  to_c(bytes), text.c_str());
    });
}

karst_status karst_transport_send(karst_transport* transport, uint32_t peer, int32_t channel,
                                  karst_bytes message) {
    return guarded([&] {
        Transport& own = transport_in(transport);
        const std::size_t most =
            channel == KARST_UNRELIABLE ? own.max_unreliable_bytes() : Transport::max_message_bytes;
        if (message.size == 0) refuse("the message is empty");
        if (message.size > most)
            refuse("a message on that channel has up to " + std::to_string(most) + " bytes",
                   ErrorCode::too_large);
        own.send({peer}, channel_of(channel), view_of(message));
    });
}

karst_status karst_transport_flush(karst_transport* transport) {
    return guarded([&] { transport_in(transport).flush(); });
}

karst_status karst_transport_close(karst_transport* transport, uint32_t peer, const char* reason) {
    return guarded([&] { transport_in(transport).close({peer}, text_of(reason)); });
}

karst_status karst_transport_queued_bytes(const karst_transport* transport, uint32_t peer,
                                          int32_t channel, size_t* bytes) {
    return answer(bytes, [&] {
        if (channel == KARST_UNRELIABLE) refuse("only a reliable channel has a queue");
        return transport_in(transport).queued_bytes({peer}, channel_of(channel));
    });
}

karst_status karst_transport_max_unreliable_bytes(const karst_transport* transport, size_t* bytes) {
    return answer(bytes, [&] { return transport_in(transport).max_unreliable_bytes(); });
}
