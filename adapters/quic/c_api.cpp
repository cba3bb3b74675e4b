#include <karst/quic.h>
#include <karst/quic.hpp>

#include "c/handles.hpp"
#include "c/paths.hpp"

namespace karst::c_api {
namespace {

QuicDef quic_def_of(const karst_quic_def* given) {
    const karst_quic_def own = read(given, "the transport");
    QuicDef def{.lag = own.lag, .loss = own.loss};
    set_if_given(def.address, text_of(own.address));
    set_if_given(def.max_peers, own.max_peers);
    if (own.identity != nullptr) def.identity = path_of(own.identity);
    if (own.known_servers != nullptr) def.known_servers = path_of(own.known_servers);
    return def;
}

QuicTransport& quic_in(const karst_transport* handle) {
    auto* quic = dynamic_cast<QuicTransport*>(need(handle, "the transport").transport.get());
    if (quic == nullptr) refuse("the transport is not QUIC");
    return *quic;
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_quic_listen(const karst_quic_def* def, karst_transport** transport) {
    return answer(transport, [&] {
        return new karst_transport{granted(QuicTransport::listen(quic_def_of(def)))};
    });
}

karst_status karst_quic_connect(const karst_quic_def* def, karst_transport** transport) {
    return answer(transport, [&] {
        return new karst_transport{granted(QuicTransport::connect(quic_def_of(def)))};
    });
}

karst_status karst_quic_local_address(const karst_transport* transport, karst_text_fn take,
                                      void* user) {
    return guarded([&] { give_text(take, user, quic_in(transport).local_address()); });
}

karst_status karst_quic_remote_address(const karst_transport* transport, uint32_t peer,
                                       karst_text_fn take, void* user) {
    return guarded([&] { give_text(take, user, quic_in(transport).remote_address({peer})); });
}

karst_status karst_quic_identity(const karst_transport* transport, karst_text_fn take, void* user) {
    return guarded([&] { give_text(take, user, quic_in(transport).identity()); });
}

karst_status karst_quic_wait(karst_transport* transport, double seconds) {
    return guarded([&] { quic_in(transport).wait(seconds); });
}

karst_status karst_quic_hold(karst_transport* transport, uint32_t peer) {
    return guarded([&] { quic_in(transport).hold({peer}); });
}

karst_status karst_quic_stats(const karst_transport* transport, karst_quic_counters* stats) {
    return answer(stats, [&] {
        const auto [sent_bytes, received_bytes] = quic_in(transport).stats();
        return karst_quic_counters{0, sent_bytes, received_bytes};
    });
}
