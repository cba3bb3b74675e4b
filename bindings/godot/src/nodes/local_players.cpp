#include "nodes/local_players.hpp"

#include "nodes/digger_node.hpp"
#include "nodes/saved_values.hpp"

namespace karst::godot {
namespace {

constexpr const char* players_key = "karst/godot/players";

/// What a player is recognized by.
struct Traits {
    std::string name;      ///< Of the character. Empty if Godot has made it up.
    std::string controls;  ///< See DiggerNode::controls.
};

Traits traits_of(const DiggerNode& digger) {
    const auto name = gd::Variant(digger.character().get_name()).as<std::string>();
    return {name.starts_with('@') ? "" : name, digger.controls()};
}

/// Zero keeps an NPC from taking the place of a person who waits to respawn.
int likeness(const Traits& a, const Traits& b) {
    return (!a.name.empty() && a.name == b.name ? 4 : 0) + (a.controls == b.controls ? 2 : 0) +
           (a.controls.empty() == b.controls.empty() ? 1 : 0);
}

std::vector<Traits> read_players(const World& world) {
    std::vector<Traits> players;
    const Result<gd::Variant> saved = read_value(world, players_key);
    if (!saved) return players;
    for (const gd::Array& it : gd::items_of<gd::Array>(saved->as<gd::Array>()))
        players.push_back({it.get(0).as<std::string>(), it.get(1).as<std::string>()});
    return players;
}

}  // namespace

std::string LocalPlayers::id_of(const DiggerNode& digger, std::vector<DiggerNode*> all,
                                World& world) {
    const auto place_of = [&](const DiggerNode* it) {
        return static_cast<std::size_t>(std::ranges::find(diggers_, it->self().id()) -
                                        diggers_.begin());
    };
    std::erase_if(all, [&](const DiggerNode* it) {
        return it != &digger && (!it->is_own() || gd::is_being_freed(it->self<gd::Node>()));
    });
    std::vector<Traits> players = read_players(world);
    players.resize(std::max(players.size(), diggers_.size()));
    diggers_.resize(players.size());

    std::vector<bool> is_taken(players.size());
    std::vector<std::pair<std::uint64_t, Traits>> waiting;
    const auto take = [&](std::size_t place, std::uint64_t id, const Traits& traits) {
        diggers_[place] = id;
        is_taken[place] = true;
        players[place] = {traits.name.empty() ? players[place].name : traits.name, traits.controls};
    };
    for (const DiggerNode* const it : all) {
        if (const std::size_t place = place_of(it); place < players.size()) {
            take(place, it->self().id(), traits_of(*it));
        } else {
            waiting.emplace_back(it->self().id(), traits_of(*it));
        }
    }
    // The best matches go first, so that the order of the nodes counts only among equals.
    for (int least = likeness({"a", ""}, {"a", ""}); least > 0; --least) {
        std::erase_if(waiting, [&](const auto& it) {
            for (std::size_t place = 0; place < players.size(); ++place) {
                if (is_taken[place] || likeness(it.second, players[place]) < least) continue;
                take(place, it.first, it.second);
                return true;
            }
            return false;
        });
    }
    for (const auto& [id, traits] : waiting) {
        diggers_.push_back(id);
        players.push_back(traits);
    }
    // A save that fails says so by its own event.
    static_cast<void>(write_value(world, players_key, gd::array_of(players, [](const Traits& it) {
                                      return gd::array_of({it.name, it.controls});
                                  })));
    const std::size_t place = place_of(&digger);
    return place == 0 ? "local" : "local " + std::to_string(place + 1);
}

}  // namespace karst::godot
