#include "volume/foliage_checks.hpp"

#include <algorithm>
#include <numbers>

#include "core/checks.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_types = 255;
constexpr double max_plants_on_a_face = 16;
constexpr double max_plants_in_sight = 4e6;

Result<> check_crowd(const FoliageDef& type, const VolumeDef& volume) {
    const double reach = std::min(type.distance, max_foliage_reach * volume.voxel_size);
    const auto [x, y, z] = volume.size;
    const double area = std::min(std::numbers::pi * reach * reach, 2 * (x * y + y * z + z * x));
    const double plants = std::floor(type.density * area);
    if (plants <= max_plants_in_sight) return {};
    return Error{ErrorCode::too_large, "a viewer would get " + text_of(plants) +
                                           " plants; lower density or distance to make it " +
                                           text_of(max_plants_in_sight) + " at most"};
}

Result<> check(const FoliageDef& type, const VolumeDef& volume, const Palette& palette) {
    const double face = volume.voxel_size * volume.voxel_size;
    Checks checks;
    checks.name("name", type.name)
        .range("max_slope", type.max_slope, 0, 180, "degrees")
        .range("density", type.density, 0, max_plants_on_a_face / face, "a square metre")
        .choice("stance", type.stance, Stance::along_normal)
        .range("depth", type.depth, -1000, 1000, "m")
        .range("min_scale", type.min_scale, min_plant_scale, max_plant_scale)
        .range("max_scale", type.max_scale, type.min_scale, max_plant_scale)
        .length("distance", type.distance)
        .range("coarsest_level", type.coarsest_level, 0, 8);
    for (const double part : type.colour) checks.range("a part of colour", part, 0, 1);
    if (checks.failed()) return checks.error();
    for (const std::string& material : type.materials) {
        if (auto id = palette.require(material); !id) return within("materials", id.error());
    }
    return check_crowd(type, volume);
}

}  // namespace

Result<> check_foliage(const VolumeDef& volume, const Palette& palette) {
    if (volume.foliage.size() > max_types) {
        return Error{ErrorCode::too_large, "a volume may have 255 types of foliage at most"};
    }
    for (const FoliageDef& type : volume.foliage) {
        if (auto checked = check(type, volume, palette); !checked) {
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
