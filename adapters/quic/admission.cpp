#include "admission.hpp"

namespace karst::quic {
namespace {

constexpr Time token_lifetime = 60 * second;

void refuse(const ngtcp2_pkt_hd& header, const Route& route, std::uint64_t code,
            std::string_view reason, Link& link) {
    Packet packet;
    const ngtcp2_ssize size = ngtcp2_crypto_write_connection_close(
        packet.data(), packet.size(), header.version, &header.scid, &header.dcid, code,
        octets_of(reason), reason.size());
    if (size > 0) link.send(route, Octets(packet).first(size));
}

}  // namespace

Admission::Admission(int max_peers) : max_peers_(max_peers) {
    fill_random(secret_.data(), secret_.size());
}

std::optional<PendingClient> Admission::consider(const Datagram& datagram, Load load,
                                                 Link& link) const {
    PendingClient applicant;
    const ngtcp2_pkt_hd& header = applicant.header;
    if (ngtcp2_accept(&applicant.header, datagram.bytes.data(), datagram.bytes.size()) != 0 ||
        header.version != NGTCP2_PROTO_VER_V1) {
        return {};
    }
    if (load.peers >= max_peers_) {
        refuse(header, datagram.route, NGTCP2_CONNECTION_REFUSED,
               "the server is full; its limit of players is " + std::to_string(max_peers_), link);
        return {};
    }
    if (load.handshakes >= max_handshakes) return {};

    if (!token_of(header).empty()) {
        applicant.id_before_retry = verify_token(header, datagram.route);
        if (applicant.id_before_retry) return applicant;
        refuse(header, datagram.route, NGTCP2_INVALID_TOKEN, "the handshake is stale; try again",
               link);
        return {};
    }
    if (load.handshakes < max_unproven_handshakes) return applicant;
    ask_for_proof(header, datagram.route, link);
    return {};
}

std::optional<ngtcp2_cid> Admission::verify_token(const ngtcp2_pkt_hd& header,
                                                  const Route& route) const {
    const Octets token = token_of(header);
    const ngtcp2_addr remote = view_of(route.remote);
    ngtcp2_cid original = {};
    const int status = ngtcp2_crypto_verify_retry_token(
        &original, token.data(), token.size(), secret_.data(), secret_.size(), header.version,
        remote.addr, remote.addrlen, &header.dcid, token_lifetime, now());
    if (status != 0) return {};
    return original;
}

void Admission::ask_for_proof(const ngtcp2_pkt_hd& header, const Route& route, Link& link) const {
    const ngtcp2_addr remote = view_of(route.remote);
    const ngtcp2_cid next_id = random_id();
    std::array<std::uint8_t, NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN> token;
    const ngtcp2_ssize token_size = ngtcp2_crypto_generate_retry_token(
        token.data(), secret_.data(), secret_.size(), header.version, remote.addr, remote.addrlen,
        &next_id, &header.dcid, now());
    if (token_size < 0) return;
    Packet packet;
    const ngtcp2_ssize size =
        ngtcp2_crypto_write_retry(packet.data(), packet.size(), header.version, &header.scid,
                                  &next_id, &header.dcid, token.data(), token_size);
    if (size > 0) link.send(route, Octets(packet).first(size));
}

}  // namespace karst::quic
