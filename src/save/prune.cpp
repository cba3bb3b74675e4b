// prune_save: erases what an operator no longer wants, in one commit.

#include <karst/saves.hpp>

#include "save/edit_totals.hpp"
#include "save/set_aside.hpp"

namespace karst {
namespace detail {
namespace {

class Pruner {
public:
    explicit Pruner(Storage& save) : save_(save), leases_(save) {}

    Result<Pruned> run(const PruneOptions& options) {
        for (const std::uint32_t number : options.kept) {
            if (auto done = erase_kept(number); !done) return done.error();
        }
        const bool has_heads =
            options.keep_set_aside || options.interiors_up_to || !options.volumes.empty();
        if (auto done = has_heads ? erase_heads(options) : Result<>{}; !done) return done.error();
        std::vector<Storage::Write> writes;
        for (const auto& [key, bytes] : erased_) {
            writes.push_back({key, std::nullopt});
            pruned_.bytes += std::ssize(key) + bytes;
        }
        if (auto done = save_.commit(writes, leases_.all()); !done) return done.error();
        return pruned_;
    }

private:
    /// All keys that begin with it, or with `is_whole` only that one.
    Result<> erase(const std::string& prefix, bool is_whole = false) {
        return save_.scan(prefix, [&](std::string_view key, ByteView value) -> Result<> {
            if (!is_whole || key == prefix) erased_[std::string(key)] = std::ssize(value);
            return {};
        });
    }

    Result<> erase_kept(std::uint32_t number) {
        const std::size_t before = erased_.size();
        if (auto done = erase(kept_prefix + sortable(number)); !done) return done;
        if (erased_.size() == before)
            return Error{ErrorCode::not_found,
                         "no changes are kept as number " + std::to_string(number)};
        ++pruned_.kept;
        return {};
    }

    Result<> erase_heads(const PruneOptions& options) {
        if (const Result<int> format = read_format(save_); !format) return format.error();
        if (auto held = leases_.acquire(numbering_lease); !held) return held.error();
        const auto notes = read_aside_notes(save_);
        if (!notes) return notes.error();
        std::vector<std::string> groups = {""};
        std::int64_t surplus = std::ssize(*notes) - options.keep_set_aside.value_or(INT32_MAX);
        for (const auto& note : *notes) {
            groups.push_back(aside_key(note.first));
            if (surplus-- <= 0) continue;
            if (auto done = erase(groups.back()); !done) return done;
            ++pruned_.set_aside;
        }
        if (auto done = erase_volumes(options); !done) return done;
        return erase_unreached(groups);
    }

    Result<> erase_volumes(const PruneOptions& options) {
        for (const std::string& name : options.volumes) {
            const Result<bool> done = erase_volume(name, {});
            if (!done) return done.error();
        }
        const auto standings =
            options.interiors_up_to ? read_standings(save_) : SavedVolumeStates{};
        if (!standings) return standings.error();
        for (const auto& [name, standing] : *standings) {
            if (standing.origin != SavedVolumeState::Origin::on_demand) continue;
            const Result<bool> done = erase_volume(name, options.interiors_up_to);
            if (!done && done.error().code != ErrorCode::in_use) return done.error();
        }
        return {};
    }

    /// With its fragments, unless it has more chunks than `most`.
    Result<bool> erase_volume(const std::string& name, std::optional<std::int64_t> most) {
        if (erased_.contains(standing_prefix + name)) return false;
        const auto lease = read_lease_name(save_, name);
        if (!lease) return lease.error();
        if (auto held = leases_.acquire(*lease); !held) return held.error();
        const auto head = read_head(save_, name);
        if (!head) return head.error();
        if (!*head || (*head)->standing.is_removed())
            return Error{ErrorCode::not_found, "the save has no volume " + in_quotes(name)};
        const SavedVolumeState& standing = (*head)->standing;
        if (standing.state == SavedVolume::State::loaded &&
            standing.origin != SavedVolumeState::Origin::on_demand) {
            return Error{ErrorCode::not_allowed,
                         "volume " + in_quotes(name) + " is a part of a world; unload it first"};
        }
        const Result<Blob> blob = read_blob(save_, VolumeKeys(name, standing.slot).totals_key());
        if (!blob) return blob.error();
        const std::optional<EditTotals> totals = decode_totals(*blob);
        if (most && (!totals || totals->chunks > *most)) {
            leases_.release(*lease);
            return false;
        }
        auto names = read_fragment_names(save_, name);
        if (!names) return names.error();
        names->push_back(name);
        for (const std::string& each : *names) {
            for (const std::string& prefix : {definition_prefix, standing_prefix}) {
                if (auto done = erase(prefix + each, true); !done) return done.error();
            }
        }
        ++pruned_.volumes;
        return true;
    }

    /// For each blob of a head, the prefixes of the edits or the assets that it leads to.
    Result<> add_reached(const std::string& group,
                         std::map<std::string, std::vector<std::string>>& reached) {
        for (const std::string& kind : {standing_prefix, definition_prefix}) {
            const std::string prefix = group + kind;
            const auto add = [&](std::string_view key, ByteView value) -> Result<> {
                const std::string name(key.substr(prefix.size()));
                std::vector<std::string>& keys = reached[std::string(key)];
                const ByteView content = unsealed(key, value).value_or(ByteView{});
                if (kind == standing_prefix) {
                    if (const auto standing = decode_standing(content))
                        keys.push_back(VolumeKeys(name, standing->slot).prefix());
                    return {};
                }
                ByteReader in(content);
                for (const StoredLayout::Volume& volume : read_layout(in).volumes) {
                    for (const std::string& hash : assets_of(volume))
                        keys.push_back(asset_prefix + hash);
                }
                return {};
            };
            if (auto scanned = save_.scan(prefix, add); !scanned) return scanned;
        }
        return {};
    }

    /// The edits and the assets that only erased heads led to.
    Result<> erase_unreached(const std::vector<std::string>& groups) {
        std::map<std::string, std::vector<std::string>> reached;
        for (const std::string& group : groups) {
            if (auto added = add_reached(group, reached); !added) return added;
        }
        std::map<std::string, bool> is_needed;
        for (const auto& [head, prefixes] : reached) {
            for (const std::string& prefix : prefixes)
                is_needed[prefix] = is_needed[prefix] || !erased_.contains(head);
        }
        for (const auto& [prefix, needed] : is_needed) {
            if (needed) continue;
            if (auto done = erase(prefix); !done) return done;
            if (auto done = erase(damaged_prefix + prefix); !done) return done;
        }
        return {};
    }

    Storage& save_;
    Leases leases_;
    std::map<std::string, std::int64_t> erased_;  ///< With the size of each value.
    Pruned pruned_;
};

}  // namespace
}  // namespace detail

Result<Pruned> prune_save(Storage& save, const PruneOptions& options) {
    const Result<> checked =
        detail::Checks()
            .range("keep_set_aside", options.keep_set_aside.value_or(0), 0, INT32_MAX)
            .range("interiors_up_to", static_cast<double>(options.interiors_up_to.value_or(0)), 0,
                   0x1p63, "chunks")
            .result();
    if (!checked) return checked.error();
    return detail::Pruner(save).run(options);
}

}  // namespace karst
