#pragma once

#include "editor/scene_item.hpp"

// What a level keeps for the editor alone: groups, and which things are hidden or locked. A group
// is a path such as "Village/Well", and is there while a thing names it.
namespace karst::editor {

/// Also if it is in a group within that one. All things are in the group "".
bool is_in_group(const SceneItem& thing, std::string_view group);
std::vector<SceneItem> members_of(std::string_view group, Things all);
/// The group directly within `outer` that has the thing, or "".
std::string group_within(std::string_view outer, const SceneItem& thing);
/// The outermost group that has the thing and only `chosen` ones, or "".
std::string whole_group_of(const SceneItem& thing, Things chosen, Things all);
/// The group that each of `chosen` has as a copy among `all`: a group that is copied whole gets a
/// free name.
std::vector<std::string> groups_for_copies(Things chosen, Things source, Things all);
/// The last part of its path.
std::string short_name(std::string_view group);
Result<> set_group(Document& document, const Place& thing, const std::string& group);

// Each of these is one step.

/// Makes a group, within the one that has all of the things. Whole groups among them stay groups.
Result<> group_things(Level& level, Things things);
/// Dissolves the outermost whole groups, and takes other things out of theirs.
Result<> ungroup_things(Level& level, Things things);
Result<> rename_group(Level& level, const std::string& group, const std::string& name);
Result<> hide_things(Level& level, Things things, bool hidden);
Result<> lock_things(Level& level, Things things, bool locked);

}  // namespace karst::editor
