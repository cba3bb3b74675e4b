#pragma once

#include <limits>
#include <memory>
#include <span>
#include <string>

#include <karst/export.h>
#include <karst/digger.hpp>
#include <karst/transport.hpp>
#include <karst/world.hpp>

namespace karst {

struct ClientDef {
    WorldOptions world = {};  ///< For its copy of the server's; with no storage.
    std::string credentials;  ///< For ServerDef::admit, such as a password; up to 4,096 bytes.
    /// Keeps heightmaps, meshes and sculpting from one join to the next. It must outlive the
    /// client.
    Storage* cache = nullptr;
    /// Past so many bytes, what was used longest ago leaves the cache.
    std::int64_t cache_bytes = std::int64_t{512} << 20;
};

/// The server's answer to a request. What the request changed is in the world by then.
struct Reply {
    RequestId request;
    Result<EditResult> result;
};

struct ClientStats {
    std::int64_t edits_replayed = 0;   ///< Commands and deltas.
    std::int64_t chunks_received = 0;  ///< At any level of detail.
    std::int64_t repairs = 0;  ///< Edits whose hash differed here, so that chunks were fetched.
    /// Clouds that came out differently here, and got the server's walls.
    std::int64_t smoke_repairs = 0;
    std::int64_t bytes_received = 0;  ///< Of messages.
    /// Of large heightmaps. Until a part has come, the ground there is rough.
    std::int64_t map_parts_left = 0;
    std::int64_t predictions = 0;  ///< That are on show, and that the server has yet to answer.
    double round_trip = 0;         ///< Seconds, at best of late.
};

/// A copy of a server's world around one player. The transport must outlive it.
class KARST_API Client {
public:
    static Result<Client> create(Transport& transport, const ClientDef& def = {});

    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    ~Client();

    /// Advances its clock by `seconds`; then receives and sends. Call it before World::update.
    /// Once the connection has ended, every call gives the reason: `io` if it may help to
    /// reconnect.
    Result<> update(double seconds);

    /// Joins again over another transport, and lets go of the old one. Requests that were on their
    /// way get no reply. The world stays, and its volumes go and come anew once the server answers.
    void reconnect(Transport& transport);

    /// From the last update; valid until the next.
    std::span<const Reply> replies() const;
    /// The game's own messages from the last update; valid until the next.
    std::span<const Bytes> messages() const;

    /// Null until the server has let the player in; the same world from then on. Its volumes come
    /// and go as the player nears and leaves them. It refuses edits.
    World* world();

    /// The player's digger on the server. There is none until they are in, or after the end.
    AuthorId author() const;
    /// Less the game's own rules, which stay on the server.
    const DiggerDef& rules() const;
    double supply() const;

    /// Server::time as it is now. The ground is half a round trip older.
    double time() const;

    /// Says where the player is here. From then on requests start from that eye, and are predicted.
    Result<> place(const Capsule& body, WorldPos eye);
    /// Whether the player's dig, build, paint and sculpt show before the server has answered. They
    /// do by default.
    void set_prediction(bool is_on);

    /// Asks the server to use the player's digger, or fails at once if that would be refused.
    Result<RequestId> use(const ToolRequest& request);

    /// Asks for a reply once the world has all that the server has for it now within so many metres
    /// of the player, at the detail that it gets there.
    Result<RequestId> catch_up(double distance = std::numeric_limits<double>::infinity());

    /// The game's own message.
    Result<> send(ByteView message, Delivery delivery = Delivery::reliable);

    ClientStats stats() const;

private:
    struct Parts;
    explicit Client(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
