#include "cli/inspect.hpp"

#include <algorithm>

#include <fstream>
#include <karst/fields.hpp>
#include <karst/import.hpp>
#include <karst/pack.hpp>

#include "cli/output.hpp"

namespace karst::cli {
namespace {

namespace fs = std::filesystem;
using console::Fields;
using console::Lines;
using namespace std::string_literals;

Result<Fields> inspect_heightmap(const fs::path& file, std::string_view encoding) {
    HeightmapOptions options{.smooth_steps = false};
    if (encoding == "red") options.encoding = ColourEncoding::red;
    if (encoding == "terrain-rgb") options.encoding = ColourEncoding::terrain_rgb;
    if (encoding == "terrarium") options.encoding = ColourEncoding::terrarium;
    const Result<HeightmapFile> map = read_heightmap(file, options);
    if (!map) return map.error();
    const auto [least, most] = std::ranges::minmax(map->samples);
    Fields fields{{"kind", "heightmap"s},
                  {"format", map->format},
                  {"bits", std::int64_t{map->bits}},
                  {"columns", std::int64_t{map->columns}},
                  {"rows", std::int64_t{map->rows}},
                  {"min", double{least}},
                  {"max", double{most}},
                  {"voids", map->voids}};
    if (const std::optional<TrueScale>& scale = map->true_scale) {
        fields.push_back({"spacing", console::Numbers{scale->column, scale->row}});
        fields.push_back(
            {"size", Vec3{(map->columns - 1) * scale->column, (most - least) * scale->height,
                          (map->rows - 1) * scale->row}});
    }
    return fields;
}

/// Those with an odd number of triangles along them.
std::int64_t count_open_edges(const TriangleMesh& mesh) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    edges.reserve(mesh.indices.size());
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        const auto [low, high] =
            std::minmax(mesh.indices[i], mesh.indices[i - i % 3 + (i + 1) % 3]);
        if (low != high) edges.emplace_back(low, high);
    }
    std::ranges::sort(edges);
    std::int64_t open = 0;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (i + 1 < edges.size() && edges[i] == edges[i + 1]) {
            ++i;
        } else {
            ++open;
        }
    }
    return open;
}

double enclosed_volume(const TriangleMesh& mesh) {
    double sum = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) {
            return mesh.positions[mesh.indices[i + n]] - mesh.positions[0];
        };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return std::abs(sum) / 6;
}

Result<Fields> inspect_mesh(const fs::path& file) {
    const Result<TriangleMesh> mesh = read_mesh(file);
    if (!mesh) return mesh.error();
    Vec3 min;
    Vec3 max;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const auto [least, most] = std::ranges::minmax(mesh->positions, {}, axis);
        min.*axis = least.*axis;
        max.*axis = most.*axis;
    }
    const std::int64_t open_edges = count_open_edges(*mesh);
    Fields fields{{"kind", "mesh"s},
                  {"triangles", std::int64_t{std::ssize(mesh->indices) / 3}},
                  {"vertices", std::int64_t{std::ssize(mesh->positions)}},
                  {"min", min},
                  {"max", max},
                  {"size", max - min},
                  {"closed", open_edges == 0},
                  {"open_edges", open_edges}};
    if (open_edges == 0) fields.push_back({"volume", enclosed_volume(*mesh)});
    return fields;
}

