#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include <karst/transport.hpp>

namespace karst {

/// The settings of a QuicTransport, for a server or a client.
struct QuicDef {
    /// HOST:PORT, with an IPv6 address in brackets. To listen, port 0 picks a free one.
    std::string address = "127.0.0.1:7770";
    /// The file of this side's private key, created on first use. Empty: a new key that is not
    /// stored.
    std::filesystem::path identity;
    double lag = 0;        ///< Simulated latency, in seconds each way, 0 to 5.
    double loss = 0;       ///< Simulated packet loss each way, from 0 to below 1.
    int max_peers = 1024;  ///< A server turns away clients past this many, and tells them why.
    /// A client's file of servers' keys. A key is pinned there on first contact, and another key at
    /// that address is refused from then on. Empty: any server is trusted.
    std::filesystem::path known_servers;
};

/// Traffic since the transport was created.
struct QuicStats {
    std::uint64_t sent_bytes = 0, received_bytes = 0;  ///< UDP payload, with QUIC's overhead.
};

/// Karst's ready-made transport: QUIC over one UDP socket, on the caller's thread.
///
/// A peer's identity is the SHA-256 of its Ed25519 public key (the DER SubjectPublicKeyInfo) in
/// hex. A peer is dropped after 30 s of silence, so call `poll` and `flush` more often than that,
/// and when 64 MiB wait for it on one channel. A reason for closing is cut to 900 bytes. Destroying
/// a transport tells its peers. Closing does not wait for messages that are still queued.
class QuicTransport : public Transport {
public:
    /// Opens a server's socket at QuicDef::address. Fails if the address cannot be bound.
    static Result<std::unique_ptr<QuicTransport>> listen(const QuicDef& def);
    /// Starts to connect to QuicDef::address, and returns at once; `poll` reports the outcome.
    static Result<std::unique_ptr<QuicTransport>> connect(const QuicDef& def);

    /// HOST:PORT of this side.
    virtual std::string local_address() const = 0;
    /// Sleeps until there is work for `poll`, or for `seconds` at most.
    virtual void wait(double seconds) = 0;
    /// Leaves a peer out of the next `flush`, so that what it is sent shares packets with what
    /// follows. A server may hold a peer for up to 0.1 s in a row.
    virtual void hold(PeerId peer) = 0;
    /// Sums over all peers.
    virtual QuicStats stats() const = 0;

    /// This side's identity, as its peers see it.
    virtual std::string identity() const = 0;
    /// On a server, the HOST:PORT from which a peer made its handshake. Empty if there is no such
    /// peer.
    virtual std::string remote_address(PeerId peer) const = 0;
};

}  // namespace karst
