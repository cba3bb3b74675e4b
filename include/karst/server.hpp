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

/// Decides who may join, from the identity that the transport has proved and from the client's
/// ClientDef::credentials. It gives the player's owner id, or the reason that they are turned away.
using Admit =
    std::function<Result<std::string>(std::string_view identity, std::string_view credentials)>;

struct ServerDef {
    DiggerDef digger = {};  ///< The tool that each player starts with.
    Admit admit;            ///< None: all may, and their identity is their owner id.
    int max_players = 1024;

    /// Metres from a player's digger, or from the origin until that is placed, within which a
    /// client has volumes.
    double volume_distance = 300;
    /// The same for full detail; at least 64 voxels count. Detail halves each time that it doubles.
    double detail_distance = 70;
    double bytes_per_second = 60'000;  ///< To each client; 1,000 or more.

    /// Seconds that an update of a thirtieth of a second or more may spend on catching clients up.
    /// A shorter one gets its share, and at least a quarter. Infinity is allowed.
    double catch_up_budget = 0.004;

    /// Metres by which the eye of a request may be off the digger's.
    double origin_tolerance = 2;
    double rewind = 2;  ///< Seconds for which the ground is remembered as it was, up to 60.
    /// A client that sends more, for over 5 s worth of them, is dropped.
    double messages_per_second = 200;
};

struct ServerEvent {
    enum class Kind { joined, message, used, left, turned_away };

    Kind kind = Kind::message;
    PeerId peer;
    Bytes bytes;  ///< The game's own message, from Client::send.
    /// The owner id of who joined; the reason that they left or were turned away.
    std::string text;
    Delivery delivery = Delivery::reliable;  ///< Of a message.
    ToolRequest request = {};                ///< Of a use, with how that went.
    Result<EditResult> outcome = {};
};

/// All but the first count from the start.
struct ServerStats {
    std::int64_t clients = 0;
    std::int64_t edits_sent = 0;   ///< As commands or deltas.
    std::int64_t chunks_sent = 0;  ///< To clients that lacked them, at any level of detail.
    std::int64_t bytes_sent = 0;   ///< Of messages.
    std::int64_t requests = 0, refusals = 0;
    std::int64_t repairs = 0;  ///< Times that a client asked for chunks.
};

/// Keeps clients' worlds equal to one world around their players, and runs their requests. The
/// world and the transport must outlive it.
class KARST_API Server {
public:
    static Result<Server> create(World& world, Transport& transport, const ServerDef& def = {});

    Server(Server&& other) noexcept;
    Server& operator=(Server&& other) noexcept;
    ~Server();

    /// Advances its clock by `seconds`; then receives, answers and sends. Call it beside
    /// World::update. A client's request runs only after the game has seen the reliable messages
    /// that the client sent before it.
    void update(double seconds);

    /// From the last update; valid until the next.
    std::span<const ServerEvent> events() const;

    /// The tool of a player who has joined, or null. It refuses to work until it is placed.
    Digger* digger(PeerId peer);

    /// The game's own message.
    Result<> send(PeerId peer, ByteView message, Delivery delivery = Delivery::reliable);

    /// Ends the connection. The client's update then fails with not_allowed and the reason.
    Result<> kick(PeerId peer, std::string_view reason);

    /// The sum of the updates' seconds, which clients share.
    double time() const;

    /// World::ray against the voxels as they were at a time, or `rewind` ago if that is later.
    /// Volumes count where they are now.
    Result<std::optional<Hit>> ray(const Ray& ray, double time,
                                   const QueryFilter& filter = {}) const;

    ServerStats stats() const;

private:
    struct Parts;
    explicit Server(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
