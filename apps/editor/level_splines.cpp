#include <algorithm>
#include <ranges>

#include "editor/level.hpp"
#include "editor/level_volumes.hpp"
#include "editor/planted_plants.hpp"

namespace karst::editor {
namespace {

bool changes_only_splines(const Document& before, const Document& after, std::string_view volume) {
    constexpr std::array<std::string_view, 2> ignored = {"spline", "sculpting"};
    const Place old = {{"volume", index_of(before, volume)}};
    const Place now = {{"volume", index_of(after, volume)}};
    return meaning_of(before.find(old), ignored) == meaning_of(after.find(now), ignored) &&
           meaning_of(before.find(old, "spline")) != meaning_of(after.find(now, "spline"));
}

}  // namespace

Result<> Level::revert_splines(const Step& step, const std::string& volume, PlantedPlants& plants) {
    if (!changes_only_splines(step.before->document, step.after->document, volume)) return {};
    const VolumeDef* first = nullptr;
    for (const Step& done : std::views::reverse(done_)) {
        if (done.gone.empty() && done.come.empty() && done.record.empty() &&
            done.replanting.empty())
            continue;
        const auto gone = std::ranges::find(done.gone, volume, &VolumeDef::name);
        if (gone == done.gone.end() ||
            !changes_only_splines(done.before->document, done.after->document, volume))
            break;
        first = &*gone;
    }
    if (first == nullptr) return {};
    if (auto removed = world_.remove_volume(world_.volume(volume)->id()); !removed) return removed;
    if (const auto added = world_.add_volume(*first); !added) return added.error();
    Result<PlantedPlants> listed = PlantedPlants::of(world_, generators_);
    if (!listed) return listed.error();
    plants = *std::move(listed);
    return {};
}

}  // namespace karst::editor
