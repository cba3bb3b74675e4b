#pragma once

#include <optional>

#include "link.hpp"
#include "ngtcp2.hpp"

namespace karst::quic {

/// A client that may start a handshake.
struct PendingClient {
    ngtcp2_pkt_hd header = {};  ///< Of its first packet, and pointing into it.
    /// If it has proved its address by a Retry: the connection id that it used before that.
    std::optional<ngtcp2_cid> id_before_retry;
};

/// Decides, with no memory for each stranger, who may start a handshake with a server.
class Admission {
public:
    /// Past this many unfinished handshakes a client must first show that it hears the server, so
    /// that forged addresses cannot take all the places.
    static constexpr int max_unproven_handshakes = 32;
    /// Past this many a client gets no answer, and tries again by itself.
    static constexpr int max_handshakes = 256;

    struct Load {
        int peers = 0;  ///< Those in a handshake included.
        int handshakes = 0;
    };

    explicit Admission(int max_peers);

    /// Judges a datagram that belongs to no connection. Answers those who should hear why not.
    std::optional<PendingClient> consider(const Datagram& datagram, Load load, Link& link) const;

private:
    std::optional<ngtcp2_cid> verify_token(const ngtcp2_pkt_hd& header, const Route& route) const;
    void ask_for_proof(const ngtcp2_pkt_hd& header, const Route& route, Link& link) const;

    int max_peers_;
    std::array<std::uint8_t, 32> secret_ = {};
};

}  // namespace karst::quic
