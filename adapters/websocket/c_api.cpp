#include <karst/websocket.h>
#include <karst/websocket.hpp>

#include "c/handles.hpp"
#include "c/paths.hpp"

namespace karst::c_api {
namespace {

WebSocketDef websocket_def_of(const karst_websocket_def* given) {
    const karst_websocket_def own = read(given, "the transport");
    WebSocketDef def{.proxy = text_of(own.proxy),
                     .origins = texts_of(own.origins, own.origin_count, "the origins")};
    set_if_given(def.address, text_of(own.address));
    set_if_given(def.max_peers, own.max_peers);
    if (own.certificate != nullptr) def.certificate = path_of(own.certificate);
    if (own.key != nullptr) def.key = path_of(own.key);
    for (const auto& [path, content] : array_of(own.files, own.file_count, "the files"))
        def.files[text_of(path)] = string_of(content);
    return def;
}

WebSocketTransport& websocket_in(const karst_transport* handle) {
    auto* own = dynamic_cast<WebSocketTransport*>(need(handle, "the transport").transport.get());
    if (own == nullptr) refuse("the transport is not one of WebSockets");
    return *own;
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_websocket_listen(const karst_websocket_def* def, karst_transport** transport) {
    return answer(transport, [&] {
        return new karst_transport{granted(WebSocketTransport::listen(websocket_def_of(def)))};
    });
}

karst_status karst_websocket_local_address(const karst_transport* transport, karst_text_fn take,
                                           void* user) {
    return guarded([&] { give_text(take, user, websocket_in(transport).local_address()); });
}

karst_status karst_websocket_remote_address(const karst_transport* transport, uint32_t peer,
                                            karst_text_fn take, void* user) {
    return guarded([&] { give_text(take, user, websocket_in(transport).remote_address({peer})); });
}

karst_status karst_websocket_wait(karst_transport* transport, double seconds) {
    return guarded([&] { websocket_in(transport).wait(seconds); });
}

karst_status karst_websocket_stats(const karst_transport* transport,
                                   karst_websocket_counters* stats) {
    return answer(stats, [&] {
        const auto [sent_bytes, received_bytes] = websocket_in(transport).stats();
        return karst_websocket_counters{0, sent_bytes, received_bytes};
    });
}
