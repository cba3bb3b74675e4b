#include "console/command.hpp"

#include <fmt/format.h>

#include "scene/user_text.hpp"

namespace karst::console {

Counts counts_by_name(const Amounts& amounts) {
    Counts counts;
    for (const Amount& amount : amounts) counts[amount.name] += amount.voxels;
    return counts;
}

Result<Fields> edit_fields(const Result<EditResult>& result) {
    if (!result) return result.error();
    Fields fields{{"changed", result->changed},
                  {"dug", counts_by_name(result->dug)},
                  {"built", counts_by_name(result->built)},
                  {"fell", counts_by_name(result->fell)}};
    if (!result->carved.empty()) fields.push_back({"carved", counts_by_name(result->carved)});
    if (result->is_uncounted) fields.push_back({"uncounted", true});
    if (!result->damage.empty()) fields.push_back({"damage", result->damage});
    return fields;
}

Result<Fields> no_fields(const Result<>& result) {
    if (!result) return result.error();
    return Fields{};
}

Fields with_material(Fields fields, const World& world, VolumeId volume, MaterialId material) {
    const std::optional<Volume> found = world.volume(volume);
    if (!found) return fields;
    if (material) fields.push_back({"material", found->material(material).name});
    fields.push_back({"volume", found->def().name});
    return fields;
}

Result<Volume> find_volume(const World& world, std::string_view name) {
    if (const std::optional<Volume> volume = world.volume(name)) return *volume;
    for (const Fragment& fragment : world.fragments()) {
        const std::optional<Volume> volume = world.volume(fragment.id);
        if (volume && volume->def().name == name) return *volume;
    }
    std::vector<std::string_view> names;
    for (const Volume& volume : world.volumes()) names.emplace_back(volume.def().name);
    const std::string hint = names.empty() ? "the world has none" : suggest(name, names);
    return Error{ErrorCode::not_found, fmt::format("unknown volume {}; {}", in_quotes(name), hint)};
}

std::optional<AuthorId> read_player(scene::Table& settings) {
    if (AuthorId player; settings.read("player", player.value)) return player;
    return std::nullopt;
}

}  // namespace karst::console
