#pragma once

#include <optional>
#include <variant>
#include <vector>

#include <karst/storage.hpp>

#include "game/presentation.hpp"
#include "game/throwables.hpp"
#include "game/walker.hpp"

namespace karst::game {

// What the programs say to each other in the game's own messages. docs/protocol.md gives the bytes.

/// One step of a player's input.
struct InputStep {
    static constexpr float longest = 0.25;

    float seconds = 0, x = 0, z = 0;
    bool jump = false, dive = false;

    MoverInput input() const { return {{x, dive ? -player_body.swim_speed : 0, z}, jump}; }
};

struct InputHistory {
    std::vector<InputStep> strides;
};

/// Asks for a Report on the last so many ticks.
struct ReportRequest {
    /// Seconds. One that comes sooner after the last gets no answer.
    static constexpr double interval = 0.5;

    std::uint32_t ticks = 0;
};

struct OtherPlayer {
    AuthorId author;
    WorldPos feet;
};

/// Where the server has a player, and those near them.
struct PlayerSnapshot {
    /// As many as fit into a packet, and as far as their offsets reach.
    static constexpr std::size_t max_others = 100;
    static constexpr double max_distance = 600;
    /// Among more players than this, server and client send each other ten packets a second.
    static constexpr std::size_t crowd = 64;

    std::uint32_t serial = 0;
    std::uint32_t strides_done = 0;
    MoverState state;
    std::vector<OtherPlayer> others;
};

/// A part of the scene's [ground], which comes before the first PlayerSnapshot.
struct GroundPart {
    Bytes bytes;
};

struct Report {
    static constexpr double hash_radius = 40;

    WorldPos feet;
    std::uint64_t hash = 0;  ///< Around those.
    double median_tick = 0, slow_tick = 0,
           worst_tick = 0;  ///< Seconds; slow is the 99th percentile.
    std::uint64_t memory = 0;
    double worst_backlog = 0, processor_seconds = 0;
};

/// A player's act.
struct ActionMessage {
    Act kind = Act::grenade;
    Vec3 aim;
};

/// The projectiles near a player.
struct ProjectileSnapshot {
    static constexpr std::size_t max_projectiles = 32;

    std::uint32_t tick = 0;
    std::vector<Projectile> projectiles;
};

/// The answer to each ActionMessage, in their order.
struct ActionReply {
    bool is_refused = false;
    Error reason;
};

using Message = std::variant<InputHistory, ReportRequest, PlayerSnapshot, GroundPart, Report,
                             ActionMessage, ProjectileSnapshot, ActionReply, Presentation>;

Bytes encode(Message message);
/// None unless the bytes are one whole message, with numbers in range.
std::optional<Message> decode(ByteView bytes);

}  // namespace karst::game
