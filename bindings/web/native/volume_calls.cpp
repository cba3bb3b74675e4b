#include <karst/formula.hpp>

#include "calls.hpp"
#include "definitions.hpp"
#include "mesh_calls.hpp"

namespace karst::web {
namespace {

Volume volume_of(const Input& in) {
    const auto id = in["volume"].id<VolumeId>();
    if (std::optional volume = world_of(in)->volume(id)) return *std::move(volume);
    throw Refusal{{ErrorCode::not_found, "there is no volume " + std::to_string(id.value)}};
}

Output find_volume(const Input& in) {
    const std::shared_ptr world = world_of(in);
    const Input key = in["key"];
    const std::optional volume =
        key.value().isString() ? world->volume(key.text()) : world->volume(key.id<VolumeId>());
    return nullable(volume, [](const Volume& found) -> Output { return found.id(); });
}

Output add_volume(const Input& in) {
    return granted(world_of(in)->add_volume(read_volume(in["def"])));
}

Output redefine_volume(const Input& in) {
    const Volume volume = volume_of(in);
    return granted(
        world_of(in)->redefine_volume(volume.id(), read_volume(in["changes"], volume.def())));
}

Output move_volume(const Input& in) {
    const Volume volume = volume_of(in);
    Transform transform{in["position"].point(), volume.transform().rotation};
    in["rotation"].read(transform.rotation);
    return granted(world_of(in)->move_volume(volume.id(), transform));
}

Output remove_volume(const Input& in) {
    return granted(world_of(in)->remove_volume(volume_of(in).id()));
}

Output set_style(const Input& in) {
    MeshStyle style;
    read_fields(in["style"], style);
    return granted(world_of(in)->set_style(volume_of(in).id(), style));
}

Output finishes(const Input& in) {
    return array_of(volume_of(in).finishes(), [](const Finish& finish) {
        return object_of({{"name", finish.name},
                          {"colour", array_of(finish.colour, std::identity())},
                          {"image", finish.image ? Output(*finish.image) : Output(val::null())}});
    });
}

Output surface(const Input& in) {
    std::optional<WorldPos> viewer;
    in["viewer"].read(viewer);
    return surface_of(granted(volume_of(in).surface(viewer)));
}

Output trace_spline(const Input& in) {
    VolumeDef def;
    read_fields(in["spline"], granted(FieldRef(def).make("terrain.spline.0")));
    const std::vector stations =
        granted(volume_of(in).trace(std::get<Terrain>(def.base).splines.front()));
    return array_of(stations, [](const SplineStation& it) {
        return object_of({{"position", it.position}, {"width", it.width}, {"point", it.point}});
    });
}

Output formula_mistake(const Input& in) {
    VolumeDef def;
    read_fields(in["terrain"], granted(FieldRef(def).make("terrain")));
    std::vector<std::string> names;
    in["materials"].read(names);
    if (names.empty()) {
        for (const MaterialDef& material : default_materials()) names.push_back(material.name);
    }
    const std::vector<std::string_view> views(names.begin(), names.end());
    const std::optional mistake = check_formulas(std::get<Terrain>(def.base), views);
    return nullable(mistake, [](const FormulaMistake& it) {
        return object_of({{"code", error_code(it.error.code)},
                          {"message", it.error.message},
                          {"biome", it.biome},
                          {"line", it.line},
                          {"column", it.column}});
    });
}

}  // namespace

Calls volume_calls() {
    return {
        {"volumes", [](const Input& in) { return array_of(world_of(in)->volumes(), &Volume::id); }},
        {"find_volume", find_volume},
        {"add_volume", add_volume},
        {"redefine_volume", redefine_volume},
        {"move_volume", move_volume},
        {"remove_volume", remove_volume},
        {"set_style", set_style},
        {"volume_name", [](const Input& in) -> Output { return volume_of(in).def().name; }},
        {"volume_def", [](const Input& in) { return fields_of(volume_of(in).def()); }},
        {"volume_transform", [](const Input& in) -> Output { return volume_of(in).transform(); }},
        {"volume_bounds", [](const Input& in) -> Output { return volume_of(in).bounds(); }},
        {"volume_materials", [](const Input& in) { return palette_of(volume_of(in).materials()); }},
        {"volume_finishes", finishes},
        {"volume_holes", [](const Input& in) { return holes_of(granted(volume_of(in).holes())); }},
        {"volume_surface", surface},
        {"volume_trace", trace_spline},
        {"check_formulas", formula_mistake},
    };
}

}  // namespace karst::web
