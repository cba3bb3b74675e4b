#pragma once

#include <atomic>
#include <vector>

#include "core/coords.hpp"
#include "ground/heights.hpp"
#include "ground/map_axis.hpp"

// A large heightmap as it goes to a client: a rough copy of the whole, and then its parts.

namespace karst::detail {

/// Parts have a Y of 0.
struct PartSpace;
using PartPos = GridPos<PartSpace>;
using PartBox = GridBox<PartSpace>;

/// How a heightmap that covers a volume is cut up. Parts overlap, so that each is enough for the
/// heights of its own cells.
class MapParts {
public:
    static constexpr int side = 64;

    MapParts(int columns, int rows, Vec3 size) : x_{columns, size.x}, z_{rows, size.z} {}

    PartBox all() const {
        return {{}, {(x_.samples - 2) / side + 1, 1, (z_.samples - 2) / side + 1}};
    }
    PartPos at(double x, double z) const {
        return {x_.place_of(x).sample / side, 0, z_.place_of(z).sample / side};
    }
    PartBox in(const Area& area) const {
        return {at(area.min_x, area.min_z), at(area.max_x, area.max_z) + 1};
    }
    /// Those along the edges reach on without end, as the heights do.
    Area area_of(PartPos part) const;
    Window window_of(PartPos part) const;
    /// It has no samples.
    Heightmap shape_of(PartPos part) const;
    Heightmap cut(const Heightmap& map, PartPos part) const;

private:
    MapAxis x_, z_;
};

bool goes_in_parts(const Heightmap& map);
/// Of 129 samples a side at most.
Heightmap rough_copy(const Heightmap& map);

/// The heights of a map whose parts are still coming; rough where one has not. So this alone is no
/// pure function: whoever adds a part has all that rests on its area made again.
class ArrivingHeights final : public Heights {
public:
    /// The terrain has the rough copy.
    ArrivingHeights(const Terrain& terrain, Vec3 size, int columns, int rows);

    const MapParts& parts() const { return parts_; }
    std::int64_t parts_left() const { return std::ssize(slots_) - std::ssize(owned_); }
    bool has(PartPos part) const { return find(part) != nullptr; }
    /// On the host's thread, once for each, and with the shape that it should have.
    void add(PartPos part, Heightmap samples);

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override;
    HeightRange range(const Area& area) const override;

private:
    const Heights* find(PartPos part) const { return slots_[parts_.all().index(part)]; }

    MapParts parts_;
    double scale_, offset_;
    Vec3 size_;
    std::unique_ptr<Heights> rough_;
    std::vector<std::atomic<const Heights*>> slots_;
    std::vector<std::unique_ptr<Heights>> owned_;
    std::atomic<double> overshoot_ = 0;  ///< The most that a part leaves its rough range by.
};

}  // namespace karst::detail
