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

/// Where some of a heightmap's samples lie in the whole.
struct Window {
    int column = 0, row = 0;
    int whole_columns = 0, whole_rows = 0;
};
/// `offset + scale × sample`, over a volume of that size. With a window, only the cells that
/// have all their sixteen samples in it may be sampled.
std::unique_ptr<Heights> make_mapped_heights(std::shared_ptr<const Heightmap> map, double scale,
                                             double offset, Vec3 size,
                                             std::optional<Window> window = {});

/// Of a complete terrain with no generator: its preset or heightmap, or `ground` if that is not
/// null, with its base level and detail.
std::shared_ptr<const Heights> make_heights(const Terrain& terrain, Vec3 size,
                                            std::shared_ptr<const Heights> ground);

}  // namespace karst::detail
