// Volumes that touch or overlap act as one ground: no gap, and no rock paid twice. Balance ties
// what is paid to the count, so here the count is held against the rock that there is.

#include <algorithm>

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/laws/one_surface.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

using test::must;

/// Whether the point lies in the box of a volume that has no tiles, or on its side.
bool holds(const Volume& volume, WorldPos point) {
    const Vec3 local = volume.transform().to_local(point);
    const Vec3 half = volume.def().size / 2 + Vec3{1e-9, 1e-9, 1e-9};
    return std::abs(local.x) <= half.x && std::abs(local.y) <= half.y &&
           std::abs(local.z) <= half.z;
}

/// Where there is rock right up to both sides of a face, it is in the face too.
void check_point_of_face(const World& world, const std::vector<Volume>& ground, const Volume& own,
                         WorldPos point, Vec3 outward) {
    const double depth = own.def().voxel_size / 2;
    const Sample inside = must(world.sample(point - outward * depth));
    const Sample outside = must(world.sample(point + outward * depth));
    const auto other = std::ranges::find(ground, outside.volume, &Volume::id);
    if (inside.volume != own.id() || outside.volume == own.id() || other == ground.end() ||
        std::max(inside.distance, outside.distance) > -0.95 * depth)
        return;
    if (!other->tiles().empty() || !holds(*other, point)) return;
    const std::string where = text(own.def().name, " and ", other->def().name, " at ", point);
    require(must(world.sample(point)).solid(), "there is no gap between volumes", where);
    const auto hit = must(world.ray({point, {0, -1, 0}, 1}));
    require(hit && hit->distance == 0, "no ray passes between volumes", where);
}

void check_faces(const World& world, const std::vector<Volume>& ground, const Volume& own) {
    if (!own.tiles().empty()) return;
    const Transform place = own.transform();
    const Vec3 size = own.def().size;
    for (const Vec3 way : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
        for (int i = 0; i < 49; ++i) {
            const int row = i / 7;
            const double along = (i % 7 - 3) * 0.13;
            const Vec3 share = way / 2 + Vec3{way.z * along, (row - 3) * 0.13, way.x * along};
            const Vec3 local{share.x * size.x, share.y * size.y, share.z * size.z};
            check_point_of_face(world, ground, own, place.to_world(local), place.rotation * way);
        }
    }
}

/// The count of a cube has no more than the rock that samples find in and just around it.
void check_count(const World& world, const std::vector<Volume>& ground, WorldPos centre) {
    constexpr double side = 3, step = 0.5;
    const Vec3 half = Vec3{side, side, side} / 2;
    double counted = 0;
    for (const Amount& amount : must(world.count(Bounds{centre - half, centre + half}))) {
        if (std::ranges::count(ground, amount.volume, &Volume::id) > 0)
            counted += amount.cubic_metres;
    }
    double found = 0;
    for (int i = 0; i < 216; ++i) {
        const std::array at{i % 6, i / 6 % 6, i / 36};
        const Vec3 offset = Vec3{at[0] + 0.5, at[1] + 0.5, at[2] + 0.5} * step - half;
        if (must(world.sample(centre + offset)).distance < step / 2) found += step * step * step;
    }
    // Grids that are turned or of other sizes put a layer more or less into the cube.
    require(counted <= 1.25 * found + 1, "rock that two volumes have is counted once",
            text(counted, " cubic metres for ", found, " at ", centre));
}

class OneWorld final : public Law {
public:
    void check(const Transition& step) override {
        if (step.after.revisions == step.before.revisions && !step.is_last) return;
        const bool checks_surface = ++changes_ % changes_between_meshes == 0 || step.is_last;
        in_fork([&] {
            print_script(false);
            step.game.storages.heal();
            const World& world = step.game.world();
            const std::vector<Volume> ground = ground_of(world);
            for (const Volume& volume : ground) {
                check_faces(world, ground, volume);
                for (const double height : {-0.3, 0.0}) {
                    const Vec3 local{0.07, 0.07 + height * volume.def().size.y, 0.07};
                    check_count(world, ground, volume.transform().to_world(local));
                }
            }
            if (checks_surface) check_surface(world, ground);
            return true;
        });
    }

private:
    static constexpr int changes_between_meshes = 20;

    int changes_ = 0;
};

}  // namespace

std::unique_ptr<Law> make_one_world() { return std::make_unique<OneWorld>(); }

}  // namespace karst::simulation
