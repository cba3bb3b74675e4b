#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <karst/export.h>
#include <karst/digger.hpp>
#include <karst/transport.hpp>
#include <karst/world.hpp>

namespace karst {

/// Decides who may join, from the identity that the transport has authenticated and from the
/// client's ClientDef::credentials. It returns the player's owner id, or an error that says why
/// they are turned away.
using Admit =
    std::function<Result<std::string>(std::string_view identity, std::string_view credentials)>;

/// The settings of a Server, fixed when it is created.
struct ServerDef {
    DiggerDef digger = {};   ///< The tool and rules that each player starts with.
    Admit admit;             ///< Unset: anyone may join, and their identity is their owner id.
    int max_players = 1024;  ///< Further clients are told that the server is full.

    /// A client gets the volumes within this many metres of its digger, or of the origin until the
    /// digger is placed.
    double volume_distance = 300;
    /// A client gets full detail unasked within this many metres, or 64 voxels if that is more.
    /// Detail halves each time that the distance doubles.
    double detail_distance = 70;
    double bytes_per_second = 60'000;  ///< The bandwidth limit for each client; 1,000 or more.

    /// Seconds that an update of 1/30 s or more may spend on streaming ground to clients. A shorter
    /// update gets its share, and at least a quarter. Infinity is allowed.
    double catch_up_budget = 0.004;

    /// Metres that the eye in a client's request may be from the digger's eye on the server.
    double origin_tolerance = 2;
    double rewind = 2;  ///< Seconds of past ground kept for lag compensation, up to 60.
    /// A client that exceeds this rate by more than 5 s worth of messages is disconnected.
    double messages_per_second = 200;

    double join_burst = 8;  ///< Seconds' worth of `bytes_per_second` that a joiner may get at once.
    /// The chunks per second that a client may fetch from further away, for its queries and its
    /// viewers. 0 forbids that: its queries there then fail, and it draws what it gets unasked.
    double fetches_per_second = 500;
    /// The most chunks of one volume that a client keeps. Past that it drops the furthest.
    int kept_chunks = 50'000;
    int max_interests = 4;  ///< The most points of interest of one player, up to 64.
};

/// Something that a client did, from Server::events.
struct ServerEvent {
    /// What the client did.
    enum class Kind {
        joined,       ///< It was admitted, and Server::digger now has its tool.
        message,      ///< It sent one of the game's own messages.
        used,         ///< It asked to use its tool, which may have been refused.
        left,         ///< The connection of an admitted client ended.
        turned_away,  ///< It was refused before it had joined.
    };

    Kind kind = Kind::message;  ///< Decides which of the other fields are set.
    PeerId peer;                ///< The client's connection.
    Bytes bytes;                ///< For `message`: what the client gave to Client::send.
    std::string text;  ///< For `joined`: the owner id. For `left` and `turned_away`: the reason.
    Delivery delivery = Delivery::reliable;  ///< For `message`: how it was sent.
    ToolRequest request = {};                ///< For `used`: what the client asked for.
    Result<EditResult> outcome = {};  ///< For `used`: what the tool did, or why it was refused.
};

/// Network counters. All except `clients` and `backlog_age` are totals since the server was
/// created.
struct ServerStats {
    std::int64_t clients = 0;                 ///< Players who are in the game now.
    std::int64_t edits_sent = 0;              ///< Edits sent, as commands or as voxel deltas.
    std::int64_t chunks_sent = 0;             ///< Chunks streamed to clients, at any LOD.
    std::int64_t bytes_sent = 0;              ///< Message bytes, without the transport's overhead.
    std::int64_t requests = 0, refusals = 0;  ///< Uses of tools asked for, and those refused.
    std::int64_t repairs = 0;                 ///< Times that a client asked for chunks again.
    std::int64_t fetches = 0;                 ///< Cells of far ground that clients asked for.
    /// Seconds since the oldest chunk was due that any client is owed within its detail distance.
    double backlog_age = 0;
};

/// Replicates one world to clients, around each one's player, and runs their requests. The
/// transport must outlive it. Once its world is destroyed, it has no players and does nothing.
class KARST_API Server {
public:
    /// Starts to accept clients. invalid_argument if a setting is out of range.
    static Result<Server> create(World& world, Transport& transport, const ServerDef& def = {});

    Server(Server&& other) noexcept;
    Server& operator=(Server&& other) noexcept;
    ~Server();

    /// Advances the server's clock by `seconds`, then receives, answers and sends. Call it once for
    /// each World::update. A client's request runs only after the game has seen the reliable
    /// messages that the client sent before it.
    void update(double seconds);

    /// What clients did in the last update; valid until the next update.
    std::span<const ServerEvent> events() const;

    /// The tool of a player who has joined, or null. It refuses every use until Digger::place is
    /// called.
    Digger* digger(PeerId peer);

    /// Sends the game's own message to one client. too_large past the limit that Delivery gives.
    Result<> send(PeerId peer, ByteView message, Delivery delivery = Delivery::reliable);

    /// Ends the connection. The client's update then fails with not_allowed and the reason.
    Result<> kick(PeerId peer, std::string_view reason);

    /// Replaces a player's points of interest, such as where their scope looks or their drone
    /// flies. The client gets the volumes, full detail and cues in each sphere, but no interior.
    /// invalid_argument past ServerDef::max_interests, or for a radius above `detail_distance`.
    Result<> set_interests(PeerId peer, std::span<const Sphere> interests);

    /// The clock that clients follow: the sum of the seconds given to `update`.
    double time() const;

    /// A lag-compensated raycast: World::ray against the voxels as they were at `time`, but at most
    /// ServerDef::rewind ago. Volumes are taken at their present positions.
    Result<std::optional<Hit>> ray(const Ray& ray, double time,
                                   const QueryFilter& filter = {}) const;

    /// For a debug display or a metrics page.
    ServerStats stats() const;

private:
    struct Parts;
    explicit Server(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
