#include "save/format.hpp"

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t checksum_bytes = 8;
// Coordinates are big-endian with the sign bit flipped, so that keys sort as the numbers do.
constexpr std::uint32_t sign_bit = 0x80000000;

std::uint64_t checksum(std::string_view key, ByteView content) {
    return hash_bytes(content, hash_bytes(bytes_of(key)));
}

std::string with_length(std::string_view name) {
    return static_cast<char>(name.size()) + std::string(name);
}

}  // namespace

std::string chunk_prefix(std::string_view volume) {
    constexpr char played_layer = 'p';
    constexpr char level = 0;
    return "chunk/" + with_length(volume) + played_layer + level;
}

std::string chunk_key(std::string_view volume, ChunkPos position) {
    std::string key = chunk_prefix(volume);
    for (int axis = 0; axis < 3; ++axis) {
        const std::uint32_t bits = static_cast<std::uint32_t>(position[axis]) ^ sign_bit;
        for (int shift = 24; shift >= 0; shift -= 8) key += static_cast<char>(bits >> shift);
    }
    return key;
}

std::optional<ChunkPos> chunk_position(std::string_view suffix) {
    if (suffix.size() != 12) return {};
    ChunkPos position;
    for (int axis = 0; axis < 3; ++axis) {
        std::uint32_t bits = 0;
        for (const char byte : suffix.substr(4 * axis, 4)) {
            bits = bits << 8 | static_cast<unsigned char>(byte);
        }
        position[axis] = static_cast<std::int32_t>(bits ^ sign_bit);
    }
    return position;
}

std::string plant_prefix(std::string_view volume) { return "plant/" + with_length(volume); }

Storage::Write sealed(std::string key, Bytes content) {
    const Bytes sum = ByteWriter().fixed(checksum(key, content)).take();
    content.insert(content.end(), sum.begin(), sum.end());
    return {std::move(key), std::move(content)};
}

std::optional<ByteView> unsealed(std::string_view key, ByteView value) {
    if (value.size() < checksum_bytes) return {};
    const ByteView content = value.first(value.size() - checksum_bytes);
    if (ByteReader(value.last(checksum_bytes)).fixed() != checksum(key, content)) return {};
    return content;
}

}  // namespace karst::detail