struct BaseFields {
    Fields operator()(const Terrain& terrain) const {
        Fields fields{{"kind", terrain.patch ? "patch"s : "terrain"s}, {"size", size}};
        if (terrain.heightmap) {
            fields.push_back({"columns", std::int64_t{terrain.heightmap->columns}});
            fields.push_back({"rows", std::int64_t{terrain.heightmap->rows}});
        } else if (!terrain.generator.empty()) {
            fields.push_back({"generator", terrain.generator});
        } else {
            const VolumeDef def{.base = terrain};
            fields.push_back({"preset", FieldView(def).find("terrain.preset")->text()});
        }
        if (!terrain.formula.empty()) fields.push_back({"formula", true});
        if (!terrain.biomes.empty())
            fields.push_back({"biomes", std::int64_t{std::ssize(terrain.biomes)}});
        if (terrain.endless) fields.push_back({"endless", true});
        if (terrain.tiling)
            fields.push_back({"tiles", std::int64_t{std::ssize(terrain.tiling->tiles)}});
        return fields;
    }
    Fields operator()(const Block& /*block*/) const { return {{"kind", "block"s}, {"size", size}}; }
    Fields operator()(const Interior& interior) const {
        return {{"kind", "interior"s}, {"size", size}, {"cavity", interior.cavity}};
    }
    Fields operator()(const Remnant& remnant) const {
        return {{"kind", "fragment"s}, {"size", size}, {"origin", remnant.origin}};
    }
    Fields operator()(const MeshSolid& solid) const {
        return {{"kind", "mesh"s},
                {solid.fit ? "fit" : "scale", solid.fit.value_or(solid.scale)},
                {"triangles", std::int64_t{std::ssize(solid.mesh->indices) / 3}}};
    }

    Vec3 size;
};

template <class Named>
Lines names_of(const std::vector<Named>& things) {
    Lines names(things.size());
    std::ranges::transform(things, names.begin(), &Named::name);
    return names;
}

Result<Fields> inspect_scene(const fs::path& file, const std::string& kind) {
    const Result<Scene> scene = read_scene(file);
    if (!scene) return scene.error();
    console::Rows rows;
    std::vector<VolumeDef> volumes = scene->layout.volumes;
    std::ranges::copy(scene->layout.interiors, std::back_inserter(volumes));
    for (const VolumeDef& volume : volumes) {
        Fields& row = rows.emplace_back(std::visit(BaseFields{volume.size}, volume.base));
        row.insert(row.begin(), {"volume", volume.name});
        row.push_back({"position", volume.position});
        if (volume.object) row.push_back({"object", true});
        if (volume.object && volume.object->cells) {
            row.push_back({"cells", std::int64_t{*volume.object->cells}});
        } else {
            row.push_back({"voxel_size", volume.voxel_size});
        }
        if (volume.sculpting)
            row.push_back({"sculpting_bytes", std::int64_t{std::ssize(*volume.sculpting)}});
        if (!volume.materials.empty()) row.push_back({"materials", names_of(volume.materials)});
        if (!volume.foliage.empty()) row.push_back({"foliage", names_of(volume.foliage)});
    }
    const std::vector<MaterialDef>& materials = scene->layout.materials;
    Fields fields{{"kind", kind},
                  {"materials", names_of(materials.empty() ? default_materials() : materials)},
                  {"volumes", std::move(rows)},
                  {"protected", names_of(scene->layout.protected_regions)}};
    const WaterDef& water = scene->layout.water;
    if (water.sea_level) fields.push_back({"sea_level", *water.sea_level});
    for (const auto& [name, count] : {std::pair("lakes", std::ssize(water.lakes)),
                                      {"springs", std::ssize(water.springs)},
                                      {"drains", std::ssize(water.drains)}}) {
        if (count > 0) fields.push_back({name, std::int64_t{count}});
    }
    return fields;
}

bool is_pack_file(const fs::path& file) {
    std::error_code ignored;
    std::array<char, 64> start{};
    if (is_regular_file(file, ignored))
        std::ifstream(file, std::ios::binary).read(start.data(), start.size());
    return is_pack(std::as_bytes(std::span(start)));
}

Result<Fields> inspect(const fs::path& file, std::string_view encoding) {
    if (is_pack_file(file)) return inspect_scene(file, "pack");
    if (lower_case(printable_path(file.extension())) == ".toml")
        return inspect_scene(file, "scene");
    return is_mesh_file(file) ? inspect_mesh(file) : inspect_heightmap(file, encoding);
}

}  // namespace

ExitStatus run_inspect(const Options& options) {
    const Result<Fields> fields = inspect(path_from_text(options.inspected), options.encoding);
    print_answer(fields, options.json);
    return fields ? ExitStatus::success : ExitStatus::could_not_start;
}

}  // namespace karst::cli
