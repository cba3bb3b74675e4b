#include <karst/client.hpp>

#include "definitions.hpp"
#include "digger_calls.hpp"
#include "script_transport.hpp"
#include "storage.hpp"
#include "words.hpp"
#include "world_options.hpp"

namespace karst::web {
namespace {

struct ClientHandle : Handled {
    std::unique_ptr<Storage> cache;
    std::shared_ptr<ScriptTransport> transport;
    std::optional<Client> client;  ///< Last, since it uses the others.
};

std::shared_ptr<Client> client_of(const Input& in) {
    const std::shared_ptr handle = handled<ClientHandle>(in["client"]);
    return {handle, &*handle->client};
}

std::string read_credentials(const Input& in) {
    if (!in || in.value().isString()) return in ? in.text() : "";
    const Bytes bytes = in.bytes();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Output create_client(const Input& in) {
    const auto handle = std::make_shared<ClientHandle>();
    handle->cache = read_storage(in["cache"]);
    handle->transport = std::make_shared<ScriptTransport>(in["transport"]);
    ClientDef def{.world = read_world_options(in["options"]),
                  .credentials = read_credentials(in["credentials"]),
                  .cache = handle->cache.get(),
                  .cache_bytes = 64 << 20};
    in["cacheBytes"].read(def.cache_bytes);
    handle->client = granted(Client::create(*handle->transport, def));
    return add_handle(handle);
}

Output update_client(const Input& in) {
    const std::shared_ptr handle = handled<ClientHandle>(in["client"]);
    const std::shared_ptr transport = handle->transport;
    const Result<> updated = handle->client->update(seconds_of(in));
    transport->check();
    return granted(updated);
}

Output reconnect(const Input& in) {
    const std::shared_ptr handle = handled<ClientHandle>(in["client"]);
    auto transport = std::make_shared<ScriptTransport>(in["transport"]);
    handle->client->reconnect(*transport);
    handle->transport = std::move(transport);
    return {};
}

Output client_world(const Input& in) {
    const std::shared_ptr client = client_of(in);
    if (client->world() == nullptr) return val::null();
    return add_handle(
        std::make_shared<WorldHandle>(std::shared_ptr<World>(client, client->world())));
}

Output place_client(const Input& in) {
    return granted(client_of(in)->place(in["body"].capsule(), in["eye"].point()));
}

Output set_prediction(const Input& in) {
    client_of(in)->set_prediction(in["isOn"].flag());
    return {};
}

Output use_client(const Input& in) {
    const Result<RequestId> request = client_of(in)->use(read_request(in["request"]));
    return request ? success(object_of({{"request", *request}})) : failure(request.error());
}

Output catch_up(const Input& in) {
    return granted(client_of(in)->catch_up(in["distance"].number()));
}

Output replies(const Input& in) {
    return array_of(client_of(in)->replies(), [](const Reply& reply) {
        Output outcome = outcome_of(reply.result);
        outcome.value.set("request", reply.request.value);
        return outcome;
    });
}

Output send_to_server(const Input& in) {
    const auto delivery = in["delivery"].choice<Delivery>(delivery_words);
    return granted(client_of(in)->send(in["message"].bytes(), delivery));
}

Output messages(const Input& in) { return array_of(client_of(in)->messages(), std::identity()); }

Output client_stats(const Input& in) {
    const ClientStats stats = client_of(in)->stats();
    return object_of({{"editsReplayed", stats.edits_replayed},
                      {"chunksReceived", stats.chunks_received},
                      {"repairs", stats.repairs},
                      {"smokeRepairs", stats.smoke_repairs},
                      {"bytesReceived", stats.bytes_received},
                      {"mapPartsLeft", stats.map_parts_left},
                      {"predictions", stats.predictions},
                      {"roundTrip", stats.round_trip},
                      {"isFetching", stats.is_fetching}});
}

}  // namespace

Calls client_calls() {
    return {
        {"create_client", create_client},
        {"client_update", update_client},
        {"client_reconnect", reconnect},
        {"client_world", client_world},
        {"client_author", [](const Input& in) -> Output { return client_of(in)->author(); }},
        {"client_rules", [](const Input& in) { return fields_of(client_of(in)->rules()); }},
        {"client_supply", [](const Input& in) -> Output { return client_of(in)->supply(); }},
        {"client_time", [](const Input& in) -> Output { return client_of(in)->time(); }},
        {"client_place", place_client},
        {"client_set_prediction", set_prediction},
        {"client_use", use_client},
        {"client_catch_up", catch_up},
        {"client_replies", replies},
        {"client_send", send_to_server},
        {"client_messages", messages},
        {"client_stats", client_stats},
    };
}

}  // namespace karst::web
