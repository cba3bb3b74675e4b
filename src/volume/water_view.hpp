#pragma once

#include <optional>

#include <karst/query.hpp>
#include <karst/result.hpp>
#include <karst/water.hpp>

namespace karst::detail {

class VolumeFinder;

/// A world's water at one moment, as its queries see it. It is safe on any thread.
class WaterView {
public:
    virtual ~WaterView() = default;

    /// False only if there is no water in the box. It reads nothing.
    virtual bool may_reach(const Bounds& box) const = 0;
    /// Brings the water in the box into memory.
    virtual Result<> load(const Bounds& box) const = 0;
    /// No water there reaches up to it. It reads nothing.
    virtual double top_at(double x, double z) const = 0;
    /// It may take a point that lies just inside the rock for one in the water beside it.
    virtual Result<std::optional<WaterSample>> at(const VolumeFinder& volumes,
                                                  WorldPos point) const = 0;
    /// The same for an update: where the water is not in memory, it answers from a coarser grid.
    virtual std::optional<WaterSample> roughly_at(const VolumeFinder& volumes,
                                                  WorldPos point) const = 0;
    /// The ray's direction has unit length. It ignores rock.
    virtual Result<std::optional<Hit>> cast(const VolumeFinder& volumes, const Ray& ray) const = 0;
};

}  // namespace karst::detail
