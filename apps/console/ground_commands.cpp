#include <fmt/format.h>

#include <karst/import.hpp>
#include <karst/user_text.hpp>

#include "console/command.hpp"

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
        export_heightmap(session.world(), volume->id(), portable_path(arguments.text(1)), options);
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

}  // namespace

std::vector<Command> ground_commands() {
    return {{"export-heightmap VOLUME FILE", "Write a volume's top surface as a 16-bit .png",
             Needs::nothing, write_heightmap, "columns rows weights"}};
}

}  // namespace karst::console
