#include "edit/edit_codec.hpp"

namespace karst::detail {
namespace {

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
    std::vector<Solid> solids(in.natural(VoxelEdit::max_solids));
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

}  // namespace

void write_edit(ByteWriter& out, const VoxelEdit& edit) {
    out.natural(static_cast<std::uint64_t>(edit.operation));
    write_solids(out, edit.solids);
    if (edit.operation == Operation::remove) return;
    out.natural(edit.material.value - 1U);
    write_solids(out, edit.clips);
}

VoxelEdit read_edit(ByteReader& in, const Palette& palette) {
    VoxelEdit edit;
    edit.operation = in.choice(Operation::add);
    edit.solids = read_solids(in);
    if (edit.operation == Operation::remove) return edit;
    edit.material = {static_cast<std::uint8_t>(in.natural(palette.materials().size() - 1) + 1)};
    edit.clips = read_solids(in);
    return edit;
}

}  // namespace karst::detail
