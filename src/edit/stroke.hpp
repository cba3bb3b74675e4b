#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include <karst/ids.hpp>

#include "core/bytes.hpp"
#include "field/palette.hpp"
#include "field/solid.hpp"

// Brushes in a volume's own space and in whole numbers. Lengths are in Solid::unit.
namespace karst::detail {

struct BrushImage;

/// A direction of any length above 0.
using Axis = std::array<std::int16_t, 3>;

inline constexpr Axis y_axis = {0, INT16_MAX, 0};

Axis to_axis(Vec3 direction);
Vec3 direction_of(const Axis& axis);
constexpr double in_voxels(std::int64_t length) {
    return static_cast<double>(length) / Solid::unit;
}
constexpr Vec3 in_voxels(const std::array<std::int64_t, 3>& v) {
    return {in_voxels(v[0]), in_voxels(v[1]), in_voxels(v[2])};
}

/// Some passes of a brush, each of which moves the surface by half a voxel at most.
struct Stroke {
    /// `smooth`, `noise` and `amount` work in a sphere, unless they have an image; the others in a
    /// prism along `up`.
    enum class Kind : std::uint8_t { lift, level, smooth, noise, amount, erode, slump, terrace };

    /// It reads this many voxels around `box()`.
    static constexpr int margin = 4;
    /// Where ground goes on past a volume's extent, it is worked out this many voxels into that.
    static constexpr int overrun = 6;
    /// The same for erosion, whose streams come from far away.
    static constexpr int stream_overrun = 48;
    static constexpr int max_octaves = 8;
    /// `step` is in this many parts of a voxel.
    static constexpr std::int32_t step_unit = 1 << 24;
    static constexpr int max_passes = 1 << 24;
    static constexpr std::int64_t min_wavelength = 3 * Solid::unit;
    /// A stroke with more `work()` cannot be read from bytes.
    static constexpr double max_work = 1 << 28;

    /// Beyond this a pass is unstable, or reaches past the band of distances.
    static constexpr std::int32_t max_step(Kind of) {
        return step_unit / (of == Kind::smooth ? 8 : 2);
    }

    Kind kind = Kind::lift;
    std::array<std::int64_t, 3> centre{};
    std::int64_t radius = Solid::unit;
    std::uint8_t falloff = 255;  ///< The part of the radius, of 255, over which it fades.
    std::int32_t step = 0;       ///< The move of one pass. To lift and for amounts, < 0 removes.
    int pass_count = 1;
    /// Of a held brush: its place in the sequence that decides how moves are rounded.
    std::optional<std::uint32_t> first_pass;
    MaterialId material;  ///< Of new rock. None: that of the rock beside it.

    Axis up = y_axis;
    std::int64_t half_height = Solid::unit;  ///< Of the prism.

    /// To level: the prism is drawn out from the centre along this, which is square to `up`.
    std::array<std::int64_t, 3> run{};
    /// To level: the heights to reach, over the centre, at the start and the end of the run.
    /// To terrace: the first is the height of one step.
    std::array<std::int64_t, 2> levels{};

    std::int64_t wavelength = min_wavelength;  ///< Of noise.
    std::uint32_t seed = 0;                    ///< Of noise and erosion.
    int octaves = 1;                           ///< Of noise.
    /// To erode: added to a column's place, so that streams wander alike in volumes that meet.
    std::array<std::int32_t, 2> origin{};
    std::int64_t slope = Solid::unit;  ///< To slump: the greatest rise in a voxel.
    std::int64_t rise = Solid::unit;   ///< To terrace: from one step to the next.

    /// If set, it takes the place of the disc and the falloff. It has no bytes.
    std::shared_ptr<const BrushImage> image;

    /// Whether it moves only the top of the ground, as a height field.
    bool works_on_heights() const { return kind >= Kind::erode; }
    bool is_prism() const { return kind <= Kind::level || works_on_heights() || image != nullptr; }
    int own_overrun() const { return kind == Kind::erode ? stream_overrun : overrun; }
    int passes() const { return pass_count; }
    /// Every voxel that it can change.
    VoxelBox box() const;
    /// The voxels that it reads, times its passes. A column of a height field counts as 64 more.
    double work() const;

    friend bool operator==(const Stroke&, const Stroke&) = default;
};

struct DigSmoothing {
    static constexpr std::int64_t max_radius = 128 * Solid::unit;

    std::int64_t radius = 0;              ///< 0 turns it off.
    std::uint8_t floor = 255, walls = 0;  ///< How much, of 255.
    Axis up = y_axis;

    /// What it can change around one dug solid. It reads Stroke::margin more.
    VoxelBox box_around(const Solid& solid) const;

    friend bool operator==(const DigSmoothing&, const DigSmoothing&) = default;
};

// docs/protocol.md gives the bytes. What is read without a failure is safe to apply.
void write_stroke(ByteWriter& out, const Stroke& stroke);
Stroke read_stroke(ByteReader& in, const Palette& palette);
void write_smoothing(ByteWriter& out, const DigSmoothing& smoothing);
DigSmoothing read_smoothing(ByteReader& in);

}  // namespace karst::detail
