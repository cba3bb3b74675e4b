#include "game/place_message.hpp"

#include <bit>

namespace karst::game {
namespace {

constexpr std::byte place_tag{1};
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

}  // namespace karst::game
