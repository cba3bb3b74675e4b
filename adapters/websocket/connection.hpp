#pragma once

#include "peer_table.hpp"
#include "site.hpp"
#include "stream.hpp"

namespace karst::websocket {

/// One TCP connection: HTTP requests, and then perhaps a WebSocket. It lives on the sockets'
/// thread, for as long as it has something to wait for.
class Connection {
public:
    static std::weak_ptr<Connection> start(Socket socket, Site& site, PeerTable& peers);
    virtual ~Connection() = default;

    virtual const asio::ip::tcp::endpoint& remote() const = 0;
    /// Whether it has yet to prove a key, and so may be anyone's.
    virtual bool is_stranger() const = 0;
    /// Tells a WebSocket why, and ends within two seconds.
    virtual void close(std::string_view reason) = 0;
    virtual void abort() = 0;
};

/// HOST:PORT, in numbers.
std::string to_text(const asio::ip::tcp::endpoint& endpoint);

}  // namespace karst::websocket
