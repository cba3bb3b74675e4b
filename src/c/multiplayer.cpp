#include <karst/client.hpp>
#include <karst/server.hpp>
#include <set>
#include <utility>

#include "c/handles.hpp"

namespace karst::c_api {
namespace {

Delivery delivery_of(std::int32_t is_reliable) {
    return is_reliable != 0 ? Delivery::reliable : Delivery::unreliable;
}

void tell(karst_net_event event, const Result<EditResult>& outcome, karst_net_event_fn visit,
          void* user) {
    const karst_edit_result result = to_c(outcome ? *outcome : EditResult{});
    event.size = sizeof event;
    event.result = &result;
    event.status = outcome ? KARST_OK : status_of(outcome.error().code);
    if (!outcome) event.text = outcome.error().message.c_str();
    if (event.text == nullptr) event.text = "";
    if (visit != nullptr) visit(user, &event);
}

ServerDef server_of(const karst_server_def& def) {
    ServerDef server;
    if (def.digger != nullptr) server.digger = digger_of(read(def.digger, "the digger"));
    set_if_given(server.max_players, def.max_players);
    set_if_given(server.volume_distance, def.volume_distance);
    set_if_given(server.detail_distance, def.detail_distance);
    set_if_given(server.bytes_per_second, def.bytes_per_second);
    if (def.admits == nullptr) return server;
    server.admit = [def](std::string_view identity,
                         std::string_view credentials) -> Result<std::string> {
        std::string owner(identity);
        if (def.admits(def.user, owner.c_str(), {credentials.data(), credentials.size()}) != 0)
            return owner;
        return Error{ErrorCode::not_allowed, "the server does not admit this player"};
    };
    return server;
}

}  // namespace

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

// NOLINTBEGIN(readability-identifier-naming)
struct karst_transport final : Transport {
    explicit karst_transport(const karst_transport_def& def) : calls(def) {}

