#pragma once

#include <karst/digger.hpp>
#include <karst/smoke.hpp>
#include <karst/spline.hpp>

#include "scene/table.hpp"

// The keys that scenes and commands share. Each reader changes only what the table names, and
// leaves Table::finish to its caller.
namespace karst::scene {

inline constexpr Range powers{1, 255};
/// In the order of Act.
inline constexpr std::array<std::string_view, 4> act_names = {"grenade", "smoke_grenade", "shot",
                                                              "boulder"};

void read_smoke(Table& table, SmokeDef& smoke);
/// `seed`, `idle` and the keys of read_smoke: all but the position.
void read_cloud(Table& table, CloudDef& cloud);
void read_style(Table& table, MeshStyle& style);
void read_smoothing(Table& table, Smoothing& smoothing);
void read_tool(Table& table, ToolShape& tool);
/// The digger's lists may name only `materials`.
void read_digger(Table& table, DiggerDef& digger, std::span<const std::string_view> materials);
/// All keys but its name and its points. Its material must be one of `materials`.
void read_spline(Table& table, Spline& spline, std::span<const std::string_view> materials);
void read_spline_point(Table& table, SplinePoint& point);

/// All keys of a new volume but its name. `materials` is the palette of one that lists none. This
/// one finishes the table, since the kind of volume decides which keys are known.
void read_volume(Table& table, VolumeDef& volume, std::span<const MaterialDef> materials);

}  // namespace karst::scene
