#include "game/shard_data.hpp"

#include <fmt/format.h>

namespace karst::game {
namespace {

/// A shard's name may be as long as a key or a volume's name.
std::string short_name_of(const std::string& shard) {
    if (shard.size() <= 128) return shard;
    std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
    for (const char letter : shard)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

}  // namespace

ShardData::ShardData(HostedWorld& hosted)
    : hosted_(hosted), suffix_(hosted.shard.empty() ? "" : '@' + short_name_of(hosted.shard)) {}

Result<std::string> ShardData::read(std::string_view name) const {
    if (!hosted_.storage) return std::string();
    const Result<std::optional<Bytes>> value = hosted_.world.data(key_of(name));
    if (!value) return value.error();
    if (!*value) return std::string();
    return std::string(reinterpret_cast<const char*>((*value)->data()), (*value)->size());
}

void ShardData::write(std::string_view name, std::string_view text) {
    if (!hosted_.storage) return;
    const ByteView bytes = std::as_bytes(std::span(text));
    // It fails only for a key or a value that is too long.
    static_cast<void>(hosted_.world.set_data(key_of(name), Bytes(bytes.begin(), bytes.end())));
}

std::string ShardData::key_of(std::string_view name) const {
    return fmt::format("karst/{}{}", name, suffix_);
}

}  // namespace karst::game
