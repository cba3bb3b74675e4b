#include "editor/clipboard.hpp"

#include <algorithm>
#include <cmath>

#include "editor/groups.hpp"
#include "editor/level_files.hpp"
#include "editor/level_volumes.hpp"

namespace karst::editor {
namespace {

/// A scene's palette, as the value of a volume's own.
Literal palette_of(const Document& document) {
    for (const auto& [key, value] : document.keys_of({})) {
        if (key == "material" && document.count({}, key) > 0) return std::get<Literal>(value);
    }
    std::string list;
    for (const MaterialDef& material : default_materials())
        list += (list.empty() ? "" : ", ") + table_of({{"name", material.name}}).text;
    return {'[' + list + ']'};
}

/// `from` has the thing, and its paths are right for `to`.
Result<Place> append_copy(Document& to, const Document& from, const SceneItem& thing) {
    if (thing.kind == SceneItem::Kind::spawn) {
        const Result<> set = to.set(thing.place, "spawn", thing.transform.position - WorldPos{});
        return set ? Result<Place>(thing.place) : set.error();
    }
    Keys keys = from.keys_of(thing.place);
    if (thing.is_volume() && from.find(thing.place, "material") == nullptr &&
        meaning_of(from.find({}, "material")) != meaning_of(to.find({}, "material")))
        keys.emplace_back("material", palette_of(from));
    return to.append({thing.place.begin(), thing.place.end() - 1}, thing.place.back().key, keys);
}

}  // namespace

Result<Clipboard> Clipboard::copy(Level& level, Things things) {
    Clipboard copied;
    copied.document_ = level.document();
    copied.file_ = std::filesystem::absolute(level.text_file());
    copied.source_ = list_things(level);
    copied.things_.assign(things.begin(), things.end());
    std::ranges::sort(copied.things_, {}, &SceneItem::place);
    const Ground terrains(level.world(), copied.source_, level.scene());
    // With their own ground, things keep their place on it.
    const bool may_stand = !copied.has_ground();
    for (SceneItem& thing : copied.things_) {
        std::optional<Footing>& footing = copied.footings_.emplace_back();
        const WorldPos at = thing.transform.position;
        if (may_stand && thing.moves())
            footing = Footing::of(Underside::of(level.world(), thing), terrains, at);
        if (footing && footing->is_buried) footing.reset();
        if (!thing.is_volume()) continue;
        Result<VolumeDef> sculpted = with_sculpting(level.world(), thing.name);
        if (!sculpted) return sculpted.error();
        thing.def = *std::move(sculpted);
    }
    const auto [min, max] = copied.box();
    copied.anchor_ = {(min.x + max.x) / 2, min.y, (min.z + max.z) / 2};
    if (std::ranges::any_of(copied.footings_, [](const auto& it) { return it.has_value(); }))
        copied.anchor_.y = terrains.floor(copied.anchor_).value_or(min.y);
    return copied;
}

bool Clipboard::has_ground() const { return std::ranges::any_of(things_, &SceneItem::is_ground); }

Result<std::vector<Place>> Clipboard::paste(Level& level, Vec3 offset) const {
    Document from = document_;
    if (auto moved = move_paths(from, file_, level.text_file()); !moved) return moved.error();
    return add(level, "Paste ", offset, [&](Document& document, const SceneItem& thing) {
        return append_copy(document, from, thing);
    });
}

Result<std::vector<Place>> Clipboard::duplicate(Level& level, Vec3 offset) const {
    std::map<std::string, int> added;  // To each list, before the thing.
    return add(level, "Duplicate ", offset, [&](Document& document, const SceneItem& thing) {
        Place original = thing.place;
        original.back().index += added[original.back().key]++;
        return document.duplicate(original);
    });
}

std::vector<double> Clipboard::rises(Level& level, Things all, Vec3 offset) const {
    std::vector<double> own(things_.size());
    if (offset == Vec3{}) return own;
    const Ground terrains(level.world(), all, level.scene());
    // What is put on top of a block or a model stays there.
    const auto under = level.world().ray({anchor_ + offset + Vec3{.y = 0.1}, {0, -1, 0}, 0.2});
    const bool is_on_top = under && *under && std::ranges::any_of(all, [&](const SceneItem& it) {
                               return it.volume == (*under)->volume && !it.is_ground();
                           });
    std::vector<std::size_t> standing;
    for (std::size_t i = 0; i < things_.size(); ++i) {
        if (!footings_[i]) continue;
        const WorldPos at = things_[i].transform.position + offset;
        own[i] = footings_[i]->rise_onto(terrains, at, Ground::Roofed::nearest);
        if (is_on_top) own[i] = std::max(own[i], 0.0);
        standing.push_back(i);
    }
    // Each of the others keeps its height over the nearest that stands.
    for (std::size_t i = 0; i < things_.size() && !standing.empty(); ++i) {
        if (footings_[i]) continue;
        own[i] = own[std::ranges::min(standing, {}, [&](std::size_t other) {
            const Vec3 apart = things_[other].transform.position - things_[i].transform.position;
            return std::hypot(apart.x, apart.z);
        })];
    }
    return own;
}

Result<std::vector<Place>> Clipboard::add(Level& level, const char* verb, Vec3 offset,
                                          const Insert& insert) const {
    const std::vector<SceneItem> all = list_things(level);
    const std::vector<std::string> groups = groups_for_copies(things_, source_, all);
    const std::vector<double> rise = rises(level, all, offset);
    std::vector<std::string> names;
    for (const SceneItem& thing : all) {
        if (thing.is_volume()) names.push_back(thing.name);
    }
    std::vector<VolumeDef> copies;
    std::vector<std::string> new_names(things_.size());
    for (std::size_t i = 0; i < things_.size(); ++i) {
        if (!things_[i].is_volume()) continue;
        new_names[i] = names.emplace_back(free_name(names, things_[i].name));
        copies.emplace_back(things_[i].def).name = new_names[i];
    }
    std::vector<Place> places;
    const auto patch = [&](Document& document) -> Result<> {
        Assignments keys;
        for (std::size_t i = 0; i < things_.size(); ++i) {
            SceneItem copy = things_[i];
            const Result<Place> place = insert(document, copy);
            if (!place) return place.error();
            copy.place = places.emplace_back(*place);
            if (auto set = set_group(document, copy.place, groups[i]); !set) return set;
            if (auto erased = document.erase(copy.place, "sculpting"); !erased) return erased;
            if (copy.is_volume()) keys.emplace_back(with_key(copy.place, "name"), new_names[i]);
            const auto& [position, rotation] = copy.transform;
            put(keys, copy, {position + offset + Vec3{.y = rise[i]}, rotation});
        }
        return document.set_all(keys);
    };
    const Result<> added = level.add_copies(verb + name_of(things_), patch, copies);
    return added ? Result<std::vector<Place>>(places) : added.error();
}

}  // namespace karst::editor
