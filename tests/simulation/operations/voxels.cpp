// Boxes of voxels.

#include <algorithm>

#include "simulation/operations/table.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation::op {
namespace {

struct ChosenBox {
    Volume volume;
    VoxelRange range;

    std::string words() const { return text(volume.def().name, ' ', range.first, ' ', range.size); }
};

bool holds(const Bounds& box, WorldPos point) {
    const Vec3 above = point - box.min;
    const Vec3 below = box.max - point;
    return std::min({above.x, above.y, above.z, below.x, below.y, below.z}) >= 0;
}

/// Mostly in a volume that is at the place. Some are slabs that cut through a pillar or an object.
std::optional<ChosenBox> any_voxels(const World& world, Choices& choose) {
    const WorldPos place = choose.place();
    std::vector<Volume> volumes = world.volumes();
    const auto misses = [&](const Volume& volume) { return !holds(volume.bounds(), place); };
    if (!std::ranges::all_of(volumes, misses)) std::erase_if(volumes, misses);
    if (volumes.empty()) return {};
    const Volume volume = choose.one_of(volumes);
    const VoxelIndex size =
        choose.one_in(3)
            ? VoxelIndex{24, 2, 24}
            : VoxelIndex{1 + choose.below(12), 1 + choose.below(12), 1 + choose.below(12)};
    const VoxelIndex at = test::must(world.voxel_grid(volume.id())).index_at(place);
    return ChosenBox{volume, {{at.x - size.x / 2, at.y - size.y / 2, at.z - size.z / 2}, size}};
}

}  // namespace

void write_voxels(Game& game, Choices& choose) {
    const std::optional<ChosenBox> box = any_voxels(game.world(), choose);
    if (!box) return;
    // They repeat along the box, which makes rock in specks, strands and sheets.
    std::vector<float> distances(choose.one_in(2) ? 1 : 1 + choose.below(7));
    std::string list;
    for (float& distance : distances) {
        distance = static_cast<float>(choose.below(17) - 8) / 8;
        list += text(list.empty() ? "" : ",", distance);
    }
    const std::string material = choose.material();
    const int weight = material != "dirt" && choose.one_in(3) ? 1 + choose.below(127) : 0;

    VoxelData voxels{box->range};
    for (std::size_t i = 0; i < box->range.count(); ++i)
        voxels.distances.push_back(distances[i % distances.size()]);
    voxels.materials.assign(box->range.count(), box->volume.find_material(material));
    if (weight > 0) {
        voxels.paint.assign(box->range.count(), {{box->volume.find_material("dirt")},
                                                 {static_cast<std::uint8_t>(weight)}});
    }
    command("write-voxels ", box->words(), " distances=", list, " materials=", material,
            weight > 0 ? text(" paint=dirt weight=", weight) : "");
    game.did(game.sound(game.world().write_voxels(box->volume.id(), voxels)));
}

void copy_voxels(Game& game, Choices& choose) {
    const std::optional<ChosenBox> box = any_voxels(game.world(), choose);
    if (!box) return;
    VoxelIndex to = box->range.first;
    if (!choose.one_in(3))
        to = {to.x + choose.below(9) - 4, to.y + choose.below(9) - 4, to.z + choose.below(9) - 4};
    command("copy-voxels ", box->words(), ' ', to);
    Result<VoxelData> voxels = game.sound(game.world().read_voxels(box->volume.id(), box->range));
    if (!game.asked(voxels)) return;
    voxels->range.first = to;
    const Result<EditResult> written =
        game.sound(game.world().write_voxels(box->volume.id(), *voxels));
    if (!game.did(written) || to != box->range.first) return;
    require(!written->changed, "voxels that are written back change nothing");
}

}  // namespace karst::simulation::op
