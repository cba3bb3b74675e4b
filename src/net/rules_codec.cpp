#include "net/rules_codec.hpp"

#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr std::uint64_t cue_kinds = 3;

template <class Def>
Def read_changes(ByteReader& in) {
    Def def;
    if (!restore_fields(def, read_settings(in)).empty()) in.fail();
    return def;
}

}  // namespace

void write_tool(ByteWriter& out, const ToolShape& tool) {
    write_settings(out, changed_settings(tool));
}

ToolShape read_tool(ByteReader& in) { return read_changes<ToolShape>(in); }

void write_rules(ByteWriter& out, DiggerDef def) {
    def.throw_reach = DiggerDef{}.throw_reach;
    write_settings(out, changed_settings(def));
}

DiggerDef read_rules(ByteReader& in) { return read_changes<DiggerDef>(in); }

void write_cue(ByteWriter& out, const Cue& cue) {
    out.natural(cue.author.value * cue_kinds + static_cast<std::uint64_t>(cue.kind))
        .byte(cue.material.value);
    for (const double part : parts(cue.normal))
        out.byte(static_cast<std::uint8_t>(std::lround(127 + 127 * part)));
}

Cue read_cue(ByteReader& in, const VolumeState* volume, WorldPos place) {
    const std::uint64_t code = in.natural(UINT32_MAX * cue_kinds);
    Cue cue{static_cast<Cue::Kind>(code % cue_kinds),
            {static_cast<std::uint32_t>(code / cue_kinds)},
            volume != nullptr ? volume->id() : VolumeId{},
            place};
    cue.material = {in.byte()};
    cue.normal = normalized({in.byte() - 127.0, in.byte() - 127.0, in.byte() - 127.0});
    if (cue.material.value > (volume != nullptr ? volume->palette().materials().size() : 0))
        in.fail();
    return cue;
}

void write_position(ByteWriter& out, WorldPos position) {
    out.real(position.x).real(position.y).real(position.z);
}

WorldPos read_position(ByteReader& in) {
    const WorldPos position{in.real(), in.real(), in.real()};
    if (!std::isfinite(length(position - WorldPos{}))) in.fail();
    return position;
}

void write_edited(ByteWriter& out, const Edited& edited) {
    out.natural(edited.volume.value).natural(edited.voxels);
    write_position(out, edited.bounds.min);
    write_position(out, edited.bounds.max);
    const Amounts& taken = edited.carved.empty() ? edited.dug : edited.carved;
    for (const Amounts* amounts : {&taken, &edited.built, &edited.fell})
        write_amounts(out, *amounts);
}

Edited read_edited(ByteReader& in, const VolumeSet& volumes) {
    Edited edited{.volume = read_id<VolumeId>(in),
                  .voxels = static_cast<std::int64_t>(in.natural(INT64_MAX))};
    edited.bounds = {read_position(in), read_position(in)};
    for (Amounts* amounts : {&edited.dug, &edited.built, &edited.fell})
        *amounts = read_amounts(in, volumes);
    if (const VolumeState* volume = volumes.find(edited.volume);
        volume != nullptr && !volume->traits().is_counted)
        std::swap(edited.dug, edited.carved);
    return edited;
}

}  // namespace karst::detail
