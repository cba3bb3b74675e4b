#include "field/palette.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/checks.hpp"
#include "core/hash.hpp"
#include "schema/field_checks.hpp"

namespace karst::detail {

Result<Palette> Palette::create(std::vector<MaterialDef> materials) {
    if (materials.size() > max_materials) {
        return Error{ErrorCode::too_large, "a palette has " + std::to_string(materials.size()) +
                                               " materials; it may have 255 at most"};
    }
    Palette palette;
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const std::string& name = materials[i].name;
        if (auto checked = check(materials[i]); !checked) {
            return within("material " + in_quotes(name), checked.error());
        }
        if (std::ranges::count(materials, name, &MaterialDef::name) > 1) {
            return Error{ErrorCode::invalid_argument,
                         "two materials are called " + in_quotes(name)};
        }
        palette.key_ = hash_bytes(bytes_of(name), palette.key_);
        palette.hardness_[i + 1] = static_cast<std::uint8_t>(materials[i].hardness);
        palette.hardest_ = std::max(palette.hardest_, materials[i].hardness);
        palette.has_bedrock_ = palette.has_bedrock_ || materials[i].hardness == 0;
        palette.has_strength_ = palette.has_strength_ || materials[i].strength;
        palette.is_loose_[i + 1] = materials[i].repose && materials[i].hardness != 0;
        palette.has_loose_ = palette.has_loose_ || palette.is_loose_[i + 1];
        palette.ranks_[i + 1] = static_cast<std::uint8_t>(std::ranges::count_if(
            materials, [&](const MaterialDef& other) { return other.name <= name; }));
    }
    palette.materials_ = std::move(materials);
    return palette;
}

MaterialId Palette::find(std::string_view name) const {
    const auto found = std::ranges::find(materials_, name, &MaterialDef::name);
    if (found == materials_.end()) return {};
    return {static_cast<std::uint8_t>(found - materials_.begin() + 1)};
}

Result<MaterialId> Palette::require(std::string_view name) const {
    if (const MaterialId id = find(name)) return id;
    std::string names;
    for (const MaterialDef& material : materials_) {
        names += (names.empty() ? "" : ", ") + in_quotes(material.name);
    }
    return Error{ErrorCode::not_found,
                 "there is no material " + in_quotes(name) + "; the palette has " + names};
}

}  // namespace karst::detail
