#include <karst/server.hpp>

#include "definitions.hpp"
#include "digger_calls.hpp"
#include "script_transport.hpp"
#include "words.hpp"

namespace karst::web {
namespace {

struct ServerHandle : Handled {
    explicit ServerHandle(const Input& script) : transport(script) {}

    ScriptTransport transport;
    std::weak_ptr<World> world;
    std::optional<Server> server;  ///< After the transport, which it uses.
};

std::shared_ptr<Server> server_of(const Input& in) {
    const std::shared_ptr handle = handled<ServerHandle>(in["server"]);
    return {handle, &*handle->server};
}

// An answer that names no owner turns the player away, also after an exception.
Admit admit_by(const val& script) {
    return
        [script](std::string_view identity, std::string_view credentials) -> Result<std::string> {
            const val answer = script(Output(identity).value, Output(credentials).value);
            const auto text_under = [&](const char* key) -> std::optional<std::string> {
                if (answer.isUndefined() || answer.isNull() || !answer[key].isString()) return {};
                return answer[key].as<std::string>();
            };
            const std::optional owner = text_under("owner");
            const std::optional refusal = text_under("refusal");
            if (owner && !refusal) return *owner;
            return Error{ErrorCode::not_allowed, refusal.value_or("the server did not admit you")};
        };
}

Output create_server(const Input& in) {
    const Input options = in["options"];
    ServerDef def;
    read_fields(options["rules"], def.digger);
    if (options["admit"]) def.admit = admit_by(options["admit"].value());
    options["maxPlayers"].read(def.max_players);
    options["volumeDistance"].read(def.volume_distance);
    options["detailDistance"].read(def.detail_distance);
    options["bytesPerSecond"].read(def.bytes_per_second);
    options["messagesPerSecond"].read(def.messages_per_second);
    const auto handle = std::make_shared<ServerHandle>(in["transport"]);
    handle->world = world_of(in);
    handle->server = granted(Server::create(*world_of(in), handle->transport, def));
    return add_handle(handle);
}

/// Gives the peers that have left.
Output update_server(const Input& in) {
    const std::shared_ptr handle = handled<ServerHandle>(in["server"]);
    const std::shared_ptr world = handle->world.lock();  // A callback may dispose of it.
    handle->server->update(seconds_of(in));
    handle->transport.check();
    std::vector<PeerId> left;
    for (const ServerEvent& event : handle->server->events()) {
        if (event.kind == ServerEvent::Kind::left) left.push_back(event.peer);
    }
    return left;
}

Output details_of(const ServerEvent& event) {
    switch (event.kind) {
        case ServerEvent::Kind::joined: return object_of({{"owner", event.text}});
        case ServerEvent::Kind::message:
            return object_of(
                {{"bytes", event.bytes}, {"delivery", word_for(event.delivery, delivery_words)}});
        case ServerEvent::Kind::used:
            return object_of({{"tool", word_for(event.request.tool, tool_words)},
                              {"outcome", outcome_of(event.outcome)}});
        default: return object_of({{"reason", event.text}});
    }
}

Output server_events(const Input& in) {
    static constexpr std::string_view kinds[] = {"joined", "message", "used", "left",
                                                 "turned_away"};
    return array_of(server_of(in)->events(), [](const ServerEvent& event) {
        Output out = details_of(event);
        out.value.set("kind", word_for(event.kind, kinds).value);
        out.value.set("peer", event.peer.value);
        return out;
    });
}

Output server_digger(const Input& in) {
    const std::shared_ptr server = server_of(in);
    const auto peer = in["peer"].id<PeerId>();
    if (server->digger(peer) == nullptr) return val::null();
    return add_handle(std::make_shared<DiggerHandle>([=] { return server->digger(peer); }));
}

Output send_to_client(const Input& in) {
    const auto delivery = in["delivery"].choice<Delivery>(delivery_words);
    return granted(server_of(in)->send(in["peer"].id<PeerId>(), in["message"].bytes(), delivery));
}

Output kick(const Input& in) {
    return granted(server_of(in)->kick(in["peer"].id<PeerId>(), in["reason"].text()));
}

}  // namespace

Calls server_calls() {
    return {
        {"create_server", create_server}, {"server_update", update_server},
        {"server_events", server_events}, {"server_digger", server_digger},
        {"server_send", send_to_client},  {"server_kick", kick},
    };
}

}  // namespace karst::web
