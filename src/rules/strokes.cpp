#include "rules/strokes.hpp"

namespace karst::detail {
namespace {

std::int64_t to_units(double voxels, std::int64_t least = -Solid::max_length) {
    return static_cast<std::int64_t>(std::clamp(std::floor(voxels * Solid::unit + 0.5),
                                                static_cast<double>(least),
                                                double{Solid::max_length}));
}

std::array<std::int64_t, 3> to_units(Vec3 v) {
    return {to_units(v.x), to_units(v.y), to_units(v.z)};
}

std::uint8_t to_byte(double share) {
    return static_cast<std::uint8_t>(floor_to_grid(share * 255 + 0.5));
}

/// A world's direction in a volume's space.
Vec3 turned_into(const Frame& frame, Vec3 direction) {
    return frame.transform().rotation.inverse() * direction;
}

Stroke::Kind kind_of(Brush brush) {
    switch (brush) {
        case Brush::raise:
        case Brush::lower: return Stroke::Kind::lift;
        case Brush::flatten:
        case Brush::ramp: return Stroke::Kind::level;
        case Brush::smooth: return Stroke::Kind::smooth;
        case Brush::noise: return Stroke::Kind::noise;
        case Brush::amount: break;
    }
    return Stroke::Kind::amount;
}

/// Cuts the move of a stroke, or of each step of a held brush, into equal passes.
void set_passes(Stroke& stroke, const Sculpt& sculpt, double voxels, HeldSteps steps) {
    const double move =
        std::abs(voxels) * Stroke::step_unit / (sculpt.held ? HeldBrush::steps_per_second : 1);
    const double most = Stroke::max_step(stroke.kind);
    const double passes = std::clamp(std::ceil(move / most), 1.0, double{Stroke::max_passes});
    const auto step = static_cast<std::int32_t>(std::min(std::ceil(move / passes), most));
    stroke.step = voxels < 0 || sculpt.brush == Brush::lower ? -step : step;
    stroke.pass_count = static_cast<int>(
        std::min(passes * (sculpt.held ? steps.count : 1), double{Stroke::max_passes}));
    if (sculpt.held) stroke.first_pass = steps.first * static_cast<std::uint32_t>(passes);
}

void set_prism(Stroke& stroke, const Sculpt& sculpt, const Frame& frame) {
    const double size = frame.voxel_size();
    const bool tilted = sculpt.brush == Brush::flatten && !sculpt.height;
    stroke.up = to_axis(turned_into(frame, tilted ? sculpt.normal : Vec3{.y = 1}));
    // One stroke must not carry the surface out of its own reach.
    double reach = sculpt.radius + (sculpt.held ? 0 : sculpt.strength);
    if (sculpt.brush == Brush::ramp) {
        const Vec3 line = sculpt.end - sculpt.centre;
        stroke.centre = to_units(frame.to_voxels(sculpt.centre + Vec3{.y = line.y / 2}));
        stroke.run = to_units(turned_into(frame, {line.x, 0, line.z}) / size);
        stroke.levels = {to_units(-line.y / 2 / size), to_units(line.y / 2 / size)};
        reach += std::abs(line.y) / 2;
    } else if (sculpt.brush == Brush::flatten && sculpt.height) {
        stroke.levels.fill(to_units((*sculpt.height - sculpt.centre.y) / size));
    }
    stroke.half_height = to_units(reach / size, 1);
}

}  // namespace

HeldSteps HeldBrush::advance(double seconds) {
    remainder_ += seconds * steps_per_second;
    const HeldSteps steps{floor_to_grid(remainder_), taken_};
    remainder_ -= steps.count;
    taken_ += steps.count;
    return steps;
}

Stroke to_stroke(const Sculpt& sculpt, const Frame& frame, MaterialId material, HeldSteps steps) {
    Stroke stroke{.kind = kind_of(sculpt.brush),
                  .centre = to_units(frame.to_voxels(sculpt.centre)),
                  .radius = to_units(sculpt.radius / frame.voxel_size(), 1),
                  .falloff = to_byte(sculpt.falloff),
                  .material = material};
    set_passes(stroke, sculpt, sculpt.strength / frame.voxel_size(), steps);
    if (stroke.is_prism()) set_prism(stroke, sculpt, frame);
    if (stroke.kind == Stroke::Kind::noise) {
        stroke.wavelength =
            to_units(sculpt.wavelength / frame.voxel_size(), Stroke::min_wavelength);
        stroke.seed = sculpt.seed;
    }
    return stroke;
}

DigSmoothing to_smoothing(const Smoothing& smoothing, const Frame& frame) {
    const DigSmoothing resolved{
        std::min(to_units(smoothing.radius / frame.voxel_size()), DigSmoothing::max_radius),
        to_byte(smoothing.floor), to_byte(smoothing.walls), to_axis(turned_into(frame, {.y = 1}))};
    const bool on = resolved.radius > 0 && (resolved.floor > 0 || resolved.walls > 0);
    return on ? resolved : DigSmoothing{};
}

}  // namespace karst::detail
