#include "persist/shard_claims.hpp"

#include <set>

namespace karst::detail {
namespace {

class Claimer {
public:
    Claimer(const std::string& shard, const SavedVolumeStates& standings, Leases& leases,
            Pager& pager)
        : shard_(shard), standings_(standings), leases_(leases), pager_(pager) {}

    Result<ShardClaims> run(std::span<const VolumeDef> layout) {
        if (auto whole = check_whole(); !whole) return whole.error();
        for (const VolumeDef& def : layout) layout_.insert(def.name);
        const std::vector<std::string> others = in_order(standings_, [&](const auto& it) {
            return it.second.parent.empty() && is_other(it.first, it.second);
        });
        ShardClaims claims;
        for (std::size_t i = 0; i < layout.size(); ++i) {
            const auto stored = standings_.find(layout[i].name);
            if (stored != standings_.end() && is_other(stored->first, stored->second)) continue;
            const Result<bool> is_ours = claim(layout[i].name);
            if (!is_ours) return is_ours.error();
            if (*is_ours) claims.of_layout.push_back(i);
        }
        for (const std::string& name : others) {
            const Result<bool> is_ours = claim(name);
            if (!is_ours) return is_ours.error();
            if (*is_ours) claims.others.push_back(name);
        }
        if (auto added = add_fragments(claims.others); !added) return added.error();
        claims.predecessor = report_left_behind();
        return claims;
    }

private:
    using Origin = SavedVolumeState::Origin;

    template <class Test>
    static std::vector<std::string> in_order(const SavedVolumeStates& standings, Test&& is_wanted) {
        std::vector<std::string> names;
        for (const auto& it : standings) {
            if (is_wanted(it)) names.push_back(it.first);
        }
        std::ranges::stable_sort(names, {}, [&](const auto& it) { return standings.at(it).order; });
        return names;
    }

    static bool comes_at_start(const SavedVolumeState& standing) {
        return standing.state == SavedVolume::State::loaded && standing.origin != Origin::on_demand;
    }
    bool is_own(const SavedVolumeState& standing) const {
        return shard_.empty() || standing.shard == shard_;
    }
    /// Whether it is of this world, but not of its layout.
    bool is_other(const std::string& name, const SavedVolumeState& standing) const {
        return is_own(standing) && comes_at_start(standing) &&
               (!layout_.contains(name) || standing.origin == Origin::replacement);
    }
    bool exists(const std::string& name) const {
        return standings_.contains(name) && !standings_.at(name).is_removed();
    }

    // One shard's damage must not keep the others from starting.
    Result<> check_whole() const {
        const auto defined = read_names(leases_.storage(), definition_prefix);
        if (!defined) return defined.error();
        for (const std::string& name : *defined) {
            if (standings_.contains(name)) continue;
            const auto head = read_head(leases_.storage(), name);
            if (head) continue;
            if (shard_.empty() || head.error().code != ErrorCode::corrupt_data) return head.error();
            pager_.report({SaveEvent::Kind::damaged, name, head.error().message});
        }
        return {};
    }

    /// False if another shard has it.
    Result<bool> claim(const std::string& name) {
        const Result<Storage::Lease> leased = leases_.acquire(name);
        if (!leased && leased.error().code != ErrorCode::in_use) return leased.error();
        const auto head = read_head(leases_.storage(), name);
        if (!head) return head.error();
        const SavedVolumeState* standing = *head ? &(*head)->standing : nullptr;
        if (standing == nullptr || is_own(*standing)) {
            if (!leased) return leased.error();
        } else if (!leased || (standing->origin != Origin::layout &&
                               standing->state == SavedVolume::State::loaded)) {
            // One that was handed over stays with its shard, even while that is down.
            leave_out(name, *standing);
            return false;
        }
        claimed_.insert(name);
        return true;
    }

    /// A fragment comes with its parent, or if that is gone with the shard that had it.
    Result<> add_fragments(std::vector<std::string>& names) {
        // Read again, since their parents' last holder may have saved until the leases were taken.
        const Result<SavedVolumeStates> now =
            read_standings(leases_.storage(), {}, fragment_prefix);
        if (!now) return now.error();
        const auto comes = [&](const SavedVolumeStates::value_type& it) {
            const std::string& parent = it.second.parent;
            if (parent.empty() || it.second.is_removed()) return false;
            return exists(parent) ? claimed_.contains(parent) : is_other(it.first, it.second);
        };
        for (std::string& name : in_order(*now, comes)) {
            if (auto leased = leases_.acquire(now->at(name).parent); !leased) return leased.error();
            names.push_back(std::move(name));
        }
        return {};
    }

    void leave_out(const std::string& name, const SavedVolumeState& standing) const {
        pager_.report({SaveEvent::Kind::held_elsewhere, name,
                       "volume " + in_quotes(name) + " is left out, since shard " +
                           in_quotes(standing.shard) + " has it"});
    }

    // A shard that has a new name finds its layout's volumes, but not those that it added in play.
    std::optional<std::string> report_left_behind() const {
        std::set<std::string> shards;
        for (const std::string& name : claimed_) {
            const auto found = standings_.find(name);
            if (found != standings_.end() && found->second.state == SavedVolume::State::loaded)
                shards.insert(found->second.shard);
        }
        for (const auto& [name, standing] : standings_) {
            const bool is_left =
                comes_at_start(standing) && !layout_.contains(name) && !exists(standing.parent);
            if (is_left && !is_own(standing) && shards.contains(standing.shard))
                leave_out(name, standing);
        }
        if (shards.empty() || shards.contains(shard_)) return std::nullopt;
        return *shards.begin();
    }

    const std::string& shard_;
    const SavedVolumeStates& standings_;
    Leases& leases_;
    Pager& pager_;
    std::set<std::string> layout_, claimed_;
};

}  // namespace

Result<ShardClaims> claim_volumes(std::span<const VolumeDef> layout, const std::string& shard,
                                  const SavedVolumeStates& standings, Leases& leases,
                                  Pager& pager) {
    return Claimer(shard, standings, leases, pager).run(layout);
}

}  // namespace karst::detail
