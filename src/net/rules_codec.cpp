#include "net/rules_codec.hpp"

#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

constexpr std::uint64_t cue_kinds = 3;

void write_names(ByteWriter& out, const std::vector<std::string>& names) {
    out.natural(names.size());
    for (const std::string& name : names) out.text(name);
}

std::vector<std::string> read_names(ByteReader& in) {
    std::vector<std::string> names(in.count());
    for (std::string& name : names) name = in.text();
    return names;
}

bool read_flag(ByteReader& in) { return in.natural(1) != 0; }

}  // namespace

void write_tool(ByteWriter& out, const ToolShape& tool) {
    out.natural(static_cast<std::uint64_t>(tool.form)).natural(tool.size ? 1 : 0);
    if (tool.size) out.real(tool.size->x).real(tool.size->y).real(tool.size->z);
    out.real(tool.offset).natural(tool.power);
    out.real(tool.smoothing.radius).real(tool.smoothing.floor).real(tool.smoothing.walls);
}

ToolShape read_tool(ByteReader& in) {
    ToolShape tool{.form = in.choice(ToolForm::capsule)};
    if (read_flag(in)) tool.size = Vec3{in.real(), in.real(), in.real()};
    tool.offset = in.real();
    tool.power = static_cast<int>(in.natural(UINT8_MAX));
    tool.smoothing = {in.real(), in.real(), in.real()};
    return tool;
}

void write_rules(ByteWriter& out, const DiggerDef& def) {
    for (const double number : {def.reach, def.pitch_offset, def.brush.radius, def.brush.strength,
                                def.brush.falloff, def.interval, def.max_rate})
        out.real(number);
    for (const bool flag :
         {def.may_build, def.may_paint, def.may_sculpt, def.may_undo, def.may_enter, def.may_carve})
        out.natural(flag ? 1 : 0);
    out.natural(static_cast<std::uint64_t>(def.targeting)).natural(def.burst);
    write_names(out, def.build_materials);
    write_names(out, def.paint_materials);
    out.natural(def.tool ? 1 : 0);
    if (def.tool) write_tool(out, *def.tool);
    out.natural(def.supply ? 1 : 0);
    if (!def.supply) return;
    out.real(def.supply->gain)
        .real(def.supply->cost)
        .real(def.supply->start)
        .natural(def.supply->cap ? 1 : 0);
    if (def.supply->cap) out.real(*def.supply->cap);
}

DiggerDef read_rules(ByteReader& in) {
    DiggerDef def;
    for (double* number : {&def.reach, &def.pitch_offset, &def.brush.radius, &def.brush.strength,
                           &def.brush.falloff, &def.interval, &def.max_rate})
        *number = in.real();
    for (bool* flag : {&def.may_build, &def.may_paint, &def.may_sculpt, &def.may_undo,
                       &def.may_enter, &def.may_carve})
        *flag = read_flag(in);
    def.targeting = in.choice(Targeting::body);
    def.burst = static_cast<int>(in.natural(INT32_MAX));
    def.build_materials = read_names(in);
    def.paint_materials = read_names(in);
    if (read_flag(in)) def.tool = read_tool(in);
    if (!read_flag(in)) return def;
    def.supply = SupplyDef{in.real(), in.real(), in.real()};
    if (read_flag(in)) def.supply->cap = in.real();
    return def;
}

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
