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

/// A game's own procedural ground. Karst calls it on any thread. It must give the same bits for a
/// point every time, in any block and on every machine. Points are in metres from the volume's
/// centre, along the volume's own axes.
class Generator {
public:
    /// A block of points to generate. The output arrays run along X, then Y, then Z.
    struct Points {
        /// Ascending coordinates; the block has every combination.
        std::span<const double> xs, ys, zs;
        /// To fill: negative in rock, and near the surface proportional to the distance from it.
        std::span<float> density;
        /// May be filled. It starts as zeros, which ask for the terrain's cover, layers and fill.
        std::span<MaterialId> material;
    };
    /// What a box of the ground contains.
    enum class Holds {
        air,     ///< Certainly no rock.
        rock,    ///< Certainly no air.
        either,  ///< Both, or not known. This answer is always safe.
    };

    virtual ~Generator() = default;

    /// Fills `points.density`, and `points.material` if it wishes.
    virtual void generate(const Points& points) const = 0;
    /// A quick, conservative test that lets Karst skip boxes with no surface. Without it, all of
    /// the volume in view is generated.
    virtual Holds holds(Vec3 /*min*/, Vec3 /*max*/) const { return Holds::either; }
};

/// Makes a Generator from functions of one point. `steepness` is the most that the density changes
/// in a metre, which lets Karst skip empty space; pass 0 if that is not known.
KARST_API std::shared_ptr<const Generator> make_generator(
    std::function<double(Vec3)> density, std::function<MaterialId(Vec3)> material = {},
    double steepness = 0);

/// Makes the Generator for one volume. Karst calls it on the host's thread whenever a volume names
/// it. The first material of `palette` has id 1.
using GeneratorSetUp = std::function<Result<std::shared_ptr<const Generator>>(
    const VolumeDef& volume, std::span<const MaterialDef> palette)>;
/// Set-up functions, under the names that Terrain::generator uses.
using Generators = std::map<std::string, GeneratorSetUp>;

}  // namespace karst
