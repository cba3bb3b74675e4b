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

/// The relief and the feature size of a preset, in metres.
struct Landscape {
    double relief = 0, feature_size = 0;
};

Landscape landscape_of(const Terrain& terrain, Vec3 size);
std::unique_ptr<Heights> make_preset(Preset preset, std::uint64_t seed, const Landscape& scale);

/// `offset + scale × sample`, over a volume of that size.
std::unique_ptr<Heights> make_mapped_heights(std::shared_ptr<const Heightmap> map, double scale,
                                             double offset, Vec3 size);

/// Of a complete terrain with no generator: its preset or heightmap, base level and detail.
std::unique_ptr<Heights> make_heights(const Terrain& terrain, Vec3 size);

}  // namespace karst::detail
