#include "save/set_aside.hpp"

namespace karst::detail {
namespace {

Result<> add_all_keys(Storage& storage, std::vector<std::string>& keys) {
    for (const std::string& prefix :
         {definition_prefix, standing_prefix, game_prefix, record_prefix}) {
        const auto names = read_names(storage, prefix);
        if (!names) return names.error();
        for (const std::string& name : *names) keys.push_back(prefix + name);
    }
    return {};
}

Result<int> commit_aside(Leases& leases, const SetAsideNote& note,
                         const std::vector<std::string>& keys, std::vector<Storage::Write> later) {
    const auto notes = read_aside_notes(leases.storage());
    if (!notes) return notes.error();
    const int number = notes->empty() ? 1 : notes->rbegin()->first + 1;
    std::vector<Storage::Write> writes;
    for (const std::string& key : keys) {
        const auto value = leases.storage().get(key);
        if (!value) return value.error();
        if (!*value) continue;
        writes.push_back(rekeyed(key, **value, aside_key(number) + key));
        writes.push_back({key, std::nullopt});
    }
    const bool has_any = !writes.empty();
    if (has_any) {
        writes.push_back(
            sealed(aside_key(number),
                   ByteWriter().text(note.reason).natural(note.is_whole ? 1 : 0).take()));
    }
    std::ranges::move(later, std::back_inserter(writes));
    writes.push_back(format_write());
    if (auto done = leases.storage().commit(writes, leases.all()); !done) return done.error();
    return has_any ? number : 0;
}

}  // namespace

std::string aside_key(int number) {
    return aside_prefix + sortable(static_cast<std::uint32_t>(number));
}

Result<std::map<int, SetAsideNote>> read_aside_notes(Storage& storage) {
    constexpr std::uint32_t most = 1U << 30;
    std::map<int, SetAsideNote> notes;
    const auto add = [&](std::string_view key, ByteView value) -> Result<> {
        const std::uint32_t number = sortable_number(key.substr(aside_prefix.size()));
        if (number == 0 || number > most) return {};
        SetAsideNote& note = notes[static_cast<int>(number)];
        if (key != aside_key(static_cast<int>(number))) return {};
        ByteReader in(unsealed(key, value).value_or(ByteView{}));
        note = {in.text(), in.natural(1) == 1};
        return {};
    };
    if (auto scanned = storage.scan(aside_prefix, add); !scanned) return scanned.error();
    return notes;
}

Result<int> set_aside(Leases& leases, const SetAsideNote& note, std::vector<std::string> keys,
                      std::vector<Storage::Write> writes) {
    if (auto added = note.is_whole ? add_all_keys(leases.storage(), keys) : Result<>{}; !added) {
        return added.error();
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (const std::string& key : keys) {
        if (!key.starts_with(standing_prefix)) continue;
        const auto name = read_lease_name(leases.storage(), key.substr(standing_prefix.size()));
        if (!name) return name.error();
        if (auto held = leases.acquire(*name); !held) return held.error();
    }
    if (auto held = leases.acquire(numbering_lease); !held) return held.error();
    Result<int> number = commit_aside(leases, note, keys, std::move(writes));
    leases.release(numbering_lease);
    return number;
}

}  // namespace karst::detail
