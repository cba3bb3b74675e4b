#include <cmath>

#include <fmt/format.h>

#include "console/command.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

constexpr std::size_t most_listed_voxels = 65'536;

Vec3 as_vector(VoxelIndex index) { return {1.0 * index.x, 1.0 * index.y, 1.0 * index.z}; }

Result<VoxelIndex> read_index(const Arguments& arguments, std::size_t first) {
    for (const double number : arguments.numbers().subspan(first, 3)) {
        if (number != std::floor(number) || std::abs(number) > INT32_MAX)
            return Error{.message = fmt::format("{} is no whole number of voxels", number)};
    }
    const auto [x, y, z] = arguments.vector(first);
    return VoxelIndex{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y),
                      static_cast<std::int32_t>(z)};
}

struct VolumeVoxels {
    Volume volume;
    VoxelData voxels;
};

/// Those that the first arguments name: VOLUME I J K [NI NJ NK].
Result<VolumeVoxels> read_box(const World& world, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(world, arguments.text(0));
    if (!volume) return volume.error();
    const Result<VoxelIndex> first = read_index(arguments, 1);
    if (!first) return first.error();
    const Result<VoxelIndex> size =
        arguments.has(4) ? read_index(arguments, 4) : VoxelIndex{1, 1, 1};
    if (!size) return size.error();
    Result<VoxelData> voxels = world.read_voxels(volume->id(), {*first, *size});
    if (!voxels) return voxels.error();
    return VolumeVoxels{*volume, *std::move(voxels)};
}

Result<Fields> voxel_at(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    const Result<VoxelGrid> grid = session.world().voxel_grid(volume->id());
    if (!grid) return grid.error();
    const VoxelIndex index = grid->index_at(arguments.position(1));
    return Fields{{"index", as_vector(index)},
                  {"centre", grid->centre_of(index)},
                  {"size", as_vector(grid->size)}};
}

Fields voxel_fields(const VolumeVoxels& box, std::size_t i) {
    const auto& [volume, voxels] = box;
    Fields fields{{"index", as_vector(voxels.range.index_at(i))},
                  {"distance", double{voxels.distances[i]}}};
    if (voxels.materials[i])
        fields.push_back({"material", volume.material(voxels.materials[i]).name});
    if (voxels.paint.empty() || voxels.paint[i] == SoftPaint{}) return fields;
    Counts weights;
    const SoftPaint& paint = voxels.paint[i];
    for (std::size_t n = 0; n < paint.materials.size() && paint.materials[n]; ++n)
        weights[volume.material(paint.materials[n]).name] = paint.weights[n];
    fields.push_back({"paint", weights});
    return fields;
}

Result<Fields> list_voxels(game::Session& session, const Arguments& arguments) {
    const Result<VolumeVoxels> box = read_box(session.world(), arguments);
    if (!box) return box.error();
    const std::size_t count = box->voxels.range.count();
    if (count > most_listed_voxels) {
        return Error{ErrorCode::too_large, fmt::format("the box has {} voxels; up to {} are listed",
                                                       count, most_listed_voxels)};
    }
    Rows rows;
    for (std::size_t i = 0; i < count; ++i) rows.push_back(voxel_fields(*box, i));
    return Fields{{"voxels", std::move(rows)}};
}

Result<std::vector<MaterialId>> find_materials(const Volume& volume,
                                               const std::vector<std::string>& names) {
    std::vector<MaterialId> ids;
    for (const std::string& name : names) {
        if (!ids.emplace_back(volume.find_material(name))) {
            return Error{ErrorCode::not_found,
                         fmt::format("volume {} has no material {}", in_quotes(volume.def().name),
                                     in_quotes(name))};
        }
    }
    return ids;
}

/// An empty pattern leaves the values as they are.
template <class Pattern, class Value>
void repeat(const std::vector<Pattern>& pattern, std::vector<Value>& values) {
    for (std::size_t i = 0; i < values.size() && !pattern.empty(); ++i)
        values[i] = static_cast<Value>(pattern[i % pattern.size()]);
}

Result<Fields> write_voxels(game::Session& session, Arguments& arguments) {
    std::vector<double> distances;
    std::vector<std::string> materials;
    std::optional<std::string> paint;
    int weight = 64;
    scene::Table& settings = arguments.settings();
    settings.read("distances", distances);
    settings.read("materials", materials);
    settings.read("paint", paint);
    settings.read("weight", weight, {1, 127});
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();

    Result<VolumeVoxels> box = read_box(session.world(), arguments);
    if (!box) return box.error();
    auto& [volume, voxels] = *box;
    const auto ids = find_materials(volume, materials);
    if (!ids) return ids.error();
    for (double& distance : distances)
        distance = std::clamp(distance, -max_coordinate, max_coordinate);
    repeat(distances, voxels.distances);
    repeat(*ids, voxels.materials);
    if (!ids->empty()) voxels.paint.clear();
    if (paint) {
        const auto id = find_materials(volume, {*paint});
        if (!id) return id.error();
        voxels.paint.assign(voxels.range.count(),
                            {{id->front()}, {static_cast<std::uint8_t>(weight)}});
    }
    return edit_fields(session.world().write_voxels(volume.id(), voxels));
}

Result<Fields> copy_voxels(game::Session& session, const Arguments& arguments) {
    Result<VolumeVoxels> box = read_box(session.world(), arguments);
    if (!box) return box.error();
    const Result<VoxelIndex> to = read_index(arguments, 7);
    if (!to) return to.error();
    box->voxels.range.first = *to;
    return edit_fields(session.world().write_voxels(box->volume.id(), box->voxels));
}

}  // namespace

std::vector<Command> voxel_commands() {
    return {
        {"voxel-at VOLUME X Y Z", "Find the index of the voxel at a point", Needs::nothing,
         voxel_at},
        {"voxels VOLUME I J K [NI NJ NK]", "List a box of voxels", Needs::nothing, list_voxels},
        {"write-voxels VOLUME I J K [NI NJ NK]", "Set a box of voxels", Needs::authority,
         write_voxels, "distances materials paint weight"},
        {"copy-voxels VOLUME I J K NI NJ NK I2 J2 K2", "Copy a box of voxels within its volume",
         Needs::authority, copy_voxels},
    };
}

}  // namespace karst::console
