#pragma once

#include <compare>
#include <cstdint>

namespace karst {

/// A number that names one kind of thing. Zero names none, and no number is given out twice.
template <class Tag, class Number = std::uint32_t>
struct Id {
    Number value = 0;

    explicit constexpr operator bool() const { return value != 0; }
    friend constexpr auto operator<=>(const Id&, const Id&) = default;
};

/// The volumes of a layout are numbered from 1, in its order; those that come in play follow.
using VolumeId = Id<struct VolumeTag>;
/// The materials of a volume's palette are numbered from 1, in its order. Air is zero.
using MaterialId = Id<struct MaterialTag, std::uint8_t>;
/// The types of a volume's foliage are numbered from 1, in its order.
using FoliageId = Id<struct FoliageTag, std::uint8_t>;
/// Names a tile within its volume, wherever it is moved to.
using TileId = Id<struct TileTag>;
using ViewerId = Id<struct ViewerTag>;
/// The digger that made an edit. The game's own edits have no author.
using AuthorId = Id<struct AuthorTag>;

using CloudId = Id<struct CloudTag>;
using SaveId = Id<struct SaveTag, std::uint64_t>;
using PeerId = Id<struct PeerTag>;
using RequestId = Id<struct RequestTag>;

}  // namespace karst
