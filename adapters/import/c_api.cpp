#include <karst/import.h>
#include <karst/import.hpp>

#include "c/handles.hpp"
#include "c/lists.hpp"
#include "c/options.hpp"
#include "c/paths.hpp"

namespace karst::c_api {
namespace {

HeightmapOptions heightmap_options_of(const karst_heightmap_options* given) {
    const karst_heightmap_options own = read_or_default(given, "the options");
    HeightmapOptions options{.smooth_steps = own.keeps_steps == 0};
    if (own.raw_columns != 0 || own.raw_rows != 0 || own.is_big_endian != 0)
        options.raw = {
            .columns = own.raw_columns, .rows = own.raw_rows, .big_endian = own.is_big_endian != 0};
    if (own.crop != nullptr)
        options.crop = {own.crop->column, own.crop->row, own.crop->columns, own.crop->rows};
    if (own.encoding < KARST_ENCODING_UNSET || own.encoding > KARST_ENCODING_TERRARIUM)
        refuse("there is no encoding " + std::to_string(own.encoding));
    if (own.encoding != KARST_ENCODING_UNSET)
        options.encoding = static_cast<ColourEncoding>(own.encoding - KARST_ENCODING_RED);
    return options;
}

HeightmapExportOptions export_options_of(const karst_export_options* given) {
    const karst_export_options own = read_or_default(given, "the options");
    return {own.columns, own.rows, own.has_weights != 0};
}

void give_heightmap(const HeightmapFile& map, karst_heightmap_fn take, void* user) {
    const auto [column, row, height, turn] = map.true_scale.value_or(TrueScale{});
    const karst_true_scale scale{column, row, height, turn};
    const karst_heightmap given{
        sizeof given,       map.columns, map.rows,  map.samples.data(),
        map.format.c_str(), map.bits,    map.voids, map.true_scale ? &scale : nullptr};
    need(take, "the function")(user, &given);
}

void give_image(const Image& image, karst_image_fn take, void* user) {
    const karst_image given{sizeof given, image.columns, image.rows,
                            numbers_in<std::uint8_t>(image.texels)};
    need(take, "the function")(user, &given);
}

void give_exported(const HeightmapExport& map, karst_exported_map_fn take, void* user) {
    const auto names = converted(map.weight_maps, [](const auto& it) { return name_of(it.file); });
    std::vector<karst_weight_file> files(names.size());
    for (std::size_t i = 0; i < files.size(); ++i)
        files[i] = {map.weight_maps[i].material.c_str(), names[i].c_str()};
    const karst_exported_map given{sizeof given,      map.columns,  map.rows,    map.height_scale,
                                   map.height_offset, files.data(), files.size()};
    if (take != nullptr) take(user, &given);
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_read_heightmap(const char* file, const karst_heightmap_options* options,
                                  karst_heightmap_fn take, void* user) {
    return guarded([&] {
        give_heightmap(granted(read_heightmap(path_of(file), heightmap_options_of(options))), take,
                       user);
    });
}

karst_status karst_read_heightmap_tiles(const char* const* files, size_t count,
                                        const karst_heightmap_options* options,
                                        karst_heightmap_fn take, void* user) {
    return guarded([&] {
        give_heightmap(
            granted(read_heightmap_tiles(converted(array_of(files, count, "the files"), path_of),
                                         heightmap_options_of(options))),
            take, user);
    });
}

karst_flag karst_is_mesh_file(const char* file) {
    bool is_mesh = false;
    guarded([&] { is_mesh = file != nullptr && is_mesh_file(path_of(file)); });
    return is_mesh;
}

karst_status karst_read_mesh(const char* file, karst_model** model) {
    return answer(model, [&] {
        return new karst_model{
            std::make_shared<const TriangleMesh>(granted(read_mesh(path_of(file))))};
    });
}

karst_status karst_read_skin(const char* file, karst_text_fn visit, void* user,
                             karst_model** model) {
    return answer(model, [&] {
        SkinFile read = granted(read_skin(path_of(file)));
        if (visit != nullptr) visit_texts(visit, user, read.warnings);
        return new karst_model{std::make_shared<const TriangleMesh>(std::move(read.mesh)),
                               std::make_shared<const Skin>(std::move(read.skin))};
    });
}

karst_flag karst_is_image(karst_bytes bytes) {
    return bytes.data != nullptr && is_image(view_of(bytes));
}

karst_status karst_decode_image(karst_bytes bytes, karst_image_fn take, void* user) {
    return guarded([&] { give_image(granted(decode_image(view_of(bytes))), take, user); });
}

karst_status karst_read_image(const char* file, karst_image_fn take, void* user) {
    return guarded([&] { give_image(granted(read_image(path_of(file))), take, user); });
}

karst_status karst_read_brush_image(const char* file, karst_heightmap_fn take, void* user) {
    return guarded([&] {
        give_heightmap(HeightmapFile{granted(read_brush_image(path_of(file)))}, take, user);
    });
}

karst_status karst_read_image_bytes(const char* file, karst_bytes_fn take, void* user) {
    return guarded([&] { give_bytes(take, user, granted(read_image_bytes(path_of(file)))); });
}

karst_status karst_export_heightmap(const karst_world* world, uint32_t volume, const char* file,
                                    const karst_export_options* options, karst_exported_map_fn take,
                                    void* user) {
    return guarded([&] {
        give_exported(granted(export_heightmap(world_of(world), {volume}, path_of(file),
                                               export_options_of(options))),
                      take, user);
    });
}

karst_status karst_export_heightmap_task(const karst_world* world, uint32_t volume,
                                         const char* file, const karst_export_options* options,
                                         karst_exported_map_fn done, void* user,
                                         karst_background_task** task) {
    return answer(task, [&] {
        return new_task(export_heightmap_task(world_of(world), {volume}, path_of(file),
                                              export_options_of(options)),
                        [=](const HeightmapExport& map) { give_exported(map, done, user); });
    });
}

karst_status karst_export_surface(const karst_world* world, const char* file,
                                  const karst_vec3* viewer, int64_t* triangles) {
    return guarded([&] {
        put(triangles,
            granted(export_surface(world_of(world), path_of(file), optional_point(viewer))));
    });
}

karst_status karst_export_surface_task(const karst_world* world, const char* file,
                                       const karst_vec3* viewer, karst_triangles_fn done,
                                       void* user, karst_background_task** task) {
    return answer(task, [&] {
        return new_task(export_surface_task(world_of(world), path_of(file), optional_point(viewer)),
                        [=](std::int64_t triangles) {
                            if (done != nullptr) done(user, triangles);
                        });
    });
}

karst_status karst_export_edits(const karst_world* world, uint32_t volume, const char* file) {
    return guarded([&] { granted(export_edits(world_of(world), {volume}, path_of(file))); });
}

karst_status karst_export_edits_task(const karst_world* world, uint32_t volume, const char* file,
                                     karst_background_task** task) {
    return answer(task, [&] {
        return new_task(export_edits_task(world_of(world), {volume}, path_of(file)),
                        [](std::monostate) {});
    });
}

karst_status karst_import_edits(karst_world* world, uint32_t volume, const char* file,
                                karst_edit_result* result) {
    return report_to(result,
                     [&] { return import_edits(world_of(world), {volume}, path_of(file)); });
}

karst_status karst_read_edits(const char* file, karst_bytes_fn take, void* user) {
    return guarded([&] { give_bytes(take, user, granted(read_edits(path_of(file)))); });
}

karst_status karst_export_stamp(const karst_region_copy* copy, const char* file) {
    return guarded([&] { granted(export_stamp(need(copy, "the copy").own, path_of(file))); });
}

karst_status karst_read_stamp(const char* file, karst_region_copy** copy) {
    return answer(copy, [&] { return new karst_region_copy{granted(read_stamp(path_of(file)))}; });
}

karst_status karst_export_pack(const karst_world* world, const char* file,
                               const karst_bake_options* options) {
    return guarded(
        [&] { granted(export_pack(world_of(world), path_of(file), bake_options_of(options))); });
}
