#include "editor/groups.hpp"

#include <algorithm>
#include <map>

#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

std::string outer_group(std::string_view group) {
    const std::size_t slash = group.rfind('/');
    return std::string(group.substr(0, slash == std::string_view::npos ? 0 : slash));
}

std::string group_path(const std::string& outer, const std::string& inner) {
    return outer + (outer.empty() || inner.empty() ? "" : "/") + inner;
}

/// What is left of the path within `outer`.
std::string path_within(const std::string& outer, const std::string& group) {
    return group.substr(std::min(group.size(), outer.empty() ? 0 : outer.size() + 1));
}

std::vector<std::string> groups_in(const std::string& outer, Things all) {
    std::vector<std::string> groups;
    for (const SceneItem& thing : all) groups.push_back(group_within(outer, thing));
    return groups;
}

/// None takes the key out.
Result<> set_editor_key(Document& document, const Place& thing, std::string_view key,
                        const std::optional<Value>& value) {
    const Place own = with_key(thing, "editor");
    if (value) return document.set(own, key, *value);
    if (auto erased = document.erase(own, key); !erased) return erased;
    const scene::TomlValue* rest = document.find(own);
    return rest != nullptr && rest->items.empty() ? document.erase(thing, "editor") : Result<>{};
}

Result<> change_each(Level& level, std::string label, Things things,
                     const std::function<Result<>(Document&, const SceneItem&)>& patch) {
    return level.change(std::move(label), [&](Document& document) -> Result<> {
        for (const SceneItem& thing : things) {
            if (auto done = patch(document, thing); !done) return done;
        }
        return {};
    });
}

Result<> set_flag(Level& level, const char* verb, Things things, std::string_view key, bool on) {
    return change_each(level, verb + name_of(things), things,
                       [&](Document& document, const SceneItem& thing) {
                           return set_editor_key(document, thing.place, key,
                                                 on ? std::optional<Value>(true) : std::nullopt);
                       });
}

}  // namespace

bool is_in_group(const SceneItem& thing, std::string_view group) {
    return group.empty() || thing.group == group ||
           (thing.group.starts_with(group) && thing.group[group.size()] == '/');
}

std::vector<SceneItem> members_of(std::string_view group, Things all) {
    std::vector<SceneItem> members;
    std::ranges::copy_if(all, std::back_inserter(members),
                         [&](const SceneItem& thing) { return is_in_group(thing, group); });
    return members;
}

std::string group_within(std::string_view outer, const SceneItem& thing) {
    if (thing.group == outer || !is_in_group(thing, outer)) return {};
    return thing.group.substr(0, thing.group.find('/', outer.size() + 1));
}

std::string whole_group_of(const SceneItem& thing, Things chosen, Things all) {
    std::string group = group_within("", thing);
    const auto is_member = [&](const SceneItem& other) { return is_in_group(other, group); };
    while (!group.empty() &&
           std::ranges::count_if(chosen, is_member) != std::ranges::count_if(all, is_member))
        group = group_within(group, thing);
    return group;
}

std::vector<std::string> groups_for_copies(Things chosen, Things source, Things all) {
    std::vector<std::string> groups, given;
    std::map<std::string, std::string> renamed;
    for (const SceneItem& thing : chosen) {
        const std::string whole = whole_group_of(thing, chosen, source);
        if (!whole.empty() && !renamed.contains(whole)) {
            std::vector<std::string> taken = groups_in(outer_group(whole), all);
            taken.insert(taken.end(), given.begin(), given.end());
            renamed[whole] = given.emplace_back(free_name(taken, whole));
        }
        groups.push_back(group_path(renamed[whole], path_within(whole, thing.group)));
    }
    return groups;
}

std::string short_name(std::string_view group) {
    return std::string(group.substr(group.rfind('/') + 1));
}

Result<> set_group(Document& document, const Place& thing, const std::string& group) {
    if (text_at(document, with_key(thing, "editor"), "group") == group) return {};
    return set_editor_key(document, thing, "group",
                          group.empty() ? std::nullopt : std::optional<Value>(group));
}

Result<> group_things(Level& level, Things things) {
    if (things.empty()) return {};
    const std::vector<SceneItem> all = list_things(level);
    const auto kept_path = [&](const SceneItem& thing) {
        const std::string whole = whole_group_of(thing, things, all);
        return whole.empty() ? whole : path_within(outer_group(whole), thing.group);
    };
    const std::string first = whole_group_of(things[0], things, all);
    std::string outer = first.empty() ? things[0].group : outer_group(first);
    while (members_of(outer, things).size() != things.size()) outer = outer_group(outer);
    const std::string group = free_name(groups_in(outer, all), group_path(outer, "Group"));
    return change_each(
        level, "Group " + name_of(things), things, [&](Document& document, const SceneItem& thing) {
            return set_group(document, thing.place, group_path(group, kept_path(thing)));
        });
}

Result<> ungroup_things(Level& level, Things things) {
    const std::vector<SceneItem> all = list_things(level);
    return change_each(level, "Ungroup " + name_of(things), things,
                       [&](Document& document, const SceneItem& thing) {
                           const std::string whole = whole_group_of(thing, things, all);
                           const std::string& left = whole.empty() ? thing.group : whole;
                           return set_group(
                               document, thing.place,
                               group_path(outer_group(left), path_within(left, thing.group)));
                       });
}

Result<> rename_group(Level& level, const std::string& group, const std::string& name) {
    if (name.empty() || name.find('/') != std::string::npos)
        return Error{.message = "a group needs a name, and one without a slash"};
    const std::vector<SceneItem> all = list_things(level);
    const std::string path = group_path(outer_group(group), name);
    if (path != group && !members_of(path, all).empty())
        return Error{.message = "there is a group " + in_quotes(path) + " already"};
    return change_each(level, "Rename " + short_name(group), members_of(group, all),
                       [&](Document& document, const SceneItem& thing) {
                           return set_group(document, thing.place,
                                            group_path(path, path_within(group, thing.group)));
                       });
}

Result<> hide_things(Level& level, Things things, bool hidden) {
    return set_flag(level, hidden ? "Hide " : "Show ", things, "hidden", hidden);
}

Result<> lock_things(Level& level, Things things, bool locked) {
    return set_flag(level, locked ? "Lock " : "Unlock ", things, "locked", locked);
}

}  // namespace karst::editor
