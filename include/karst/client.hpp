#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <karst/transport.hpp>
#include <karst/world.hpp>

namespace karst {

/// The server's answer to a request. What the request changed is in the world by then.
struct Reply {
    RequestId request;
    Result<EditResult> result;
};

struct ClientStats {
    std::int64_t edits_replayed = 0;
    std::int64_t chunks_received = 0;
    std::int64_t repairs = 0;  ///< Edits whose hash differed here, so that chunks were fetched.
    /// Of large heightmaps. Until a part has come, the ground there is rough.
    std::int64_t map_parts_left = 0;
};

/// A copy of a server's world. The transport must outlive it.
class Client {
public:
    /// `options` are for the world that the server's layout makes; they may have no storage.
    static Result<Client> create(Transport& transport, const WorldOptions& options = {});
    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    ~Client();

    /// Receives and sends. Call it beside World::update. Once the connection has ended, every call
    /// gives the reason.
    Result<> update();
    /// From the last update; valid until the next.
    std::span<const Reply> replies() const;
    /// The game's own messages from the last update; valid until the next.
    std::span<const Bytes> messages() const;

    /// Null until the layout has come; the same world from then on. It refuses edits.
    World* world();

    /// Asks the server to use this player's digger. Needs the world.
    Result<RequestId> use(const ToolRequest& request);
    /// Asks for a reply once the world has all that the server has now, but for the parts of large
    /// heightmaps that are over 100 m from the player. Needs the world.
    Result<RequestId> catch_up();
    /// The game's own message, of up to 60,000 bytes, in order with the requests. Needs the world.
    Result<> send(ByteView message);

    ClientStats stats() const;

private:
    struct Parts;
    explicit Client(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
