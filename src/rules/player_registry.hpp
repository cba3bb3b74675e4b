#pragma once

#include <set>
#include <tuple>

#include "rules/aim.hpp"
#include "rules/tool_cooldown.hpp"
#include "save/settings.hpp"
#include "volume/saved_state.hpp"

namespace karst::detail {

/// What belongs to an owner id, and outlasts its diggers.
struct PlayerState {
    std::optional<PlayerPose> place;  ///< Outside all interiors.
    std::optional<double> supply;     ///< None: as the rules start it.
    Settings settings;                ///< Those that the game changed for this player.
    bool has_changed_anything = false;
};

/// Gives out author ids, and remembers the players that have an owner id.
class PlayerRegistry {
public:
    PlayerRegistry(int capacity, StateWriter write)
        : capacity_(static_cast<std::size_t>(capacity)), write_(std::move(write)) {}

    Result<> load(const SavedState& saved);

    /// For a digger with no owner. The save hears of it only at `note_in_use`, so that making a
    /// digger just to check a definition writes nothing.
    AuthorId new_author() { return {++last_.value}; }
    void note_in_use(AuthorId author);

    /// The first of an owner's ids that no digger has, with the pace that it left off at.
    std::pair<AuthorId, ToolCooldown> join(const std::string& owner);
    void leave(const std::string& owner, AuthorId author, const ToolCooldown& pace);
    /// Empty if there is none.
    std::string owner_of(AuthorId author) const;

    // These are for an owner who has joined.
    const std::set<AuthorId>& present(const std::string& owner) const {
        return entries_.at(owner).present;
    }
    const PlayerState& state(const std::string& owner) const { return entries_.at(owner).state; }
    void change(const std::string& owner, const std::function<void(PlayerState&)>& change);

private:
    struct Entry {
        PlayerState state;
        /// Its first, and those of further diggers at one time. Paces are not saved.
        std::map<AuthorId, ToolCooldown> authors;
        std::uint64_t changed_at = 0;
        std::set<AuthorId> present;
    };
    using Rank = std::tuple<bool, std::uint64_t, std::string>;

    static Rank rank_of(const std::string& owner, const Entry& entry) {
        return {entry.state.has_changed_anything, entry.changed_at, owner};
    }
    static std::string key_of(const Entry& entry);
    bool load_entry(ByteView bytes);
    void save(const std::string& owner, Entry& entry);
    void forget_surplus();

    std::size_t capacity_;
    StateWriter write_;
    std::map<std::string, Entry> entries_;
    std::map<AuthorId, std::string> owners_;
    std::set<Rank> away_;  ///< The first is forgotten first.
    AuthorId last_, last_saved_;
    std::uint64_t changes_ = 0;
};

}  // namespace karst::detail
