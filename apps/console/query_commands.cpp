#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "console/command.hpp"

namespace karst::console {
namespace {

Result<Fields> solid(game::Session& session, const Arguments& arguments) {
    const Result<Sample> sample = session.world().sample(arguments.position(0));
    if (!sample) return sample.error();
    if (!sample->solid()) return Fields{{"solid", false}};
    return with_material({{"solid", true}}, session.world(), sample->volume, sample->material);
}

Result<Fields> ray(game::Session& session, const Arguments& arguments) {
    const double limit =
        arguments.has(6) ? arguments.number(6) : std::numeric_limits<double>::infinity();
    const auto cast = session.world().ray({arguments.position(0), arguments.vector(3), limit});
    if (!cast) return cast.error();
    if (!*cast) return Fields{{"hit", false}};
    const RayHit& hit = **cast;
    return with_material(
        {{"hit", true}, {"point", hit.point}, {"normal", hit.normal}, {"distance", hit.distance}},
        session.world(), hit.volume, hit.material);
}

Result<Fields> count(game::Session& session, const Arguments& arguments) {
    std::optional<Bounds> region;
    if (arguments.has(0)) {
        const WorldPos a = arguments.position(0);
        const WorldPos b = arguments.position(3);
        region = Bounds{{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
                        {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
    }
    const Result<Amounts> amounts = session.world().count(region);
    if (!amounts) return amounts.error();
    return Fields{{"voxels", counts_by_name(*amounts)}};
}

Result<Fields> hash(game::Session& session, const Arguments& arguments) {
    const World& world = session.world();
    const Result<std::uint64_t> value =
        arguments.has(0) ? world.hash({arguments.position(0), arguments.number(3)}) : world.hash();
    if (!value) return value.error();
    return Fields{{"hash", fmt::format("{:016x}", *value)}};
}

Result<Fields> materials(game::Session& session, const Arguments& arguments) {
    const World& world = session.world();
    if (!arguments.has(0) && world.volumes().empty()) return Fields{{"materials", Rows{}}};
    const Result<Volume> volume =
        arguments.has(0) ? find_volume(world, arguments.text(0)) : world.volumes().front();
    if (!volume) return volume.error();
    Rows rows;
    for (const MaterialDef& material : volume->materials()) {
        const auto [red, green, blue] = material.look.colour;
        rows.push_back({{"id", std::int64_t{std::ssize(rows) + 1}},
                        {"name", material.name},
                        {"hardness", std::int64_t{material.hardness}},
                        {"density", material.density},
                        {"friction", material.friction},
                        {"colour", Vec3{red, green, blue}},
                        {"texture", material.look.texture},
                        {"dig_sounds", material.sounds.dig},
                        {"build_sounds", material.sounds.build},
                        {"tag", material.tag}});
    }
    return Fields{{"materials", rows}};
}

}  // namespace

std::vector<Command> query_commands() {
    return {
        {"solid X Y Z", "Tell whether a point is in rock", Needs::nothing, solid},
        {"ray X Y Z DX DY DZ [MAX]", "Find the first rock along a line", Needs::nothing, ray},
        {"count [X1 Y1 Z1 X2 Y2 Z2]", "Count the solid voxels, or those in a box", Needs::nothing,
         count},
        {"hash [X Y Z RADIUS]", "Hash the world, or the chunks at a sphere", Needs::nothing, hash},
        {"materials [VOLUME]", "List a palette", Needs::nothing, materials},
    };
}

}  // namespace karst::console
