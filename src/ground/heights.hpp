#pragma once

#include <memory>
#include <span>

#include <karst/layout.hpp>

namespace karst::detail {

/// Heights from `least` to `most`.
struct HeightRange {
    double least = 0, most = 0;
};

/// A rectangle of ground.
struct Area {
    double min_x = 0, min_z = 0, max_x = 0, max_z = 0;
};

/// The surface of a terrain: a pure function, in metres from the volume's centre.
class Heights {
public:
    virtual ~Heights() = default;

    /// The height at every (x, z), row after row. Both lists rise.
    virtual void sample(std::span<const double> xs, std::span<const double> zs,
                        std::span<float> out) const = 0;
    /// Holds every height of the area.
    virtual HeightRange range(const Area& area) const = 0;
};

std::unique_ptr<Heights> make_preset(Preset preset, std::uint64_t seed, Vec3 size);

/// `terrain` has a heightmap, a scale and an offset.
std::unique_ptr<Heights> make_mapped_heights(const Terrain& terrain, Vec3 size);

}  // namespace karst::detail
