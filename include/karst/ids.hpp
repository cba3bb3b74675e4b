#pragma once

#include <compare>
#include <cstdint>

namespace karst {

/// A typed handle. Zero means none, and no number is given out twice.
template <class Tag, class Number = std::uint32_t>
struct Id {
    Number value = 0;  ///< The number itself, for logs and for the game's own messages.

    /// False for zero, which names nothing.
    explicit constexpr operator bool() const { return value != 0; }
    friend constexpr auto operator<=>(const Id&, const Id&) = default;
};

/// The volumes of a layout are numbered from 1, in its order; those that come in play follow.
using VolumeId = Id<struct VolumeTag>;
/// The materials of a volume's palette are numbered from 1, in its order. Air is zero.
using MaterialId = Id<struct MaterialTag, std::uint8_t>;
/// The foliage types of a volume are numbered from 1, in the order of VolumeDef::foliage.
using FoliageId = Id<struct FoliageTag, std::uint8_t>;
/// Identifies a tile within its volume, even after it is moved.
using TileId = Id<struct TileTag>;
/// From World::add_viewer. Viewers belong to one machine, and are not saved.
using ViewerId = Id<struct ViewerTag>;
/// The digger that made an edit. The game's own edits have no author.
using AuthorId = Id<struct AuthorTag>;

/// From Smoke::add. A cloud has the same id on the server and its clients.
using CloudId = Id<struct CloudTag>;
/// From World::save_in_background. Later saves have greater ids.
using SaveId = Id<struct SaveTag, std::uint64_t>;
/// One connection of a Transport, which chooses the number.
using PeerId = Id<struct PeerTag>;
/// Matches a Reply to the Client call that asked for it.
using RequestId = Id<struct RequestTag>;

}  // namespace karst
