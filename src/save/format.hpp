#pragma once

#include <optional>
#include <string>

#include <karst/storage.hpp>

#include "core/coords.hpp"

// The keys and the checksums of a save. docs/save-format.md gives the bytes.
namespace karst::detail {

inline constexpr std::uint64_t save_version = 1;

inline constexpr std::string_view summary_key = "summary";
inline constexpr std::string_view layout_key = "layout";
inline constexpr std::string_view asset_prefix = "asset/";

/// What the keys of a volume's played chunks at full detail begin with.
std::string chunk_prefix(std::string_view volume);
std::string chunk_key(std::string_view volume, ChunkPos position);
/// From what follows the prefix.
std::optional<ChunkPos> chunk_position(std::string_view suffix);
/// What the keys of a volume's planted and removed plants begin with.
std::string plant_prefix(std::string_view volume);

/// A write of the content with a checksum, which also covers the key.
Storage::Write sealed(std::string key, Bytes content);
/// The content, if the checksum is right.
std::optional<ByteView> unsealed(std::string_view key, ByteView value);

}  // namespace karst::detail
