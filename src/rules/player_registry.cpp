#include "rules/player_registry.hpp"

#include "core/bytes.hpp"
#include "edit/request_checks.hpp"
#include "save/format.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {
namespace {

const std::string last_author_key = "authors";
const std::string player_prefix = "player/";
/// The ids of an owner's diggers past so many at one time are not kept.
constexpr std::size_t max_own_authors = 8;

void write_stance(ByteWriter& out, const PlayerPose& stance) {
    for (const WorldPos point : {stance.body.from, stance.body.to, stance.eye})
        out.real(point.x).real(point.y).real(point.z);
    out.real(stance.body.radius);
}

PlayerPose read_stance(ByteReader& in) {
    PlayerPose stance;
    for (WorldPos* point : {&stance.body.from, &stance.body.to, &stance.eye})
        *point = {in.real(), in.real(), in.real()};
    stance.body.radius = in.real();
    if (!check(stance.body) || Checks().position({}, stance.eye).failed()) in.fail();
    return stance;
}

AuthorId read_author(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
}

}  // namespace

Result<> PlayerRegistry::load(const SavedState& saved) {
    for (const auto& [key, bytes] : saved) {
        if (key == last_author_key) {
            ByteReader in(bytes);
            last_saved_ = read_author(in);
            if (!in.done()) return damaged_save("its last author id cannot be read");
        } else if (key.starts_with(player_prefix) && !load_entry(bytes)) {
            return damaged_save("the state of " + in_quotes(key) + " cannot be read");
        }
    }
    last_ = std::max(last_saved_, owners_.empty() ? AuthorId{} : owners_.rbegin()->first);
    return {};
}

void PlayerRegistry::note_in_use(AuthorId author) {
    if (author <= last_saved_) return;
    last_saved_ = last_;
    write_(last_author_key, ByteWriter().natural(last_.value).take());
}

std::pair<AuthorId, ToolCooldown> PlayerRegistry::join(const std::string& owner) {
    Entry& entry = entries_[owner];
    away_.erase(rank_of(owner, entry));
    for (const auto& [author, pace] : entry.authors) {
        if (entry.present.insert(author).second) return {author, pace};
    }
    const AuthorId author = new_author();
    note_in_use(author);
    entry.present.insert(author);
    owners_[author] = owner;
    if (entry.authors.size() < max_own_authors) {
        entry.authors[author];
        save(owner, entry);
    }
    return {author, {}};
}

void PlayerRegistry::leave(const std::string& owner, AuthorId author, const ToolCooldown& pace) {
    Entry& entry = entries_.at(owner);
    entry.present.erase(author);
    if (const auto kept = entry.authors.find(author); kept != entry.authors.end()) {
        kept->second = pace;
    } else {
        owners_.erase(author);
    }
    if (entry.present.empty()) away_.insert(rank_of(owner, entry));
    forget_surplus();
}

std::string PlayerRegistry::owner_of(AuthorId author) const {
    const auto found = owners_.find(author);
    return found != owners_.end() ? found->second : std::string();
}

void PlayerRegistry::change(const std::string& owner,
                            const std::function<void(PlayerState&)>& change) {
    Entry& entry = entries_.at(owner);
    change(entry.state);
    save(owner, entry);
}

std::string PlayerRegistry::key_of(const Entry& entry) {
    return player_prefix + std::to_string(entry.authors.begin()->first.value);
}

bool PlayerRegistry::load_entry(ByteView bytes) {
    ByteReader in(bytes);
    const std::string owner = in.text();
    Entry entry;
    for (auto left = in.natural(max_own_authors); left > 0; --left) entry.authors[read_author(in)];
    entry.changed_at = in.natural();
    PlayerState& state = entry.state;
    state.has_changed_anything = in.natural(1) != 0;
    if (in.natural(1) != 0) state.place = read_stance(in);
    if (in.natural(1) != 0) state.supply = in.real();
    state.settings = read_settings(in);
    if (!in.done() || owner.empty() || entries_.contains(owner) || entry.authors.empty() ||
        !(state.supply.value_or(0) >= 0))
        return false;
    for (const auto& [author, pace] : entry.authors) {
        if (!author || !owners_.emplace(author, owner).second) return false;
    }
    changes_ = std::max(changes_, entry.changed_at);
    away_.insert(rank_of(owner, entry));
    entries_.emplace(owner, std::move(entry));
    return true;
}

void PlayerRegistry::save(const std::string& owner, Entry& entry) {
    entry.changed_at = ++changes_;
    const PlayerState& state = entry.state;
    ByteWriter out;
    out.text(owner).natural(entry.authors.size());
    for (const auto& [author, pace] : entry.authors) out.natural(author.value);
    out.natural(entry.changed_at).natural(state.has_changed_anything ? 1 : 0);
    out.natural(state.place ? 1 : 0);
    if (state.place) write_stance(out, *state.place);
    out.natural(state.supply ? 1 : 0);
    if (state.supply) out.real(*state.supply);
    write_settings(out, state.settings);
    write_(key_of(entry), out.take());
}

void PlayerRegistry::forget_surplus() {
    while (away_.size() > capacity_) {
        const auto forgotten = entries_.extract(std::get<std::string>(*away_.begin()));
        away_.erase(away_.begin());
        for (const auto& [author, pace] : forgotten.mapped().authors) owners_.erase(author);
        write_(key_of(forgotten.mapped()), {});
    }
}

}  // namespace karst::detail
