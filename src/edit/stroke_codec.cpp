#include "edit/stroke.hpp"

namespace karst::detail {
namespace {

template <class Parts>
void write_parts(ByteWriter& out, const Parts& parts) {
    for (const std::int64_t part : parts) out.integer(part);
}

void read_lengths(ByteReader& in, std::span<std::int64_t> parts) {
    for (std::int64_t& part : parts) part = in.integer(Solid::max_length);
}

std::int64_t read_length(ByteReader& in, std::int64_t least) {
    return least + static_cast<std::int64_t>(in.natural(Solid::max_length - least));
}

// Most volumes stand upright, and pay one byte for it.
void write_up(ByteWriter& out, const Axis& up) {
    out.natural(up == y_axis ? 0 : 1);
    if (up != y_axis) write_parts(out, up);
}

Axis read_up(ByteReader& in) {
    if (in.natural(1) == 0) return y_axis;
    Axis up{};
    for (std::int16_t& part : up) part = static_cast<std::int16_t>(in.integer(INT16_MAX));
    if (up == Axis{}) in.fail();
    return up;
}

}  // namespace

void write_stroke(ByteWriter& out, const Stroke& stroke) {
    out.natural(static_cast<std::uint64_t>(stroke.kind));
    write_parts(out, stroke.centre);
    out.natural(stroke.radius - 1).byte(stroke.falloff).integer(stroke.step);
    out.natural(stroke.pass_count);
    out.natural(stroke.first_pass ? std::uint64_t{*stroke.first_pass} + 1 : 0);
    out.natural(stroke.material.value);
    if (stroke.is_prism()) {
        write_up(out, stroke.up);
        out.natural(stroke.half_height - 1);
    }
    if (stroke.kind == Stroke::Kind::level) {
        write_parts(out, stroke.run);
        write_parts(out, stroke.levels);
    } else if (stroke.kind == Stroke::Kind::noise) {
        out.natural(stroke.wavelength - Stroke::min_wavelength).natural(stroke.seed);
        out.natural(stroke.octaves - 1);
    } else if (stroke.kind == Stroke::Kind::erode) {
        write_parts(out.natural(stroke.seed), stroke.origin);
    } else if (stroke.kind == Stroke::Kind::slump) {
        out.natural(stroke.slope - 1);
    } else if (stroke.kind == Stroke::Kind::terrace) {
        out.natural(stroke.rise - Solid::unit).integer(stroke.levels[0]);
    }
}

Stroke read_stroke(ByteReader& in, const Palette& palette) {
    Stroke stroke;
    stroke.kind = in.choice(Stroke::Kind::terrace);
    read_lengths(in, stroke.centre);
    stroke.radius = read_length(in, 1);
    stroke.falloff = in.byte();
    stroke.step = static_cast<std::int32_t>(in.integer(Stroke::max_step(stroke.kind)));
    stroke.pass_count = static_cast<int>(in.natural(Stroke::max_passes));
    if (const std::uint64_t first = in.natural(std::uint64_t{UINT32_MAX} + 1); first != 0) {
        stroke.first_pass = static_cast<std::uint32_t>(first - 1);
    }
    stroke.material = {static_cast<std::uint8_t>(in.natural(palette.materials().size()))};
    if (stroke.is_prism()) {
        stroke.up = read_up(in);
        stroke.half_height = read_length(in, 1);
    }
    if (stroke.kind == Stroke::Kind::level) {
        read_lengths(in, stroke.run);
        read_lengths(in, stroke.levels);
    } else if (stroke.kind == Stroke::Kind::noise) {
        stroke.wavelength = read_length(in, Stroke::min_wavelength);
        stroke.seed = static_cast<std::uint32_t>(in.natural(UINT32_MAX));
        stroke.octaves = static_cast<int>(in.natural(Stroke::max_octaves - 1)) + 1;
    } else if (stroke.kind == Stroke::Kind::erode) {
        stroke.seed = static_cast<std::uint32_t>(in.natural(UINT32_MAX));
        for (std::int32_t& part : stroke.origin)
            part = static_cast<std::int32_t>(in.integer(1 << 29));
    } else if (stroke.kind == Stroke::Kind::slump) {
        stroke.slope = read_length(in, 1);
    } else if (stroke.kind == Stroke::Kind::terrace) {
        stroke.rise = read_length(in, Solid::unit);
        stroke.levels[0] = in.integer(Solid::max_length);
    }
    if (stroke.work() > Stroke::max_work || palette.is_bedrock(stroke.material.value)) in.fail();
    return in.failed() ? Stroke{} : stroke;
}

void write_smoothing(ByteWriter& out, const DigSmoothing& smoothing) {
    out.natural(smoothing.radius);
    if (smoothing.radius == 0) return;
    out.byte(smoothing.floor).byte(smoothing.walls);
    write_up(out, smoothing.up);
}

DigSmoothing read_smoothing(ByteReader& in) {
    DigSmoothing smoothing;
    smoothing.radius = static_cast<std::int64_t>(in.natural(DigSmoothing::max_radius));
    if (smoothing.radius == 0) return smoothing;
    smoothing.floor = in.byte();
    smoothing.walls = in.byte();
    smoothing.up = read_up(in);
    return smoothing;
}

}  // namespace karst::detail
