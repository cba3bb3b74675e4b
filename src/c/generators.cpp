#include <karst/generator.hpp>
#include <karst/noise.hpp>
#include <limits>

#include "c/hosts.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

class HostGenerator final : public Generator {
public:
    explicit HostGenerator(const karst_generator& calls) : calls_(calls) {}

    void generate(const Points& points) const override {
        static_assert(sizeof(MaterialId) == 1);
        const auto& [xs, ys, zs, density, material] = points;
        calls_.generate(calls_.user, xs.data(), xs.size(), ys.data(), ys.size(), zs.data(),
                        zs.size(), density.data(),
                        reinterpret_cast<std::uint8_t*>(material.data()));
    }

    Holds holds(Vec3 min, Vec3 max) const override {
        if (calls_.holds == nullptr) return Holds::either;
        switch (calls_.holds(calls_.user, to_c(min), to_c(max))) {
            case KARST_HOLDS_AIR: return Holds::air;
            case KARST_HOLDS_ROCK: return Holds::rock;
            default: return Holds::either;
        }
    }

private:
    karst_generator calls_;
};

using SharedGenerator = std::shared_ptr<const Generator>;

SharedGenerator generator_of(const karst_generator& calls) {
    if (calls.generate != nullptr) return std::make_shared<HostGenerator>(calls);
    need(calls.density_at, "the generator's function");
    std::function<MaterialId(Vec3)> material;
    if (calls.material_at != nullptr)
        material = [calls](Vec3 at) { return MaterialId{calls.material_at(calls.user, to_c(at))}; };
    return make_generator([calls](Vec3 at) { return calls.density_at(calls.user, to_c(at)); },
                          material, calls.steepness);
}

Result<SharedGenerator> set_up(const karst_generator& calls, const VolumeDef& def,
                               std::span<const MaterialDef> palette) {
    const auto& terrain = std::get<Terrain>(def.base);
    const std::vector<const char*> names = names_in(palette);
    const karst_generator_volume volume{
        sizeof volume, def.name.c_str(), terrain.generator_settings.c_str(),
        terrain.seed,  to_c(def.size),   def.voxel_size,
        names.data(),  names.size()};
    SharedGenerator made;
    const auto keep = [](void* context, const karst_generator* given) {
        return guarded([&] {
            *static_cast<SharedGenerator*>(context) = generator_of(read(given, "the generator"));
        });
    };
    const auto call = [&] { return calls.set_up(calls.user, &volume, keep, &made); };
    if (auto done = ask_host(call, "the generator's set_up failed"); !done) return done.error();
    if (!made) return Error{.message = "the generator's set_up gave no generator"};
    return made;
}

bool suits_noise(double coordinate) { return std::abs(coordinate) <= 1e15; }

std::span<const double> noise_axis(const double* coordinates, std::size_t count) {
    const std::span axis = array_of(coordinates, count, "an array of coordinates");
    if (!std::ranges::all_of(axis, suits_noise))
        refuse("the coordinates of noise must be within 1e15 of zero");
    return axis;
}

}  // namespace

Generators generators_of(const karst_generator* generators, std::size_t count) {
    Generators all;
    for (const karst_generator& calls : read_all(generators, count, "a generator")) {
        const SharedGenerator plain = calls.set_up == nullptr ? generator_of(calls) : nullptr;
        all[text_of(calls.name)] = [calls, plain](const VolumeDef& def,
                                                  std::span<const MaterialDef> palette) {
            return plain ? Result(plain) : set_up(calls, def, palette);
        };
    }
    return all;
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

float karst_noise_2d(uint64_t seed, double x, double z) {
    return suits_noise(x) && suits_noise(z) ? noise(seed, x, z)
                                            : std::numeric_limits<float>::quiet_NaN();
}

float karst_noise_3d(uint64_t seed, double x, double y, double z) {
    return suits_noise(x) && suits_noise(y) && suits_noise(z)
               ? noise(seed, x, y, z)
               : std::numeric_limits<float>::quiet_NaN();
}

karst_status karst_add_noise_2d(uint64_t seed, const double* xs, size_t x_count, const double* zs,
                                size_t z_count, float amplitude, float* sums) {
    return guarded([&] {
        if (x_count == 0 || z_count == 0) return;
        add_noise(seed, noise_axis(xs, x_count), noise_axis(zs, z_count), amplitude,
                  {&need(sums, "the sums"), x_count * z_count});
    });
}

karst_status karst_add_noise_3d(uint64_t seed, const double* xs, size_t x_count, const double* ys,
                                size_t y_count, const double* zs, size_t z_count, float amplitude,
                                float* sums) {
    return guarded([&] {
        if (x_count == 0 || y_count == 0 || z_count == 0) return;
        add_noise(seed, noise_axis(xs, x_count), noise_axis(ys, y_count), noise_axis(zs, z_count),
                  amplitude, {&need(sums, "the sums"), x_count * y_count * z_count});
    });
}
