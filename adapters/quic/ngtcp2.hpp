#pragma once

#include <gnutls/crypto.h>
#include <ngtcp2/ngtcp2.h>
#include <ngtcp2/ngtcp2_crypto.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "platform.hpp"

// ngtcp2 in this adapter's types, and the same for its versions 0.12 and 1.
namespace karst::quic {

#if NGTCP2_VERSION_NUM >= 0x010000
using CloseError = ngtcp2_ccerr;
inline constexpr auto bbr = NGTCP2_CC_ALGO_BBR;
inline constexpr auto set_application_error = &ngtcp2_ccerr_set_application_error;
inline constexpr auto set_library_error = &ngtcp2_ccerr_set_liberr;

inline CloseError peer_close_error(ngtcp2_conn* conn) { return *ngtcp2_conn_get_ccerr(conn); }
inline Octets token_of(const ngtcp2_pkt_hd& header) { return {header.token, header.tokenlen}; }
inline void set_retry_token(ngtcp2_settings& settings, const ngtcp2_pkt_hd& header) {
    settings.token = header.token;
    settings.tokenlen = header.tokenlen;
    settings.token_type = NGTCP2_TOKEN_TYPE_RETRY;
}
inline void set_original_id(ngtcp2_transport_params& params, const ngtcp2_cid& id) {
    params.original_dcid = id;
    params.original_dcid_present = 1;
}
#else
using CloseError = ngtcp2_connection_close_error;
inline constexpr auto bbr = NGTCP2_CC_ALGO_BBR2;
inline constexpr auto set_application_error = &ngtcp2_connection_close_error_set_application_error;
inline constexpr auto set_library_error = &ngtcp2_connection_close_error_set_transport_error_liberr;

inline CloseError peer_close_error(ngtcp2_conn* conn) {
    CloseError error;
    ngtcp2_conn_get_connection_close_error(conn, &error);
    return error;
}
inline Octets token_of(const ngtcp2_pkt_hd& header) {
    return {header.token.base, header.token.len};
}
inline void set_retry_token(ngtcp2_settings& settings, const ngtcp2_pkt_hd& header) {
    settings.token = header.token;
}
inline void set_original_id(ngtcp2_transport_params& params, const ngtcp2_cid& id) {
    params.original_dcid = id;
}
#endif

/// The size that every path must carry, so none has to be probed.
using Packet = std::array<std::uint8_t, 1200>;

/// Of the connection ids that this side gives out. A short header does not state it.
inline constexpr std::size_t id_bytes = 8;

inline void fill_random(std::uint8_t* bytes, std::size_t size) {
    // It fails only if the system has no source of randomness, and then no key is secret.
    if (gnutls_rnd(GNUTLS_RND_RANDOM, bytes, size) != 0) std::abort();
}

inline ngtcp2_cid random_id() {
    ngtcp2_cid id{.datalen = id_bytes};
    fill_random(id.data, id.datalen);
    return id;
}

inline const std::uint8_t* octets_of(std::string_view text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
}

inline std::string text_of(const std::uint8_t* bytes, std::size_t size) {
    return {bytes, bytes + size};
}

/// Points into `address`.
inline ngtcp2_addr view_of(const Address& address) {
    return {reinterpret_cast<ngtcp2_sockaddr*>(const_cast<std::uint8_t*>(address.bytes.data())),
            address.size};
}

/// Points into `route`.
inline ngtcp2_path view_of(const Route& route) {
    return {view_of(route.local), view_of(route.remote)};
}

inline Route route_of(const ngtcp2_path& path) {
    Route route{.local = {.size = path.local.addrlen}, .remote = {.size = path.remote.addrlen}};
    std::memcpy(route.local.bytes.data(), path.local.addr, route.local.size);
    std::memcpy(route.remote.bytes.data(), path.remote.addr, route.remote.size);
    return route;
}

}  // namespace karst::quic
