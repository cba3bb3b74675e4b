#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include <karst/export.h>
#include <karst/layout.hpp>
#include <karst/result.hpp>

namespace karst {

/// A game's own ground. It is called on any thread, and must give the same bits for a point every
/// time, in any block and on every machine. Points are metres from the volume's centre, along its
/// own axes.
class Generator {
public:
    /// Every (x, y, z) of three rising lists. The two arrays run along X, then Y, then Z.
    struct Points {
        std::span<const double> xs, ys, zs;
        /// To fill: negative in rock, and near the surface in proportion to the distance from it.
        std::span<float> density;
        /// All none at first, which asks for the terrain's cover, layers and fill.
        std::span<MaterialId> material;
    };
    enum class Holds { air, rock, either };

    virtual ~Generator() = default;

    virtual void generate(const Points& points) const = 0;
    /// What is known of a box at a glance. Without it, all of the volume in view is generated.
    virtual Holds holds(Vec3 /*min*/, Vec3 /*max*/) const { return Holds::either; }
};

/// A generator of one point at a time. `steepness` bounds how much the density changes in a metre,
/// which tells where there is no surface; 0 if that is not known.
KARST_API std::shared_ptr<const Generator> make_generator(
    std::function<double(Vec3)> density, std::function<MaterialId(Vec3)> material = {},
    double steepness = 0);

/// Called on the host's thread whenever a volume names it. The palette's first has id 1.
using GeneratorSetUp = std::function<Result<std::shared_ptr<const Generator>>(
    const VolumeDef& volume, std::span<const MaterialDef> palette)>;
using Generators = std::map<std::string, GeneratorSetUp>;

}  // namespace karst
