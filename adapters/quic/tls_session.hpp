#pragma once

#include <ngtcp2/ngtcp2_crypto.h>

#include "identity.hpp"

namespace karst::quic {

using TlsSession = Owned<gnutls_session_t, &gnutls_deinit>;

/// TLS 1.3 in which both sides prove that they hold their key. The arguments must outlive it.
Result<TlsSession> start_tls(bool is_server, const Credentials& credentials,
                             ngtcp2_crypto_conn_ref& connection);

/// Once the handshake is complete: who is at the other end, if they speak Karst's protocol.
std::optional<std::string> peer_identity(const TlsSession& session);

}  // namespace karst::quic
