#include <karst/client.hpp>
#include <limits>

#include "c/definitions.hpp"
#include "c/hosts.hpp"
#include "c/net_events.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct karst_client {
    karst_world world;
    std::shared_ptr<karst::Transport> transport;
    std::shared_ptr<karst::Storage> cache;
    mutable std::optional<karst::Client> client;
};

namespace karst::c_api {
namespace {

Client& client_in(const karst_client* handle) { return *need(handle, "the client").client; }

bool has_level(const karst_world_def& def) {
    return def.pack.size != 0 || def.layout != nullptr || def.material_count != 0 ||
           def.volume_count != 0 || def.interior_count != 0 || def.protected_region_count != 0 ||
           def.water_count != 0;
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_client_create(karst_transport* transport, const karst_world_def* def,
                                 karst_bytes credentials, karst_client** client) {
    return karst_client_create_with(transport, def, credentials, nullptr, client);
}

karst_status karst_client_create_with(karst_transport* transport, const karst_world_def* def,
                                      karst_bytes credentials, const karst_client_options* options,
                                      karst_client** client) {
    return answer(client, [&] {
        const karst_world_def world = read(def, "the world's definition");
        const karst_client_options own = read_or_default(options, "the options");
        if (has_level(world)) refuse("a client gets its layout from the server");
        auto made = std::make_unique<karst_client>(
            karst_client{{hosted_by(world)}, need(transport, "the transport").transport});
        if (own.cache != nullptr) made->cache = own.cache->storage;
        ClientDef wanted{.world = made->world.hosted.options,
                         .credentials = string_of(credentials),
                         .cache = made->cache.get(),
                         .keeps_ground = own.drops_ground == 0};
        set_if_given(wanted.cache_bytes, own.cache_bytes);
        made->client = granted(Client::create(*made->transport, wanted));
        return made.release();
    });
}

void karst_client_destroy(karst_client* client) { delete client; }

karst_status karst_client_update(karst_client* client, double seconds, karst_net_event_fn visit,
                                 void* user) {
    return guarded([&] {
        Client& own = client_in(client);
        const Result<> updated = own.update(seconds);
        client->world.view.live = own.world();
        const std::uint32_t author = own.author().value;
        for (const Bytes& message : own.messages())
            tell({.kind = KARST_MESSAGE, .message = to_c(message), .author = author}, {}, visit,
                 user);
        for (const Reply& reply : own.replies())
            tell({.kind = KARST_REPLY, .id = reply.request.value, .author = author}, reply.result,
                 visit, user);
        granted(updated);
    });
}

karst_world* karst_client_world(karst_client* client) {
    return client != nullptr && client->world.view.live != nullptr ? &client->world : nullptr;
}

karst_status karst_client_place(karst_client* client, karst_capsule body, karst_vec3 eye) {
    return guarded([&] { granted(client_in(client).place(capsule_of(body), point_of(eye))); });
}

karst_status karst_client_use(karst_client* client, const karst_tool_request* request,
                              uint32_t* id) {
    return guarded([&] { put(id, granted(client_in(client).use(request_of(request))).value); });
}

karst_status karst_client_catch_up(karst_client* client, uint32_t* id) {
    return karst_client_catch_up_within(client, std::numeric_limits<double>::infinity(), id);
}

karst_status karst_client_catch_up_within(karst_client* client, double distance, uint32_t* id) {
    return guarded([&] { put(id, granted(client_in(client).catch_up(distance)).value); });
}

karst_status karst_client_send(karst_client* client, karst_bytes message, karst_flag is_reliable) {
    return guarded(
        [&] { granted(client_in(client).send(view_of(message), delivery_of(is_reliable))); });
}

karst_status karst_client_reconnect(karst_client* client, karst_transport* transport) {
    return guarded([&] {
        client_in(client).reconnect(*need(transport, "the transport").transport);
        client->transport = transport->transport;
    });
}

karst_status karst_client_set_prediction(karst_client* client, karst_flag is_on) {
    return guarded([&] { client_in(client).set_prediction(is_on != 0); });
}

karst_status karst_client_author(const karst_client* client, uint32_t* author) {
    return answer(author, [&] { return client_in(client).author().value; });
}

karst_status karst_client_supply(const karst_client* client, double* supply) {
    return answer(supply, [&] { return client_in(client).supply(); });
}

karst_status karst_client_rule(const karst_client* client, const char* path, karst_text_fn take,
                               void* user) {
    return guarded([&] { give_field(client_in(client).rules(), path, take, user); });
}

karst_status karst_client_time(const karst_client* client, double* seconds) {
    return answer(seconds, [&] { return client_in(client).time(); });
}

karst_status karst_client_stats(const karst_client* client, karst_client_counters* stats) {
    return answer(stats, [&] {
        const auto [edits_replayed, chunks_received, repairs, smoke_repairs, bytes_received,
                    map_parts_left, predictions, round_trip, is_fetching] =
            client_in(client).stats();
        return karst_client_counters{0,          edits_replayed, chunks_received, bytes_received,
                                     repairs,    smoke_repairs,  map_parts_left,  predictions,
                                     round_trip, is_fetching};
    });
}
