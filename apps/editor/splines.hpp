#pragma once

#include "editor/level.hpp"

// The roads, rivers and tunnels of a level's terrains, which are known by name. Each change is one
// step, and patches only the keys that differ.
namespace karst::editor {

/// As the text has them; none unless it is a terrain. They are valid until the level changes.
std::span<const Spline> splines_of(const Level& level, std::string_view volume);
/// Null if there is none.
const Spline* find_spline(const Level& level, std::string_view volume, std::string_view name);
/// `stem`, with a number if one of the volume's splines has that name.
std::string free_spline_name(const Level& level, std::string_view volume, const std::string& stem);

/// A point at that place, to the centimetre, which follows the terrain's ground. Its offset makes
/// up for any sculpting and any spline there.
Result<SplinePoint> point_on_ground(const Volume& terrain, WorldPos place);

/// Whether a place in its volume's space lies straight over or under the bed along that line.
bool is_over_bed(std::span<const SplineStation> stations, Vec3 place);
bool is_over_road_or_river(const Volume& volume, WorldPos place);

/// Adds it, or changes the one that has its name.
Result<> put_spline(Level& level, std::string label, std::string_view volume, const Spline& spline);
Result<> remove_spline(Level& level, std::string_view volume, const std::string& name);
/// A road of two points on the ground, with the terrain's own cover.
Result<> add_ramp(Level& level, const std::string& volume, WorldPos from, WorldPos to,
                  double width);

}  // namespace karst::editor
