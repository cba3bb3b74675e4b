#pragma once

#include "core/bytes.hpp"
#include "volume/volume_view.hpp"

// What server and client say of a volume's cells. Readers mark `in` as failed if it is damaged.
namespace karst::detail {

/// A client may wait for the answers to so many fetches at once, of a cell each.
inline constexpr std::size_t max_open_fetches = 256;

struct CellNotice {
    enum class Kind : std::uint8_t {
        edited,   ///< All of its chunks are missing.
        missing,  ///< These are.
        answer,   ///< The same, and all that the client has asked for has been sent.
        forget,   ///< All are missing, and the client is to drop those that it has.
        listed,   ///< The client has heard of every edited cell in the box.
    };

    Kind kind = Kind::edited;
    LevelCell cell;
    ChunkMask missing = whole_cell;
    CellBox box = {};
};

/// Those of a level that a client may ask for or be told of.
CellBox cells_at(const VolumeView& volume, int level);

void write_cell(ByteWriter& out, LevelCell cell);
LevelCell read_cell(ByteReader& in);
bool has_cell(const VolumeView& volume, LevelCell cell);

void write_notice(ByteWriter& out, const CellNotice& notice);
CellNotice read_notice(ByteReader& in, const VolumeView& volume);

}  // namespace karst::detail
