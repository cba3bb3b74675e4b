#include "save/released_imports.hpp"

#include <algorithm>
#include <cmath>

#include <karst/fields.hpp>

namespace karst::detail {
namespace {

constexpr double last_digits = 1e-5;

bool is_from_file(const Settings& ground) {
    return ground.contains("heightmap") || ground.contains("mesh") ||
           ground.contains("weight_maps.0.weights");
}

bool is_decided_by_reader(std::string_view key) {
    const std::string_view field = key.substr(0, key.find('.'));
    return field == "heightmap" || field == "mesh" || key.ends_with(".weights") ||
           key.ends_with(".blend") || field == "size" || field == "height_scale" ||
           field == "rotation";
}

std::optional<double> number_in(const std::string& text) {
    VolumeDef def;
    const bool is_number = FieldRef(def).find("position")->set_text(text + ",0,0").ok();
    return is_number ? std::optional(def.position.x) : std::nullopt;
}

}  // namespace

void mark_imports(const Settings& ground, Settings& settings) {
    if (is_from_file(ground)) settings[imports_key] = "2";
}

bool differ_as_imports(const Settings& then, const Settings& now) {
    Settings differing;
    std::ranges::set_symmetric_difference(then, now, std::inserter(differing, differing.end()));
    return is_from_file(then) && is_from_file(now) &&
           std::ranges::any_of(differing,
                               [](const auto& it) { return is_decided_by_reader(it.first); });
}

Settings without_blending(Settings ground) {
    std::erase_if(ground, [](const auto& it) { return it.first.ends_with(".blend"); });
    return ground;
}

bool are_nearly_equal(Settings then, Settings now) {
    if (!is_from_file(then) || then.erase("mesh") != now.erase("mesh")) return false;
    return std::ranges::equal(then, now, [](const auto& a, const auto& b) {
        if (a.first != b.first || a.second == b.second) return a.first == b.first;
        const std::optional<double> was = number_in(a.second), is = number_in(b.second);
        return was && is && std::abs(*was - *is) <= last_digits * std::abs(*was);
    });
}

bool are_nearly_equal(const TriangleMesh& then, const TriangleMesh& now) {
    double size = 0;
    for (const Vec3 position : now.positions)
        size = std::max(size, length(position - now.positions[0]));
    return std::ranges::equal(then.indices, now.indices, [&](std::uint32_t a, std::uint32_t b) {
        return length(then.positions[a] - now.positions[b]) <= last_digits * size;
    });
}

}  // namespace karst::detail
