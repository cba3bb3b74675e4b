#pragma once

#include <cstdint>
#include <optional>

#include <karst/geometry.hpp>
#include <karst/shapes.hpp>
#include <karst/storage.hpp>

namespace karst::game {

/// From a client: where its player is. From the server: where the player must go.
struct PlaceMessage {
    /// How often the server has placed this player. It tells the reports that were on their way at
    /// the time from those that came after.
    std::uint32_t placement = 0;
    WorldPos feet = {};
};

/// Little-endian: a tag byte of 1, `placement` in 4 bytes, then X, Y and Z as 8-byte floats.
Bytes encode(const PlaceMessage& message);

/// None unless the bytes are one such message, with finite coordinates.
std::optional<PlaceMessage> decode_place(ByteView bytes);

/// From the server, before the first place: the scene's [ground] in parts, each after a tag byte
/// of 2. too_large past 12 MB.
Result<std::vector<Bytes>> encode_ground(const TriangleMesh& mesh);
/// Adds to `parts`, unless the message is of another kind.
bool decode_ground_part(ByteView message, Bytes& parts);

}  // namespace karst::game
