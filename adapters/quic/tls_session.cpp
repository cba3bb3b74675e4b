#include "tls_session.hpp"

#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include <array>

namespace karst::quic {
namespace {

// QUIC forbids the records that make TLS 1.3 look like 1.2 to old middleboxes.
constexpr const char* algorithms =
    "%DISABLE_TLS13_COMPAT_MODE:NORMAL:-VERS-ALL:+VERS-TLS1.3:"
    "-CIPHER-ALL:+AES-128-GCM:+CHACHA20-POLY1305:"
    "-GROUP-ALL:+GROUP-X25519:-SIGN-ALL:+SIGN-EDDSA-ED25519";

}  // namespace

Result<TlsSession> start_tls(bool is_server, const Credentials& credentials,
                             ngtcp2_crypto_conn_ref& connection) {
    const unsigned role = is_server ? GNUTLS_SERVER : GNUTLS_CLIENT | GNUTLS_FORCE_CLIENT_CERT;
    gnutls_session_t handle = nullptr;
    int status = gnutls_init(&handle, role | GNUTLS_NO_TICKETS);
    if (status < 0) return Error{ErrorCode::io, gnutls_strerror(status)};
    TlsSession session(handle);

    std::array<unsigned char, 5> name = {'k', 'a', 'r', 's', 't'};
    const gnutls_datum_t protocol{name.data(), name.size()};
    status = is_server ? ngtcp2_crypto_gnutls_configure_server_session(handle)
                       : ngtcp2_crypto_gnutls_configure_client_session(handle);
    if (status >= 0) status = gnutls_priority_set_direct(handle, algorithms, nullptr);
    if (status >= 0)
        status = gnutls_credentials_set(handle, GNUTLS_CRD_CERTIFICATE, credentials.get());
    if (status >= 0)
        status = gnutls_alpn_set_protocols(handle, &protocol, 1, GNUTLS_ALPN_MANDATORY);
    if (status < 0) return Error{ErrorCode::io, gnutls_strerror(status)};

    // Without this a client is never asked for its key.
    if (is_server) gnutls_certificate_server_set_request(handle, GNUTLS_CERT_REQUIRE);
    // ngtcp2 keeps the handshake's time; GnuTLS would give up on it sooner.
    gnutls_handshake_set_timeout(handle, 0);
    gnutls_session_set_ptr(handle, &connection);
    return session;
}

std::optional<std::string> peer_identity(const TlsSession& session) {
    gnutls_datum_t protocol = {};
    if (gnutls_alpn_get_selected_protocol(session.get(), &protocol) < 0) return {};
    unsigned count = 0;
    const gnutls_datum_t* chain = gnutls_certificate_get_peers(session.get(), &count);
    if (chain == nullptr || count == 0) return {};
    return identity_of(chain[0]);
}

}  // namespace karst::quic
