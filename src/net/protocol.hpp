#pragma once

#include <optional>
#include <string_view>

#include <karst/digger.hpp>
#include <karst/transport.hpp>

#include "core/bytes.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

// What server and client say to each other. docs/protocol.md gives the bytes. Readers mark `in` as
// failed if the bytes are damaged.

inline constexpr std::string_view protocol_name = "karst";
inline constexpr std::uint64_t protocol_version = 2;
inline constexpr std::size_t max_game_bytes = 60'000;
inline constexpr std::size_t max_credentials_bytes = 4096;
inline constexpr std::uint64_t max_large_message_bytes = std::uint64_t{1} << 31;
inline constexpr std::size_t max_chunks_in_repair = 2048;
inline constexpr std::size_t max_water_fetches = 128;
/// A reason for closing that begins with this will hold for a new connection too.
inline constexpr std::string_view refusal_prefix = "refused: ";

enum class ToServer : std::uint8_t {
    hello,
    need,
    use,
    catch_up,
    repair,
    game,
    ping,
    smoke_walls,
    fetch,
    fetch_water
};
inline constexpr ToServer last_to_server = ToServer::fetch_water;
enum class ToClient : std::uint8_t {
    welcome,
    edit,
    chunks,
    reply,
    game,
    plants,
    place,
    heights,
    after,
    large_message,
    offer,
    asset,
    delta,
    settle,
    cue,
    rules,
    yield,
    pong,
    poses,
    crumble,
    cloud,
    spread,
    hole,
    impacts,
    stress,
    cells,
    water_state,
    water_tiles
};
inline constexpr ToClient last_to_client = ToClient::water_tiles;

/// What follows the key of a chunk.
enum class ChunkForm : std::uint8_t { base, whole, authored, runs };

template <class Kind>
ByteWriter message(Kind kind) {
    ByteWriter out;
    out.natural(static_cast<std::uint64_t>(kind));
    return out;
}

/// One of the game's own messages, or too_large.
template <class Kind>
Result<Bytes> game_message(ByteView bytes, Delivery delivery, const Transport& transport) {
    const std::size_t most =
        delivery == Delivery::reliable ? max_game_bytes : transport.max_unreliable_bytes() - 1;
    if (bytes.size() <= most) return message(Kind::game).raw(bytes).take();
    return Error{ErrorCode::too_large, "the message has " + std::to_string(bytes.size()) +
                                           " bytes; the limit is " + std::to_string(most)};
}

template <class Id>
Id read_id(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
}

/// Null, and `in` has failed, if there is no such volume.
const VolumeState* read_volume(ByteReader& in, const VolumeSet& volumes);

/// From 0 to 10¹² seconds, in whole microseconds.
void write_time(ByteWriter& out, double seconds);
double read_time(ByteReader& in);

/// A use of a tool, and what the client says that its player saw.
struct ToolUse {
    ToolRequest request;
    double time = 0;  ///< When, by the server's clock.
    double lag = 0;   ///< How much older than that the ground was.
    std::optional<WorldPos> eye;
    bool is_predicted = false;
    std::optional<double> distance;  ///< From the eye to the rock, if it is predicted.
};

void write_use(ByteWriter& out, const ToolUse& use);
ToolUse read_use(ByteReader& in);

void write_amounts(ByteWriter& out, const Amounts& amounts);
Amounts read_amounts(ByteReader& in, const VolumeSet& volumes);

void write_result(ByteWriter& out, const Result<EditResult>& result);
Result<EditResult> read_result(ByteReader& in, const VolumeSet& volumes);

/// Four bytes, of the chunks that an edit changed as they are after it.
Bytes hash_record(const ChunkChanges& record);
inline constexpr std::size_t record_hash_bytes = 4;

}  // namespace karst::detail
