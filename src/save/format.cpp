#include "save/format.hpp"

#include <utility>

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t checksum_bytes = 8;
constexpr std::uint32_t sign_bit = 0x80000000;
constexpr char played_layer = 'p';

std::uint64_t checksum(std::string_view key, ByteView content) {
    return hash_bytes(content, hash_bytes(bytes_of(key)));
}

std::string key_part(ChunkPos position) {
    std::string part;
    for (int axis = 0; axis < 3; ++axis) {
        part += sortable(static_cast<std::uint32_t>(position[axis]) ^ sign_bit);
    }
    return part;
}

}  // namespace

VolumeKeys::VolumeKeys(std::string volume, std::uint32_t slot)
    : volume_(std::move(volume)),
      slot_(slot),
      prefix_("edits/" + text_in(ByteWriter().text(volume_).natural(slot).bytes())) {}

std::string VolumeKeys::chunk_prefix(int level) const {
    return prefix_ + 'c' + played_layer + static_cast<char>(level);
}

std::string VolumeKeys::chunk_key(int level, ChunkPos position) const {
    return chunk_prefix(level) + key_part(position);
}

std::string VolumeKeys::node_key(int level, int tier, ChunkPos corner) const {
    return prefix_ + 'i' + played_layer + static_cast<char>(level) + static_cast<char>(tier) +
           key_part(corner);
}

std::optional<ChunkPos> chunk_position(std::string_view suffix) {
    if (suffix.size() != 12) return {};
    ChunkPos position;
    for (int axis = 0; axis < 3; ++axis, suffix.remove_prefix(4)) {
        position[axis] = static_cast<std::int32_t>(sortable_number(suffix) ^ sign_bit);
    }
    return position;
}

std::string sortable(std::uint32_t number) {
    std::string bytes;
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
    return bytes;
}

std::uint32_t sortable_number(std::string_view bytes) {
    std::uint32_t number = 0;
    for (const char byte : bytes.substr(0, 4))
        number = number << 8 | static_cast<unsigned char>(byte);
    return number;
}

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

Storage::Write rekeyed(std::string_view key, ByteView value, std::string new_key) {
    const std::optional<ByteView> content = unsealed(key, value);
    if (content) return sealed(std::move(new_key), {content->begin(), content->end()});
    return {std::move(new_key), Bytes(value.begin(), value.end())};
}

Result<> check_version(std::uint64_t version, int newest, const std::string& subject) {
    if (version >= 1 && std::cmp_less_equal(version, newest)) return {};
    return Error{ErrorCode::incompatible, subject + " has format " + std::to_string(version) +
                                              "; this version of Karst reads up to format " +
                                              std::to_string(newest)};
}

Error damaged_save(const std::string& how) {
    return {ErrorCode::corrupt_data, "the save is damaged: " + how};
}

}  // namespace karst::detail
