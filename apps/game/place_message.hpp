#pragma once

#include <cstdint>
#include <optional>

#include <karst/geometry.hpp>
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

}  // namespace karst::game