    std::vector<Event> poll() override { return std::exchange(events, {}); }
    void send(PeerId peer, Channel channel, ByteView message) override {
        if (peers.contains(peer))
            calls.send(calls.user, peer.value, static_cast<int>(channel), to_c(message));
    }
    std::size_t max_unreliable_bytes() const override { return calls.max_unreliable_bytes; }
    void flush() override {}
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

struct karst_server {
    Server server;
};

struct karst_client {
    karst_world world;
    std::optional<Client> client;
};
// NOLINTEND(readability-identifier-naming)

karst_status karst_transport_create(const karst_transport_def* def, karst_transport** transport) {
    return guarded([&] {
        karst_transport*& out = need(transport, "the place for the transport");
        karst_transport_def own = read(def, "the transport");
        if (own.send == nullptr || own.close == nullptr)
            refuse("the transport lacks send or close");
        if (own.max_unreliable_bytes == 0) own.max_unreliable_bytes = 1000;
        if (own.max_unreliable_bytes < 64) refuse("max_unreliable_bytes must be 64 or more");
        out = new karst_transport(own);
    });
}

void karst_transport_destroy(karst_transport* transport) { delete transport; }

karst_status karst_transport_connected(karst_transport* transport, uint32_t peer,
                                       const char* identity) {
    return guarded([&] {
        if (peer == 0 || !need(transport, "the transport").peers.insert({peer}).second)
            refuse("a new peer needs a number above 0 that no other has");
        transport->events.push_back(
            {.kind = Transport::Event::Kind::connected, .peer = {peer}, .text = text_of(identity)});
    });
}

karst_status karst_transport_received(karst_transport* transport, uint32_t peer, int32_t channel,
                                      karst_bytes message) {
    return guarded([&] {
        if (channel < KARST_LIVE || channel > KARST_UNRELIABLE)
            refuse("there is no channel " + std::to_string(channel));
        const ByteView bytes = view_of(message);
        if (need(transport, "the transport").peers.contains({peer}))
            transport->events.push_back({Transport::Event::Kind::message,
                                         {peer},
                                         static_cast<Channel>(channel),
                                         {bytes.begin(), bytes.end()}});
    });
}

karst_status karst_transport_disconnected(karst_transport* transport, uint32_t peer,
                                          const char* reason) {
    return guarded([&] {
        need(transport, "the transport").peers.erase({peer});
        transport->events.push_back({.kind = Transport::Event::Kind::disconnected,
                                     .peer = {peer},
                                     .text = text_of(reason)});
    });
}

karst_status karst_server_create(karst_world* world, karst_transport* transport,
                                 const karst_server_def* def, karst_server** server) {
    return guarded([&] {
        karst_server*& out = need(server, "the place for the server");
        out = new karst_server{
            granted(Server::create(world_of(world), need(transport, "the transport"),
                                   server_of(read(def, "the server"))))};
    });
}

void karst_server_destroy(karst_server* server) { delete server; }

karst_status karst_server_update(karst_server* server, double seconds, karst_net_event_fn visit,
                                 void* user) {
    return guarded([&] {
        need(server, "the server").server.update(seconds);
        for (const ServerEvent& event : server->server.events()) {
            tell({.kind = static_cast<int>(event.kind),
                  .id = event.peer.value,
                  .message = to_c(event.bytes),
                  .text = event.text.c_str()},
                 event.outcome, visit, user);
        }
    });
}

karst_status karst_server_place(karst_server* server, uint32_t peer, karst_capsule body,
                                karst_vec3 eye) {
    return guarded([&] {
        Digger* digger = need(server, "the server").server.digger({peer});
        if (digger == nullptr)
            throw Refusal{{ErrorCode::not_found, "there is no player " + std::to_string(peer)}};
        granted(digger->place(capsule_of(body), point_of(eye)));
    });
}

karst_status karst_server_send(karst_server* server, uint32_t peer, karst_bytes message,
                               int32_t is_reliable) {
    return guarded([&] {
        granted(need(server, "the server")
                    .server.send({peer}, view_of(message), delivery_of(is_reliable)));
    });
}

karst_status karst_server_kick(karst_server* server, uint32_t peer, const char* reason) {
    return guarded(
        [&] { granted(need(server, "the server").server.kick({peer}, text_of(reason))); });
}

karst_status karst_client_create(karst_transport* transport, const karst_world_def* def,
                                 karst_bytes credentials, karst_client** client) {
    return guarded([&] {
        karst_client*& out = need(client, "the place for the client");
        const karst_world_def own = read(def, "the world's definition");
        if (own.pack.size != 0 || own.material_count != 0 || own.volume_count != 0)
            refuse("a client gets its layout from the server");
        auto made = std::make_unique<karst_client>(karst_client{{Hosted(own)}});
        const std::string secret(reinterpret_cast<const char*>(view_of(credentials).data()),
                                 credentials.size);
        made->client = granted(
            Client::create(need(transport, "the transport"), {made->world.hosted.options, secret}));
        out = made.release();
    });
}

void karst_client_destroy(karst_client* client) { delete client; }

karst_status karst_client_update(karst_client* client, double seconds, karst_net_event_fn visit,
                                 void* user) {
    return guarded([&] {
        Client& own = *need(client, "the client").client;
        const Result<> updated = own.update(seconds);
        client->world.world = own.world();
        for (const Bytes& message : own.messages())
            tell({.kind = KARST_MESSAGE, .message = to_c(message)}, {}, visit, user);
        for (const Reply& reply : own.replies())
            tell({.kind = KARST_REPLY, .id = reply.request.value}, reply.result, visit, user);
        granted(updated);
    });
}

karst_world* karst_client_world(karst_client* client) {
    return client != nullptr && client->world.world != nullptr ? &client->world : nullptr;
}

karst_status karst_client_place(karst_client* client, karst_capsule body, karst_vec3 eye) {
    return guarded([&] {
        granted(need(client, "the client").client->place(capsule_of(body), point_of(eye)));
    });
}

karst_status karst_client_use(karst_client* client, const karst_tool_request* request,
                              uint32_t* id) {
    return guarded([&] {
        const RequestId asked =
            granted(need(client, "the client").client->use(request_of(request)));
        if (id != nullptr) *id = asked.value;
    });
}

karst_status karst_client_catch_up(karst_client* client, uint32_t* id) {
    return guarded([&] {
        const RequestId asked = granted(need(client, "the client").client->catch_up());
        if (id != nullptr) *id = asked.value;
    });
}

karst_status karst_client_send(karst_client* client, karst_bytes message, int32_t is_reliable) {
    return guarded([&] {
        granted(
            need(client, "the client").client->send(view_of(message), delivery_of(is_reliable)));
    });
}
