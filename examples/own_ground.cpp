#include <iostream>

#include <karst/noise.hpp>
#include <karst/world.hpp>

namespace {

// Dunes: the density is negative under a surface of noise.
karst::Result<std::shared_ptr<const karst::Generator>> set_up_dunes(
    const karst::VolumeDef& volume, std::span<const karst::MaterialDef> /*palette*/) {
    const std::uint64_t seed = std::get<karst::Terrain>(volume.base).seed;
    const auto density = [seed](karst::Vec3 at) {
        return at.y - 6 * karst::noise(seed, at.x / 30, at.z / 30);
    };
    return karst::make_generator(density, {}, 1 + 6 * karst::noise_steepness / 30);
}

}  // namespace

int main() {
    const karst::Terrain dunes{.seed = 7, .generator = "dunes", .endless = true};
    const auto world = karst::World::create({.volumes = {{.name = "desert", .base = dunes}}},
                                            {.generators = {{"dunes", set_up_dunes}}});
    const auto height = world ? world->ground_height(1'000'000, 10) : world.error();
    if (!height) {
        std::cerr << height.error().message << '\n';
        return 1;
    }
    std::cout << "1,000 km out the ground is at " << height->value_or(0) << " m\n";
}
