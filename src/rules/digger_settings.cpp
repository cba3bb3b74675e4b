#include "rules/digger_settings.hpp"

#include "core/bytes.hpp"
#include "rules/place_rules.hpp"
#include "save/layout_fields.hpp"

// Saves hold the names of these settings, so they never change. Each is there for every definition,
// so that two can be compared, and what makes sense only as a whole is one setting.
namespace karst::detail {
namespace {

template <class Io, class Part, class Fields>
void optional_setting(Io& io, const std::string& key, std::optional<Part>& part, Fields&& fields) {
    bool is_on = part.has_value();
    Part value = part.value_or(Part{});
    io.choice(key, is_on, switch_names);
    fields(value);
    part = is_on ? std::optional(value) : std::nullopt;
}

template <class Io>
void names_setting(Io& io, const std::string& key, std::vector<std::string>& names) {
    ByteWriter out;
    for (const std::string& name : names) out.text(name);
    std::string joined = text_in(out.bytes());
    io.field(key, joined);
    names.clear();
    for (ByteReader in(bytes_of(joined)); !in.at_end() && !in.failed();) names.push_back(in.text());
}

template <class Io>
void size_setting(Io& io, const std::string& key, std::optional<Vec3>& size) {
    ByteWriter out;
    if (size) out.real(size->x).real(size->y).real(size->z);
    std::string joined = text_in(out.bytes());
    io.field(key, joined);
    ByteReader in(bytes_of(joined));
    size = in.at_end() ? std::nullopt : std::optional(Vec3{in.real(), in.real(), in.real()});
}

template <class Io>
void digger_fields(Io& io, DiggerDef& def) {
    constexpr std::array<std::string_view, 2> targetings = {"aim", "body"};
    io.field("reach", def.reach);
    io.field("throw_reach", def.throw_reach);
    io.choice("targeting", def.targeting, targetings);
    io.field("pitch_offset", def.pitch_offset);
    optional_setting(io, "tool", def.tool, [&](ToolShape& tool) {
        std::optional<Vec3> size = std::exchange(tool.size, {});
        tool_fields(io, tool);
        size_setting(io, "tool.size", size);
        tool.size = size;
    });
    io.field("brush.radius", def.brush.radius);
    io.field("brush.strength", def.brush.strength);
    io.field("brush.falloff", def.brush.falloff);
    io.choice("may_build", def.may_build, switch_names);
    io.choice("may_paint", def.may_paint, switch_names);
    io.choice("may_sculpt", def.may_sculpt, switch_names);
    io.choice("may_undo", def.may_undo, switch_names);
    io.choice("may_carve", def.may_carve, switch_names);
    io.choice("may_enter", def.may_enter, switch_names);
    names_setting(io, "build_materials", def.build_materials);
    names_setting(io, "paint_materials", def.paint_materials);
    io.field("interval", def.interval);
    io.field("max_rate", def.max_rate);
    io.field("burst", def.burst);
    optional_setting(io, "supply", def.supply, [&](SupplyDef& supply) {
        io.field("supply.gain", supply.gain);
        io.field("supply.cost", supply.cost);
        io.field("supply.start", supply.start);
        optional_setting(io, "supply.has_cap", supply.cap,
                         [&](double& cap) { io.field("supply.cap", cap); });
    });
}

Settings settings_of(DiggerDef def) {
    SettingsWriter writer;
    digger_fields(writer, def);
    return std::move(writer.settings);
}

}  // namespace

void note_changes(Settings& own, const DiggerDef& usual, const DiggerDef& before,
                  const DiggerDef& after) {
    const Settings usual_values = settings_of(usual);
    const Settings old_values = settings_of(before);
    for (const auto& [key, value] : settings_of(after)) {
        if (value == old_values.at(key)) continue;
        if (value == usual_values.at(key)) {
            own.erase(key);
        } else {
            own[key] = value;
        }
    }
}

DiggerDef with_own_settings(const DiggerDef& usual, const Settings& own) {
    DiggerDef def = usual;
    SettingsReader reader(own);
    digger_fields(reader, def);
    if (def.supply && def.supply->cap)
        def.supply->start = std::min(def.supply->start, *def.supply->cap);
    // Only a save that Karst did not write can have a setting out of its range.
    return check(def) ? def : usual;
}

}  // namespace karst::detail
