#include "game/names.hpp"

#include <set>

namespace karst::game {

std::vector<std::string_view> material_names(const World& world) {
    std::vector<std::string_view> names;
    std::set<std::string_view> seen;
    for (const Volume& volume : world.volumes()) {
        for (const MaterialDef& material : volume.materials()) {
            if (seen.insert(material.name).second) names.emplace_back(material.name);
        }
    }
    return names;
}

}  // namespace karst::game
