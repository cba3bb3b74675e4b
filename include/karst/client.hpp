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

/// The settings of a Client, fixed when it is created.
struct ClientDef {
    WorldOptions world = {};  ///< Options for the client's copy of the world. Give it no storage.
    std::string credentials;  ///< For ServerDef::admit, such as a password; up to 4,096 bytes.
    /// Keeps downloaded heightmaps, meshes and sculpting for later joins. It must outlive the
    /// client. Null: they are downloaded on every join.
    Storage* cache = nullptr;
    /// The cache's size limit. Past it, the least recently used entries are erased.
    std::int64_t cache_bytes = std::int64_t{512} << 20;
    /// False makes a client for load tests: it receives every byte, and its world stays empty.
    bool keeps_ground = true;
};

/// The server's answer to a request. The client's world already shows what the request changed.
struct Reply {
    RequestId request;          ///< The id that Client::use or Client::catch_up returned.
    Result<EditResult> result;  ///< What the tool did on the server, or why it was refused.
};

/// Network counters of one client, for a debug display.
struct ClientStats {
    std::int64_t edits_replayed = 0;   ///< Edits received, as commands or as voxel deltas.
    std::int64_t chunks_received = 0;  ///< At any level of detail.
    std::int64_t repairs = 0;  ///< Edits whose hash differed here, so their chunks were fetched.
    /// Clouds that spread differently here, so the server sent its walls for them.
    std::int64_t smoke_repairs = 0;
    std::int64_t bytes_received = 0;  ///< Message bytes, without the transport's overhead.
    /// Parts of large heightmaps still to come. The ground is coarse until its part arrives.
    std::int64_t map_parts_left = 0;
    std::int64_t predictions = 0;  ///< Predicted edits that the server has not yet answered.
    double round_trip = 0;         ///< The shortest recent ping time, in seconds.
    /// Whether it waits for ground that a query or a viewer has needed.
    bool is_fetching = false;
};

/// Keeps a copy of a server's world around one player. A query of edited ground that it lacks fails
/// with not_loaded, and has that fetched. The transport must outlive the client.
class KARST_API Client {
public:
    /// Starts to join the server at the transport's other end. `update` completes the join.
    static Result<Client> create(Transport& transport, const ClientDef& def = {});

    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    ~Client();

    /// Advances the client's clock by `seconds`, then receives and sends. Call it before
    /// World::update. Once the connection has ended, every call fails with the reason; after `io`,
    /// reconnecting may help.
    Result<> update(double seconds);

    /// Joins again over another transport, and stops using the old one. Pending requests get no
    /// reply. The World object stays; its volumes are removed and added again when the server
    /// answers.
    void reconnect(Transport& transport);

    /// The replies that the last update received; valid until the next update.
    std::span<const Reply> replies() const;
    /// The game's own messages that the last update received; valid until the next update.
    std::span<const Bytes> messages() const;

    /// Null until the server has admitted the player, then always the same world. Volumes are added
    /// and removed as the player nears and leaves them. The world refuses edits: call `use`.
    World* world();

    /// The id of the player's digger on the server. Zero unless the player is in the game.
    AuthorId author() const;
    /// The player's rules, without the game's callbacks, which stay on the server.
    const DiggerDef& rules() const;
    /// The player's building supply, as the server last reported it.
    double supply() const;

    /// An estimate of Server::time now. The client's ground is half a round trip older.
    double time() const;

    /// Sets the player's position on this client. From then on, requests aim from `eye` and are
    /// predicted.
    Result<> place(const Capsule& body, WorldPos eye);
    /// Turns client-side prediction of dig, build, paint and sculpt on or off. It starts on.
    void set_prediction(bool is_on);

    /// Asks the server to use the player's tool; the answer comes in `replies`. Fails at once, and
    /// sends nothing, if the client can tell that the server would refuse.
    Result<RequestId> use(const ToolRequest& request);

    /// Asks for a reply that comes once the client has received all the ground within `distance`
    /// metres of the player, at the LOD that it is due there. Use it to end a loading screen.
    Result<RequestId> catch_up(double distance = std::numeric_limits<double>::infinity());

    /// Sends the game's own message. too_large past the limit that Delivery gives.
    Result<> send(ByteView message, Delivery delivery = Delivery::reliable);

    /// Totals count from the client's creation.
    ClientStats stats() const;

private:
    struct Parts;
    explicit Client(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
