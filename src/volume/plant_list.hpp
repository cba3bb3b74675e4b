#pragma once

#include <map>
#include <memory>
#include <variant>

#include <karst/foliage.hpp>

#include "core/coords.hpp"

namespace karst::detail {

/// Where a plant first stands, in the voxels of its volume, and how.
struct PlantPlacement {
    Vec3 point, normal;
    double turn = 0, scale = 1;
};

struct Unlisted {};
struct Removed {};
/// What has been done to one plant by hand: a scattered one is removed, a planted one has a root.
using Listing = std::variant<Unlisted, Removed, PlantPlacement>;

/// Scattered plants have the numbers below this, and planted ones the rest.
inline constexpr std::uint64_t first_planted = std::uint64_t{1} << 20;

constexpr bool is_planted(const PlantId& id) { return id.number >= first_planted; }
constexpr ChunkPos chunk_of(const PlantId& id) { return {id.x, id.y, id.z}; }

/// The plants of one volume that were planted or removed one by one.
class PlantList {
public:
    const std::map<PlantId, Listing>& all() const { return *listed_; }
    Listing find(const PlantId& id) const;
    bool any_in(VolumeId volume, FoliageId type, const ChunkBox& box) const;

    /// Above that of every plant that has been listed.
    std::uint64_t next_number() const { return next_number_; }
    /// At least that of every planted plant.
    double largest_scale() const { return largest_scale_; }
    /// Grows with every `set`.
    std::uint64_t revision() const { return revision_; }

    void set(const PlantId& id, const Listing& listing);

private:
    using Listings = std::map<PlantId, Listing>;

    std::shared_ptr<Listings> listed_ = std::make_shared<Listings>();  ///< Copies share it.
    std::uint64_t next_number_ = first_planted;
    std::uint64_t revision_ = 0;
    double largest_scale_ = 0;
};

}  // namespace karst::detail
