#include <map>

#include "c/definitions.hpp"
#include "c/hosts.hpp"
#include "c/net_events.hpp"
#include "c/options.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_server {
    /// Remembered here, since a player's digger has gone by the time of their last events.
    struct Player {
        karst::AuthorId author;
        std::string owner;
    };

    std::shared_ptr<karst::Transport> transport;
    std::shared_ptr<karst::Server> server;
    std::map<karst::PeerId, Player> players;
    std::map<karst::AuthorId, karst::PeerId> peers;
};

namespace karst::c_api {
namespace {

Result<std::string> admit(const karst_server_def& def, std::string_view identity,
                          std::string_view credentials) {
    const std::string name(identity);
    if (def.admits != nullptr && def.admits(def.user, name.c_str(), bytes_for_c(credentials)) == 0)
        return Error{ErrorCode::not_allowed, "the server does not admit this player"};
    if (def.logs_in == nullptr) return name;
    std::optional<std::string> owner;
    const auto keep = [](void* context, const char* text) {
        *static_cast<std::optional<std::string>*>(context) = text_of(text);
    };
    const auto call = [&] {
        return def.logs_in(def.user, name.c_str(), bytes_for_c(credentials), keep, &owner);
    };
    if (auto done = ask_host(call, "the server refused this player"); !done) return done.error();
    if (!owner) return Error{ErrorCode::not_allowed, "the server gave this player no owner id"};
    return *owner;
}

ServerDef server_of(const karst_server_def& def) {
    ServerDef server;
    if (def.digger != nullptr) server.digger = digger_of(read(def.digger, "the digger"));
    set_if_given(server.max_players, def.max_players);
    set_if_given(server.volume_distance, def.volume_distance);
    set_if_given(server.detail_distance, def.detail_distance);
    set_if_given(server.bytes_per_second, def.bytes_per_second);
    set_if_given(server.catch_up_budget, def.catch_up_budget);
    set_if_given(server.origin_tolerance, def.origin_tolerance);
    set_if_given(server.rewind, def.rewind);
    set_if_given(server.messages_per_second, def.messages_per_second);
    set_if_given(server.join_burst, def.join_burst);
    set_if_given(server.fetches_per_second, def.fetches_per_second);
    set_if_given(server.kept_chunks, def.kept_chunks, "kept_chunks");
    set_if_given(server.max_interests, def.max_interests, "max_interests");
    server.admit = [def](std::string_view identity, std::string_view credentials) {
        return admit(def, identity, credentials);
    };
    return server;
}

Server& server_in(const karst_server* handle) { return *need(handle, "the server").server; }

Digger& digger_of_peer(const karst_server* server, std::uint32_t peer) {
    Digger* digger = server_in(server).digger({peer});
    if (digger == nullptr)
        refuse("there is no player " + std::to_string(peer), ErrorCode::not_found);
    return *digger;
}

/// Follows who is in the game, and gives the player that an event is about.
karst_server::Player follow_player(karst_server& handle, const ServerEvent& event) {
    if (event.kind == ServerEvent::Kind::joined) {
        const Digger* digger = handle.server->digger(event.peer);
        handle.players[event.peer] = {digger != nullptr ? digger->author() : AuthorId{},
                                      event.text};
        if (digger != nullptr) handle.peers[digger->author()] = event.peer;
    }
    const auto found = handle.players.find(event.peer);
    if (found == handle.players.end()) return {};
    karst_server::Player player = found->second;
    if (event.kind == ServerEvent::Kind::left) {
        handle.peers.erase(player.author);
        handle.players.erase(found);
    }
    return player;
}

void tell_of(const ServerEvent& event, const karst_server::Player& player, karst_net_event_fn visit,
             void* user) {
    const auto& [tool, aim, material, brush, interior, owner, point] = event.request;
    const karst_vec3 picked = to_c(point.value_or(WorldPos{}));
    const karst_tool_request request{sizeof request,   static_cast<int>(tool),   to_c(aim),
                                     material.c_str(), static_cast<int>(brush),  interior.c_str(),
                                     owner.c_str(),    point ? &picked : nullptr};
    tell({.kind = static_cast<int>(event.kind),
          .id = event.peer.value,
          .message = to_c(event.bytes),
          .text = event.text.c_str(),
          .author = player.author.value,
          .owner = player.owner.c_str(),
          .request = event.kind == ServerEvent::Kind::used ? &request : nullptr,
          .is_reliable = event.delivery == Delivery::reliable},
         event.outcome, visit, user);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_server_create(karst_world* world, karst_transport* transport,
                                 const karst_server_def* def, karst_server** server) {
    return answer(server, [&] {
        const std::shared_ptr<Transport>& link = need(transport, "the transport").transport;
        return new karst_server{
            link, std::make_shared<Server>(granted(
                      Server::create(world_of(world), *link, server_of(read(def, "the server")))))};
    });
}

void karst_server_destroy(karst_server* server) { delete server; }

karst_status karst_server_update(karst_server* server, double seconds, karst_net_event_fn visit,
                                 void* user) {
    return guarded([&] {
        server_in(server).update(seconds);
        for (const ServerEvent& event : server->server->events())
            tell_of(event, follow_player(*server, event), visit, user);
    });
}

karst_status karst_server_place(karst_server* server, uint32_t peer, karst_capsule body,
                                karst_vec3 eye) {
    return guarded(
        [&] { granted(digger_of_peer(server, peer).place(capsule_of(body), point_of(eye))); });
}

karst_status karst_server_send(karst_server* server, uint32_t peer, karst_bytes message,
                               karst_flag is_reliable) {
    return guarded([&] {
        granted(server_in(server).send({peer}, view_of(message), delivery_of(is_reliable)));
    });
}

karst_status karst_server_kick(karst_server* server, uint32_t peer, const char* reason) {
    return guarded([&] { granted(server_in(server).kick({peer}, text_of(reason))); });
}

karst_status karst_server_author_of(karst_server* server, uint32_t peer, uint32_t* author) {
    return answer(author, [&] { return digger_of_peer(server, peer).author().value; });
}

karst_status karst_server_peer_of(const karst_server* server, uint32_t author, uint32_t* peer) {
    return answer(peer, [&]() -> std::uint32_t {
        const auto found = need(server, "the server").peers.find({author});
        const bool is_playing =
            found != server->peers.end() && server->server->digger(found->second) != nullptr;
        return is_playing ? found->second.value : 0;
    });
}

karst_status karst_server_digger(karst_server* server, uint32_t peer, karst_digger** digger) {
    return answer(digger, [&] {
        const AuthorId author = digger_of_peer(server, peer).author();
        return new karst_digger{.server = server->server, .peer = {peer}, .author = author};
    });
}

karst_status karst_server_set_interests(karst_server* server, uint32_t peer,
                                        const karst_sphere* interests, size_t count) {
    return guarded([&] {
        granted(server_in(server).set_interests(
            {peer}, converted(array_of(interests, count, "the interests"), sphere_of)));
    });
}

karst_status karst_server_time(const karst_server* server, double* seconds) {
    return answer(seconds, [&] { return server_in(server).time(); });
}

karst_status karst_server_ray(const karst_server* server, karst_ray ray, double time,
                              const karst_filter* filter, karst_hit* hit) {
    return answer(hit, [&] {
        return to_c(granted(server_in(server).ray(ray_of(ray), time, filter_of(filter))));
    });
}

karst_status karst_server_stats(const karst_server* server, karst_server_counters* stats) {
    return answer(stats, [&] {
        const auto [clients, edits_sent, chunks_sent, bytes_sent, requests, refusals, repairs,
                    fetches, backlog_age] = server_in(server).stats();
        return karst_server_counters{0,        clients,  edits_sent, chunks_sent, bytes_sent,
                                     requests, refusals, repairs,    fetches,     backlog_age};
    });
}
