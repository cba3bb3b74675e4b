#include "rules/strokes.hpp"

#include "edit/brush_image.hpp"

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
        case Brush::erode: return Stroke::Kind::erode;
        case Brush::slump: return Stroke::Kind::slump;
        case Brush::terrace: return Stroke::Kind::terrace;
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

/// In the world: the axis of the prism, and the normal of the image.
Vec3 axis_of(const Sculpt& sculpt) {
    const bool is_tilted = sculpt.brush == Brush::smooth || sculpt.brush == Brush::noise ||
                           sculpt.brush == Brush::amount ||
                           (sculpt.brush == Brush::flatten && !sculpt.height);
    return is_tilted ? sculpt.normal : Vec3{.y = 1};
}

std::shared_ptr<const BrushImage> image_of(const Sculpt& sculpt, const Frame& frame,
                                           double radius) {
    const Vec3 normal = normalized(axis_of(sculpt));
    const Vec3 east = std::abs(normal.x) < 0.9 ? Vec3{.x = 1} : Vec3{.z = -normal.x};
    const Vec3 across = normalized(east - normal * dot(east, normal));
    const Vec3 turned = across * cos_degrees(sculpt.image_turn) +
                        cross(normal, across) * sin_degrees(sculpt.image_turn);
    return std::make_shared<const BrushImage>(*sculpt.image, radius, sculpt.falloff,
                                              turned_into(frame, turned),
                                              turned_into(frame, cross(turned, normal)));
}

void set_own_fields(Stroke& stroke, const Sculpt& sculpt, const Frame& frame) {
    const double size = frame.voxel_size();
    if (stroke.kind == Stroke::Kind::noise) {
        stroke.wavelength = to_units(sculpt.wavelength / size, Stroke::min_wavelength);
        stroke.seed = sculpt.seed;
        while (stroke.octaves < sculpt.octaves &&
               stroke.wavelength >> stroke.octaves >= Stroke::min_wavelength)
            ++stroke.octaves;
    } else if (stroke.kind == Stroke::Kind::erode) {
        const WorldPos origin = frame.to_world(Vec3{0.5, 0.5, 0.5});
        stroke.seed = sculpt.seed;
        stroke.origin = {floor_to_grid(origin.x / size + 0.25),
                         floor_to_grid(origin.z / size + 0.25)};
    } else if (stroke.kind == Stroke::Kind::slump) {
        stroke.slope = to_units(sin_degrees(sculpt.angle) / cos_degrees(sculpt.angle), 1);
    } else if (stroke.kind == Stroke::Kind::terrace) {
        const double rise = std::max(sculpt.step_height, size);
        const double level = sculpt.height.value_or(0) - sculpt.centre.y;
        stroke.rise = to_units(rise / size, Solid::unit);
        stroke.levels[0] = to_units((level - std::floor(level / rise + 0.5) * rise) / size);
    }
}

void set_prism(Stroke& stroke, const Sculpt& sculpt, const Frame& frame) {
    const double size = frame.voxel_size();
    stroke.up = to_axis(turned_into(frame, axis_of(sculpt)));
    // One stroke must not carry the surface out of its own reach.
    double reach = sculpt.radius + (sculpt.held ? 0 : std::abs(sculpt.strength));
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
    if (sculpt.image) stroke.image = image_of(sculpt, frame, in_voxels(stroke.radius));
    if (stroke.is_prism()) set_prism(stroke, sculpt, frame);
    set_own_fields(stroke, sculpt, frame);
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
