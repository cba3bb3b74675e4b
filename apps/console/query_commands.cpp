#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "console/command.hpp"

namespace karst::console {
namespace {

/// For a sample or a hit that found rock.
template <class Found>
Fields with_material(Fields fields, const World& world, const Found& found) {
    const Volume volume = *world.volume(found.volume);
    if (found.material) fields.push_back({"material", volume.material(found.material).name});
    fields.push_back({"volume", volume.def().name});
    return fields;
}

Result<Fields> solid(game::Session& session, const Arguments& arguments) {
    const Result<Sample> sample = session.world().sample(arguments.position(0));
    if (!sample) return sample.error();
    if (!sample->solid()) return Fields{{"solid", false}};
    return with_material({{"solid", true}}, session.world(), *sample);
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
        session.world(), hit);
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

}  // namespace

std::vector<Command> query_commands() {
    return {
        {"solid X Y Z", "Tell whether a point is in rock", Needs::nothing, solid},
        {"ray X Y Z DX DY DZ [MAX]", "Find the first rock along a line", Needs::nothing, ray},
        {"count [X1 Y1 Z1 X2 Y2 Z2]", "Count the solid voxels, or those in a box", Needs::nothing,
         count},
        {"hash [X Y Z RADIUS]", "Hash the world, or the chunks at a sphere", Needs::nothing, hash},
    };
}

}  // namespace karst::console
