#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <karst/transport.hpp>

namespace karst {

/// The settings of a WebSocketTransport.
struct WebSocketDef {
    /// HOST:PORT, with an IPv6 address in brackets. Port 0 picks a free one. Beyond loopback it
    /// needs a `certificate` or a `proxy`.
    std::string address = "127.0.0.1:7780";
    /// A PEM certificate chain, for HTTPS. The server answers only to the names in it, and reads it
    /// again when it changes. Empty: plain HTTP.
    std::filesystem::path certificate;
    /// The certificate's PEM private key, with no passphrase. Empty: it is in the same file.
    std::filesystem::path key;
    /// The https:// URL at which browsers reach this server through a reverse proxy. The last
    /// address in `X-Forwarded-For` then counts as a peer's. Empty: there is no proxy.
    std::string proxy;
    /// Origins whose pages may connect besides the server's own, such as `https://example.org`.
    std::vector<std::string> origins;
    /// All that it serves over HTTP: paths such as `index.html`, each with its content. `NAME.gz`
    /// is sent for `NAME` to a browser that takes gzip.
    std::map<std::string, std::string> files;
    int max_peers = 1024;  ///< It turns away clients past this many, and tells them why.
};

/// Traffic since the transport was created.
struct WebSocketStats {
    /// Payload of the peers' WebSocket messages, without files or the overhead of TCP and TLS.
    std::uint64_t sent_bytes = 0, received_bytes = 0;
};

/// A server's transport for browsers: WebSockets at the path `/socket`, and their page beside it.
///
/// A peer's identity is the SHA-256 of its P-256 public key (the DER SubjectPublicKeyInfo) in hex.
/// One thread of its own serves the sockets, so connections last while nobody polls. Destroying a
/// transport tells its peers. Closing does not wait for messages that are still queued.
class WebSocketTransport : public Transport {
public:
    /// Opens a TCP socket at WebSocketDef::address. not_allowed if that is beyond loopback and
    /// nothing would encrypt its traffic.
    static Result<std::unique_ptr<WebSocketTransport>> listen(WebSocketDef def);

    /// HOST:PORT of this side, in numbers.
    virtual std::string local_address() const = 0;
    /// Sleeps until there is work for `poll`, or for `seconds` at most.
    virtual void wait(double seconds) = 0;
    /// Sums over all peers.
    virtual WebSocketStats stats() const = 0;
    /// The HOST:PORT of a peer; behind a proxy the port is 0. Empty if there is no such peer.
    virtual std::string remote_address(PeerId peer) const = 0;
};

}  // namespace karst
