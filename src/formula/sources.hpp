#pragma once

#include "formula/program.hpp"

namespace karst::detail::formula {

/// Coordinates are clamped to the range in which noise is defined.
inline double tamed_coordinate(double value) { return std::min(std::max(value, -1e15), 1e15); }

/// A function of one to three coordinates that needs them as doubles.
class Source {
public:
    using Coordinates = std::array<std::span<const double>, 3>;
    struct Extent {
        double least = 0, most = 0;
    };
    using Box = std::array<Extent, 3>;

    explicit Source(std::size_t dimensions) : dimensions_(dimensions) {}
    virtual ~Source() = default;

    std::size_t dimensions() const { return dimensions_; }

    /// Point i has item i of each list.
    virtual void at_points(const Coordinates& points, std::span<float> out) const = 0;
    /// The same bits for every combination, with the first coordinate running fastest. False if it
    /// has no quicker way for that.
    virtual bool on_grid(const Coordinates& /*lines*/, std::span<float> /*out*/) const {
        return false;
    }
    /// Holds every value in the box.
    virtual Interval range(const Box& box) const = 0;

private:
    std::size_t dimensions_;
};

using SharedSource = std::shared_ptr<const Source>;

/// Functions of one coordinate.
enum class Plain {
    itself,
    floor,
    fraction,
    sine,  ///< Of whole turns.
};
SharedSource make_plain(Plain function);

struct NoiseDef {
    std::size_t dimensions = 2;
    std::uint64_t seed = 0;
    std::size_t first = 0, count = 1;  ///< Of the octaves in the seed's series.
    double gain = 0.5;
};
SharedSource make_noise(const NoiseDef& def);
/// A number from 0 to 1 for each cell between whole coordinates.
SharedSource make_random(std::size_t dimensions, std::uint64_t seed);

}  // namespace karst::detail::formula
