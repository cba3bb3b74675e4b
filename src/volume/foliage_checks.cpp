#include "volume/foliage_checks.hpp"

#include <algorithm>
#include <numbers>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

constexpr double max_plants_on_a_face = 16;
constexpr double max_plants_in_sight = 4e6;

Result<> check_crowd(const FoliageDef& type, const VolumeDef& volume) {
    const double most = max_plants_on_a_face / (volume.voxel_size * volume.voxel_size);
    if (auto checked = Checks().range("density", type.density, 0, most, "per m²").result();
        !checked)
        return checked;
    const double reach = std::min(type.distance, max_foliage_reach * volume.voxel_size);
    const auto [x, y, z] = volume.size;
    const double area = std::min(std::numbers::pi * reach * reach, 2 * (x * y + y * z + z * x));
    const double plants = std::floor(type.density * area);
    if (plants <= max_plants_in_sight) return {};
    return Error{ErrorCode::too_large, "a viewer would get " + text_of(plants) +
                                           " plants; lower density or distance to make it " +
                                           text_of(max_plants_in_sight) + " at most"};
}

}  // namespace

Result<> check_foliage(const VolumeDef& volume) {
    for (const FoliageDef& type : volume.foliage) {
        if (auto checked = check_crowd(type, volume); !checked) {
            return within("foliage " + in_quotes(type.name), checked.error());
        }
        if (std::ranges::count(volume.foliage, type.name, &FoliageDef::name) > 1) {
            return Error{ErrorCode::invalid_argument,
                         "two types of foliage are called " + in_quotes(type.name)};
        }
    }
    return {};
}

FoliageId find_foliage(const VolumeDef& volume, std::string_view name) {
    const auto found = std::ranges::find(volume.foliage, name, &FoliageDef::name);
    if (found == volume.foliage.end()) return {};
    return {static_cast<std::uint8_t>(found - volume.foliage.begin() + 1)};
}

}  // namespace karst::detail
