#include "edit/edit_codec.hpp"

namespace karst::detail {
namespace {

/// In place of a material.
constexpr std::uint64_t automatic_paint = 256;
/// Added to the number of the operation, which is below it.
constexpr std::uint64_t keeps_lowest_layer = 4;

void write_solids(ByteWriter& out, const std::vector<Solid>& solids) {
    out.natural(solids.size());
    for (const Solid& solid : solids) {
        out.natural(static_cast<std::uint64_t>(solid.kind));
        for (const std::int64_t part : solid.centre) out.integer(part);
        out.natural(solid.half_size[0] - 1);
        if (solid.kind == Solid::Kind::sphere) continue;
        out.natural(solid.half_size[1] - 1).natural(solid.half_size[2] - 1);
        for (const std::int16_t part : solid.turn) out.integer(part);
    }
}

std::vector<Solid> read_solids(ByteReader& in) {
    const auto length = [&] {
        return static_cast<std::int64_t>(in.natural(Solid::max_length)) + 1;
    };
    std::vector<Solid> solids(static_cast<std::size_t>(in.natural(VoxelEdit::max_solids)));
    for (Solid& solid : solids) {
        solid.kind = in.choice(Solid::Kind::capsule);
        for (std::int64_t& part : solid.centre) part = in.integer(Solid::max_length);
        solid.half_size.fill(length());
        if (solid.kind == Solid::Kind::sphere) continue;
        solid.half_size[1] = length();
        solid.half_size[2] = length();
        for (std::int16_t& part : solid.turn)
            part = static_cast<std::int16_t>(in.integer(INT16_MAX));
        if (solid.turn == decltype(solid.turn){}) in.fail();
    }
    return solids;
}

void write_operation(ByteWriter& out, const Remove& remove) {
    write_smoothing(out.natural(remove.power - 1U), remove.smoothing);
}
void write_operation(ByteWriter& out, const Add& add) { out.natural(add.material.value - 1U); }
void write_operation(ByteWriter& out, const Repaint& repaint) {
    out.natural(repaint.is_automatic ? automatic_paint : repaint.material.value)
        .natural(repaint.weight - 1U);
}
void write_operation(ByteWriter& out, const Stroke& stroke) { write_stroke(out, stroke); }
// A paste travels as the chunks that it changed; see can_write.
void write_operation(ByteWriter& /*out*/, const Replace& /*replace*/) {}

Repaint read_repaint(ByteReader& in, std::size_t materials) {
    const std::uint64_t material = in.natural(automatic_paint);
    if (material > materials && material != automatic_paint) in.fail();
    return {{static_cast<std::uint8_t>(material > materials ? 0 : material)},
            static_cast<std::uint8_t>(in.natural(254) + 1),
            material == automatic_paint};
}

decltype(VoxelEdit::operation) read_operation(ByteReader& in, std::uint64_t number,
                                              const Palette& palette) {
    const auto byte = [&](std::size_t least, std::size_t most) {
        return static_cast<std::uint8_t>(in.natural(most - least) + least);
    };
    const std::size_t materials = palette.materials().size();
    switch (number) {
        case 0: return Remove{byte(1, 255), read_smoothing(in)};
        case 1: return Add{{byte(1, materials)}};
        case 2: return read_repaint(in, materials);
        default: return read_stroke(in, palette);
    }
}

}  // namespace

bool can_write(const VoxelEdit& edit) {
    const auto* stroke = std::get_if<Stroke>(&edit.operation);
    if (stroke != nullptr && stroke->image) return false;
    return edit.models.empty() && !std::holds_alternative<Replace>(edit.operation) &&
           edit.clips.size() <= VoxelEdit::max_solids;
}

void write_edit(ByteWriter& out, const VoxelEdit& edit) {
    out.natural(edit.operation.index() + (edit.keeps_lowest_layer ? keeps_lowest_layer : 0));
    std::visit([&](const auto& operation) { write_operation(out, operation); }, edit.operation);
    write_solids(out, edit.solids);
    write_solids(out, edit.clips);
}

VoxelEdit read_edit(ByteReader& in, const Palette& palette) {
    const std::uint64_t kind = in.natural(2 * keeps_lowest_layer - 1);
    return {.operation = read_operation(in, kind % keeps_lowest_layer, palette),
            .solids = read_solids(in),
            .clips = read_solids(in),
            .keeps_lowest_layer = kind >= keeps_lowest_layer};
}

}  // namespace karst::detail
