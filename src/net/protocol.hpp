#pragma once

#include <cstdint>

#include <karst/digger.hpp>
#include <karst/transport.hpp>

#include "core/bytes.hpp"
#include "volume/volume_set.hpp"

// What server and client say to each other. docs/protocol.md gives the bytes.
namespace karst::detail {

inline constexpr std::string_view protocol_name = "karst";
inline constexpr std::uint64_t protocol_version = 1;

inline constexpr std::size_t max_game_bytes = 60'000;
/// The most that a layout with its heightmaps may take.
inline constexpr std::uint64_t max_layout_bytes = std::uint64_t{1} << 31;
inline constexpr std::size_t max_chunks_in_repair = 4096;

enum class ToServer : std::uint8_t { hello, ready, use, catch_up, repair, game };
enum class ToClient : std::uint8_t { layout, edit, chunks, reply, game, plants, place, heights };

template <class Kind>
ByteWriter message(Kind kind) {
    ByteWriter out;
    out.natural(static_cast<std::uint64_t>(kind));
    return out;
}

/// One of the game's own messages, or too_large.
template <class Kind>
Result<Bytes> game_message(ByteView bytes) {
    if (bytes.size() <= max_game_bytes) return message(Kind::game).raw(bytes).take();
    return Error{ErrorCode::too_large, "the message has " + std::to_string(bytes.size()) +
                                           " bytes; the limit is " +
                                           std::to_string(max_game_bytes)};
}

struct NumberedLayout {
    Layout layout;
    std::vector<VolumeId> ids;  ///< Of its volumes, in ascending order.

    /// A heightmap of which the layout has only a rough copy.
    struct PartedMap {
        int columns = 0, rows = 0;
        std::string name;
    };
    std::map<VolumeId, PartedMap> parted;
};

/// Its heightmap, or null unless that goes in parts.
const Heightmap* parted_map_of(const VolumeState& volume);

/// Of some of the volumes. Their sculpting is left out, since it goes as their other chunks do.
Bytes pack_layout(const VolumeSet& volumes, std::span<const VolumeId> ids);
Result<NumberedLayout> unpack_layout(ByteView bytes);

/// A packed layout on its way to one client.
struct LayoutParcel {
    std::shared_ptr<const Bytes> bytes;
    std::size_t sent = 0;

    bool is_sent() const { return !bytes || sent == bytes->size(); }
    Bytes next_message();
};

void write_chunk_key(ByteWriter& out, const ChunkKey& key);
/// Readers mark `in` as failed if the bytes are damaged. The key of a volume that has gone has
/// none.
ChunkKey read_chunk_key(ByteReader& in, const VolumeSet& volumes);
VolumeId read_volume_id(ByteReader& in);
/// Null, and `in` has failed, if there is no such volume.
const VolumeState* read_volume(ByteReader& in, const VolumeSet& volumes);

void write_request(ByteWriter& out, const ToolRequest& request);
ToolRequest read_request(ByteReader& in);

void write_result(ByteWriter& out, const Result<EditResult>& result);
Result<EditResult> read_result(ByteReader& in, const VolumeSet& volumes);

/// Of the chunks that an edit changed, as they are after it.
std::uint64_t hash_record(const Record& record, const Palette& palette);

}  // namespace karst::detail
