#pragma once

#include <karst/transport.hpp>

// A frame is one binary WebSocket message. docs/protocol.md gives the bytes.
namespace karst::websocket {

/// A frame's first byte. The first three are those of Channel.
enum class FrameKind : std::uint8_t { live, bulk, unreliable, bulk_part, ack, alive, close };

inline Bytes make_frame(FrameKind kind, ByteView content = {}) {
    Bytes frame;
    frame.reserve(content.size() + 1);
    frame.push_back(static_cast<std::byte>(kind));
    frame.insert(frame.end(), content.begin(), content.end());
    return frame;
}

}  // namespace karst::websocket
