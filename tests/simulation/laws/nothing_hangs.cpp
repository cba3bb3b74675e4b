// Nothing that a dig cuts loose hangs in the air, and no body ends up under the ground.

#include <algorithm>

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

using test::must;

/// Metres from a voxel's centre within which other rock may touch it.
constexpr double touching_range = 1;
/// Metres by which the middle of a body may lie in the ground.
constexpr double sinking_tolerance = 0.5;
constexpr std::size_t most_voxels = 20'000;

/// For each voxel of a volume: surely held, surely loose, or neither or air.
constexpr char held = 'h', loose = 'l', unknown = '?';
using Holds = std::map<std::string, std::string>;  ///< By volume.

/// The volumes that stay where they are, but for one.
QueryFilter ground_beside(const World& world, VolumeId own) {
    QueryFilter ground{.plants = false};
    for (const Volume& volume : world.volumes()) {
        if (volume.id() != own && !volume.is_body() && !volume.def().collapse.faces.empty())
            ground.volumes.push_back(volume.id());
    }
    return ground;
}

/// The rock that is joined to one voxel through faces, which is marked as seen.
std::vector<std::size_t> part_at(const VoxelData& data, std::size_t start,
                                 std::vector<bool>& seen) {
    const VoxelIndex size = data.range.size;
    std::vector<std::size_t> part{start};
    seen[start] = true;
    for (std::size_t i = 0; i < part.size(); ++i) {
        const auto [x, y, z] = data.range.index_at(part[i]);
        for (const VoxelIndex next : {VoxelIndex{x - 1, y, z},
                                      {x + 1, y, z},
                                      {x, y - 1, z},
                                      {x, y + 1, z},
                                      {x, y, z - 1},
                                      {x, y, z + 1}}) {
            if (std::min({next.x, next.y, next.z}) < 0 || next.x == size.x || next.y == size.y ||
                next.z == size.z)
                continue;
            const std::size_t at = data.range.offset_of(next);
            if (seen[at] || data.distances[at] >= 0) continue;
            seen[at] = true;
            part.push_back(at);
        }
    }
    return part;
}

char hold_of(const World& world, const Volume& volume, const VoxelData& data,
             std::span<const std::size_t> part) {
    const VoxelGrid grid = must(world.voxel_grid(volume.id()));
    const QueryFilter ground = ground_beside(world, volume.id());
    const bool has_anchor = !volume.def().collapse.faces.empty();
    const auto is_anchor = [&](std::size_t i) {
        return data.range.index_at(i).y == 0 ||
               volume.materials()[data.materials[i].value - 1U].hardness == 0;
    };
    const auto has_ground_within = [&](double range) {
        return !ground.volumes.empty() && std::ranges::any_of(part, [&](std::size_t i) {
            const Sphere near{grid.centre_of(data.range.index_at(i)), range};
            return data.distances[i] > -grid.voxel_size && must(world.overlap(near, ground));
        });
    };
    if (has_anchor && std::ranges::any_of(part, is_anchor)) return held;
    if (!has_ground_within(touching_range)) return loose;
    return !has_anchor && has_ground_within(0.01) ? held : unknown;
}

/// If so, it comes down in the next updates, and not with the dig.
bool slides(const Volume& volume, MaterialId material) {
    return !volume.def().object && volume.materials()[material.value - 1U].repose;
}

/// Of the blocks that are small enough to flood a voxel at a time, and that nobody holds.
Holds holds_in(const World& world) {
    Holds holds;
    for (const Volume& volume : world.volumes()) {
        const VoxelRange all{{}, must(world.voxel_grid(volume.id())).size};
        if (!std::holds_alternative<Block>(volume.def().base) || all.count() > most_voxels ||
            volume.is_body() || volume.is_held())
            continue;
        const VoxelData data = must(world.read_voxels(volume.id(), all));
        std::string& marks = holds[volume.def().name] = std::string(all.count(), unknown);
        std::vector<bool> seen(all.count());
        for (std::size_t start = 0; start < all.count(); ++start) {
            if (seen[start] || data.distances[start] >= 0) continue;
            const std::vector<std::size_t> part = part_at(data, start, seen);
            const char hold = hold_of(world, volume, data, part);
            for (const std::size_t i : part)
                marks[i] = slides(volume, data.materials[i]) ? unknown : hold;
        }
    }
    return holds;
}

void settle_bodies(Game& game) {
    World& world = game.world();
    game.program->physics.is_calm = true;
    for (int i = 0; i < 8; ++i) {
        world.finish_meshing();
        game.tick(0.05);
        game.program->jobs.run_all();
    }
    const QueryFilter ground = ground_beside(world, {});
    for (const auto& [id, body] : game.program->physics.bodies) {
        const Volume volume = *world.volume(id);
        const WorldPos middle = volume.transform().to_world(body.centre);
        if (body.is_cosmetic || volume.is_held() || ground.volumes.empty() ||
            !must(world.overlap(Sphere{middle, 0.01}, {.volumes = {id}})))
            continue;
        const std::optional<Overlap> rock = must(world.overlap(Sphere{middle, 0.01}, ground));
        require(!rock || rock->depth < sinking_tolerance, "no body comes to rest inside the ground",
                text(volume.def().name, " at ", middle));
    }
}

class NothingHangs final : public Law {
public:
    void check(const Transition& step) override {
        check_cuts(step);
        if (!step.game.setup.has_physics || (++steps_ % steps_between_trials != 0 && !step.is_last))
            return;
        in_fork([&] {
            print_script(false);
            step.game.storages.heal();
            settle_bodies(step.game);
            return true;
        });
    }

private:
    void check_cuts(const Transition& step) {
        if (step.after.revisions == step.before.revisions && !step.outcome.has_restarted) return;
        const Holds before = std::exchange(holds_, in_fork([&] {
                                               step.game.storages.heal();
                                               return holds_in(step.game.world());
                                           }));
        if (!step.outcome.is_dig) return;
        for (const auto& [name, marks] : holds_) {
            for (std::size_t i = 0; before.contains(name) && i < marks.size(); ++i) {
                require(before.at(name)[i] != held || marks[i] != loose,
                        "what a dig cuts loose or undermines falls", name);
            }
        }
    }

    Holds holds_;
    int steps_ = 0;
};

}  // namespace

std::unique_ptr<Law> make_nothing_hangs() { return std::make_unique<NothingHangs>(); }

}  // namespace karst::simulation
