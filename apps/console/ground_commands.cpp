#include <fmt/format.h>

#include <algorithm>
#include <karst/import.hpp>

#include "console/ask.hpp"
#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

Result<Fields> write_heightmap(game::Session& session, Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    HeightmapExportOptions options;
    scene::Table& settings = arguments.settings();
    settings.read("columns", options.columns, {2, Heightmap::max_side});
    settings.read("rows", options.rows, {2, Heightmap::max_side});
    settings.read("weights", options.weights);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    const Result<HeightmapExport> written =
        run(session, export_heightmap_task(session.world(), volume->id(),
                                           portable_path(arguments.text(1)), options));
    if (!written) return written.error();
    Rows maps;
    for (const auto& [material, file] : written->weight_maps) {
        maps.push_back({{"material", material}, {"file", printable_path(file)}});
    }
    const Vec3 size = volume->def().size;
    // As lines of a scene, since numbers for people are rounded to the millimetre.
    return Fields{{"columns", std::int64_t{written->columns}},
                  {"rows", std::int64_t{written->rows}},
                  {"keys", Lines{fmt::format("size = [{}, {}, {}]", size.x, size.y, size.z),
                                 fmt::format("height_scale = {}", written->height_scale),
                                 fmt::format("height_offset = {}", written->height_offset)}},
                  {"weight_maps", std::move(maps)}};
}

Result<Fields> count_holes(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    const Result<Holes> holes = volume->holes();
    if (!holes) return holes.error();
    return Fields{{"columns", std::int64_t{holes->columns}},
                  {"rows", std::int64_t{holes->rows}},
                  {"holes", std::int64_t{std::ranges::count(holes->texels, UINT8_MAX)}}};
}

Result<Fields> patch_at(game::Session& session, const Arguments& arguments) {
    const Result<VolumeId> patch = session.world().patch_at(arguments.position(0));
    if (!patch) return patch.error();
    return with_material({{"patch", bool{*patch}}}, session.world(), *patch, {});
}

}  // namespace

std::vector<Command> ground_commands() {
    return {
        {"export-heightmap VOLUME FILE", "Write a volume's top surface as a 16-bit .png",
         Needs::nothing, write_heightmap, "columns rows weights"},
        {"patch-holes VOLUME", "Count the holes in a patch's mask", Needs::nothing, count_holes},
        {"patch-at X Y Z", "Tell which patch's ground counts there, if any", Needs::nothing,
         patch_at}};
}

}  // namespace karst::console
