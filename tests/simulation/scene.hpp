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
inline constexpr Bounds guarded_box{{-6, 7, -8}, {-2, 13, -4}};

inline constexpr std::array data_keys{"door", "score", "quest"};
/// Where a game that pays keeps the inventory.
inline constexpr const char* ore_key = "ore";

/// Those with diggers of the game's own. The first is the console's.
inline constexpr std::array local_players{"player", "guest"};
inline std::string client_name(int number) { return "client" + std::to_string(number); }

}  // namespace karst::simulation
