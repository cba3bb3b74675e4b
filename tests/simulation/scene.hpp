#pragma once

#include <array>
#include <string>
#include <vector>

#include <karst/world.hpp>

// The level that every run plays on.
namespace karst::simulation {

const Layout& scene();
/// Those of the scene, and then those that come only in play.
const std::vector<VolumeDef>& all_volumes();
const VolumeDef& volume_called(const std::string& name);

Generators generators();
DiggerDef all_tools();

/// Where pillars are built and cut: on the land, on the bank, and where the two abut.
inline constexpr std::array<WorldPos, 4> pillar_sites{
    {{4, 0, 4}, {-8, 0, 0}, {4, 0, 16}, {0, 0, 12}}};
/// The top of the tower, which the game's rule keeps some players from changing.
inline const ProtectedRegion guarded_box{"tower", {{-4, 10, -6}, {4, 6, 4}}};
/// The scene has the first, and the others come only in play.
inline const std::array<ProtectedRegion, 3> regions{{{"pillar", {{4, 9, 4}, {3, 2, 3}}},
                                                     {"statue", {{4, 6.5, -6}, {2, 1, 2}}},
                                                     {"yard", {{0, -1, 0}, {4, 3, 4}}}}};

inline Bounds bounds_of(const Box& box) {
    return {box.centre - box.size / 2, box.centre + box.size / 2};
}

inline constexpr std::array data_keys{"door", "score", "quest"};
/// Where a game that pays keeps the inventory.
inline constexpr const char* ore_key = "ore";

/// Those with diggers of the game's own. The first is the console's.
inline constexpr std::array local_players{"player", "guest"};
inline std::string client_name(int number) { return "client" + std::to_string(number); }

}  // namespace karst::simulation
