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
    const Surface whole = granted(volume_of(in).surface(viewer));
    return object_of({{"positions", typed_array<double>(whole.positions)},
                      {"normals", typed_array<float>(whole.normals)},
                      {"indices", typed_array<std::uint32_t>(whole.indices)},
                      {"sections", array_of(whole.sections, section_of)}});
}

}  // namespace

Calls volume_calls() {
    return {
        {"volumes", [](const Input& in) { return array_of(world_of(in)->volumes(), &Volume::id); }},
        {"find_volume", find_volume},
        {"add_volume", add_volume},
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
    };
}

}  // namespace karst::web
