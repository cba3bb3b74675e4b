#pragma once

#include <optional>
#include <string>

#include <karst/storage.hpp>

#include "core/coords.hpp"

// The keys and the checksums of a save. docs/save-format.md gives the bytes.
namespace karst::detail {

inline constexpr int save_version = 2;
/// Of packs and exported edits.
inline constexpr int file_version = 1;

inline const std::string format_key = "format";
// A name follows each of these.
inline const std::string definition_prefix = "volume/";
inline const std::string standing_prefix = "standing/";
inline const std::string game_prefix = "game/";
inline const std::string writer_prefix = "writer/";
inline const std::string run_prefix = "run/";
inline const std::string record_prefix = "record/";
inline const std::string fragment_prefix = "fragment ";  ///< Of a volume's name.
inline const std::string asset_prefix = "asset/";
// The key that a blob had follows each of these; in the first, after a number.
inline const std::string aside_prefix = "aside/";
inline const std::string damaged_prefix = "damaged/";

/// What the keys of kept changes begin with. A number follows.
inline const std::string kept_prefix = "kept/";

/// The keys of one volume's edits. A volume that is migrated or restored gets another slot, so that
/// the old edits stay whole.
class VolumeKeys {
public:
    VolumeKeys(std::string volume, std::uint32_t slot);

    const std::string& volume() const { return volume_; }
    std::uint32_t slot() const { return slot_; }

    const std::string& prefix() const { return prefix_; }
    std::string totals_key() const { return prefix_ + 't'; }
    std::string plant_prefix() const { return prefix_ + 'p'; }
    std::string chunk_prefix(int level) const;
    std::string chunk_key(int level, ChunkPos position) const;
    std::string node_key(int level, int tier, ChunkPos corner) const;

private:
    std::string volume_;
    std::uint32_t slot_;
    std::string prefix_;
};

/// From what follows a chunk prefix.
std::optional<ChunkPos> chunk_position(std::string_view suffix);

/// Four bytes that sort as the numbers do.
std::string sortable(std::uint32_t number);
/// From the first four bytes.
std::uint32_t sortable_number(std::string_view bytes);

/// A write of the content with a checksum, which also covers the key.
Storage::Write sealed(std::string key, Bytes content);
/// The content, if the checksum is right.
std::optional<ByteView> unsealed(std::string_view key, ByteView value);
/// A write of the value under another key, as sound or as damaged as it was.
Storage::Write rekeyed(std::string_view key, ByteView value, std::string new_key);

/// incompatible unless this Karst reads it.
Result<> check_version(std::uint64_t version, int newest, const std::string& subject);
Error damaged_save(const std::string& how);

}  // namespace karst::detail
