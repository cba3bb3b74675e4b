#include <fmt/format.h>

#include <algorithm>

#include "console/command.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

using Splines = std::vector<Spline>;

/// Of the volume that the first argument names.
struct SplineOwner {
    Volume volume;
    Splines splines;
};

Result<SplineOwner> spline_owner(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    if (const auto* terrain = std::get_if<Terrain>(&volume->def().base))
        return SplineOwner{*volume, terrain->splines};
    return Error{.message = fmt::format("volume {} is no terrain, so it has no splines",
                                        in_quotes(arguments.text(0)))};
}

/// The one that the second argument names.
Result<Spline*> named_spline(Result<SplineOwner>& owner, const Arguments& arguments) {
    if (!owner) return owner.error();
    const std::string& name = arguments.text(1);
    const auto found = std::ranges::find(owner->splines, name, &Spline::name);
    if (found != owner->splines.end()) return &*found;
    std::vector<std::string_view> names(owner->splines.size());
    std::ranges::transform(owner->splines, names.begin(), &Spline::name);
    return Error{ErrorCode::not_found,
                 fmt::format("unknown spline {}; {}", in_quotes(name),
                             names.empty() ? "the volume has none" : suggest(name, names))};
}

Fields spline_fields(const Volume& volume, const Spline& spline) {
    constexpr std::array kinds = {"road", "river", "tunnel"};
    const auto line = volume.trace(spline);
    double metres = 0;
    for (std::size_t i = 1; line && i < line->size(); ++i)
        metres += length((*line)[i].position - (*line)[i - 1].position);
    return {{"spline", spline.name},
            {"kind", std::string(kinds[static_cast<std::size_t>(spline.kind)])},
            {"width", spline.width},
            {"material", spline.material},
            {"points", static_cast<std::int64_t>(spline.points.size())},
            {"length", metres}};
}

/// Gives the volume the owner's splines, and tells of one of them.
Result<Fields> store_splines(game::Session& session, const SplineOwner& owner,
                             const Spline* shown) {
    VolumeDef def = owner.volume.def();
    std::get<Terrain>(def.base).splines = owner.splines;
    const Result<VolumeId> id = session.world().redefine_volume(owner.volume.id(), def);
    if (!id) return id.error();
    Fields fields =
        shown != nullptr ? spline_fields(*session.world().volume(*id), *shown) : Fields{};
    // The log of events must learn the name before the next command can take the volume away.
    session.authority()->update();
    return fields;
}

Result<Fields> read_and_store(game::Session& session, Arguments& arguments,
                              const SplineOwner& owner, Spline& spline) {
    std::vector<std::string_view> materials(owner.volume.materials().size());
    std::ranges::transform(owner.volume.materials(), materials.begin(), &MaterialDef::name);
    scene::read_spline(arguments.settings(), spline, materials);
    if (!arguments.more().empty()) spline.points.clear();
    for (Arguments& part : arguments.more()) {
        spline.points.push_back({part.number(0), part.number(1)});
        scene::read_spline_point(part.settings(), spline.points.back());
    }
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return store_splines(session, owner, &spline);
}

Result<Fields> list_splines(game::Session& session, const Arguments& arguments) {
    const Result<SplineOwner> owner = spline_owner(session, arguments);
    if (!owner) return owner.error();
    Rows rows;
    for (const Spline& spline : owner->splines)
        rows.push_back(spline_fields(owner->volume, spline));
    return Fields{{"splines", std::move(rows)}};
}

Result<Fields> list_spline_points(game::Session& session, const Arguments& arguments) {
    Result<SplineOwner> owner = spline_owner(session, arguments);
    const Result<Spline*> spline = named_spline(owner, arguments);
    const auto line = spline ? owner->volume.trace(**spline) : spline.error();
    if (!line) return line.error();
    Rows rows;
    for (const SplineStation& station : *line) {
        if (station.point < rows.size()) continue;
        rows.push_back({{"point", static_cast<std::int64_t>(station.point) + 1},
                        {"position", station.position},
                        {"width", station.width},
                        {"follows_ground", !(*spline)->points[station.point].y}});
    }
    return Fields{{"points", std::move(rows)}};
}

Result<Fields> add_spline(game::Session& session, Arguments& arguments) {
    Result<SplineOwner> owner = spline_owner(session, arguments);
    if (!owner) return owner.error();
    if (arguments.more().size() < 2)
        return Error{.message = "a spline needs two points or more; end with: and X Z and X Z"};
    return read_and_store(session, arguments, *owner,
                          owner->splines.emplace_back(Spline{arguments.text(1)}));
}

Result<Fields> set_spline(game::Session& session, Arguments& arguments) {
    Result<SplineOwner> owner = spline_owner(session, arguments);
    const Result<Spline*> spline = named_spline(owner, arguments);
    return spline ? read_and_store(session, arguments, *owner, **spline) : spline.error();
}

Result<Fields> set_spline_point(game::Session& session, Arguments& arguments) {
    Result<SplineOwner> owner = spline_owner(session, arguments);
    const Result<Spline*> spline = named_spline(owner, arguments);
    const Result<int> number =
        spline ? arguments.count(2, static_cast<int>((*spline)->points.size())) : spline.error();
    if (!number) return number.error();
    scene::read_spline_point(arguments.settings(), (*spline)->points[*number - 1]);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return store_splines(session, *owner, *spline);
}

Result<Fields> remove_spline(game::Session& session, const Arguments& arguments) {
    Result<SplineOwner> owner = spline_owner(session, arguments);
    const Result<Spline*> spline = named_spline(owner, arguments);
    if (!spline) return spline.error();
    owner->splines.erase(owner->splines.begin() + (*spline - owner->splines.data()));
    return store_splines(session, *owner, nullptr);
}

}  // namespace

std::vector<Command> spline_commands() {
    const std::string keys =
        "kind width material bank_slope bank_width depth flow height; after a point: y offset "
        "width";
    return {
        {"splines VOLUME", "List a terrain's roads, rivers and tunnels", Needs::nothing,
         list_splines},
        {"spline-points VOLUME NAME", "List a spline's points", Needs::nothing, list_spline_points},
        {"add-spline VOLUME NAME", "Lay a road, a river or a tunnel", Needs::authority, add_spline,
         keys, "and X Z"},
        {"set-spline VOLUME NAME", "Change a spline, or give it other points", Needs::authority,
         set_spline, keys, "and X Z"},
        {"set-spline-point VOLUME NAME POINT", "Move one point of a spline", Needs::authority,
         set_spline_point, "x z y offset width"},
        {"remove-spline VOLUME NAME", "Take a spline away", Needs::authority, remove_spline},
    };
}

}  // namespace karst::console
