#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <karst/transport.hpp>
#include <karst/world.hpp>

namespace karst {

struct ServerDef {
    DiggerDef digger = {};  ///< The tool that each player starts with.
};

struct ServerEvent {
    enum class Kind { joined, message, left };

    Kind kind = Kind::message;
    PeerId peer;
    Bytes bytes;       ///< The game's own message, from Client::send.
    std::string text;  ///< The identity of who joined; the reason that they left.
};

struct ServerStats {
    std::int64_t clients = 0;
    std::int64_t edits_sent = 0;   ///< As commands.
    std::int64_t chunks_sent = 0;  ///< To clients that lacked them.
};

/// Keeps clients' worlds equal to one world, and runs their requests. The world and the transport
/// must outlive it.
class Server {
public:
    static Result<Server> create(World& world, Transport& transport, const ServerDef& def = {});
    Server(Server&& other) noexcept;
    Server& operator=(Server&& other) noexcept;
    ~Server();

    /// Receives, answers and sends. Call it beside World::update. A client's request runs only
    /// after the game has seen the messages that the client sent before it.
    void update();
    /// From the last update; valid until the next.
    std::span<const ServerEvent> events() const;

    /// The tool of a player who has joined, or null. It refuses to work until it is placed.
    Digger* digger(PeerId peer);
    /// The game's own message, of up to 60,000 bytes, in order with the edits.
    Result<> send(PeerId peer, ByteView message);

    ServerStats stats() const;

private:
    struct Parts;
    explicit Server(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
