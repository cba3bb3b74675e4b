#include "game/place_message.hpp"

#include <algorithm>
#include <bit>
#include <karst/mesh_bytes.hpp>

namespace karst::game {
namespace {

constexpr std::byte place_tag{1};
constexpr std::byte ground_tag{2};
constexpr std::size_t place_bytes = 1 + 4 + 3 * 8;

void put(Bytes& bytes, std::uint64_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) bytes.push_back(static_cast<std::byte>(value >> 8 * i));
}

std::uint64_t take(ByteView& bytes, std::size_t size) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= static_cast<std::uint64_t>(bytes[i]) << 8 * i;
    bytes = bytes.subspan(size);
    return value;
}

}  // namespace

Bytes encode(const PlaceMessage& message) {
    Bytes bytes{place_tag};
    put(bytes, message.placement, 4);
    for (const double coordinate : {message.feet.x, message.feet.y, message.feet.z}) {
        put(bytes, std::bit_cast<std::uint64_t>(coordinate), 8);
    }
    return bytes;
}

std::optional<PlaceMessage> decode_place(ByteView bytes) {
    if (bytes.size() != place_bytes || bytes[0] != place_tag) return std::nullopt;
    bytes = bytes.subspan(1);
    PlaceMessage message{.placement = static_cast<std::uint32_t>(take(bytes, 4))};
    for (double* coordinate : {&message.feet.x, &message.feet.y, &message.feet.z}) {
        *coordinate = std::bit_cast<double>(take(bytes, 8));
        if (!std::isfinite(*coordinate)) return std::nullopt;
    }
    return message;
}

Result<std::vector<Bytes>> encode_ground(const TriangleMesh& mesh) {
    constexpr std::size_t part_bytes = 50'000;
    const Bytes whole = scene::to_bytes(mesh);
    if (whole.size() > 12'000'000) {
        return Error{ErrorCode::too_large,
                     "the scene's [ground] is past the 12 MB that a server sends, which is about "
                     "330,000 triangles"};
    }
    std::vector<Bytes> messages;
    for (ByteView rest = whole; !rest.empty();) {
        const ByteView part = rest.first(std::min(rest.size(), part_bytes));
        Bytes& message = messages.emplace_back(1 + part.size(), ground_tag);
        std::ranges::copy(part, message.begin() + 1);
        rest = rest.subspan(part.size());
    }
    return messages;
}

bool decode_ground_part(ByteView message, Bytes& parts) {
    if (message.empty() || message[0] != ground_tag) return false;
    parts.insert(parts.end(), message.begin() + 1, message.end());
    return true;
}

}  // namespace karst::game
