#include <karst/saves.hpp>

#include "core/hash.hpp"
#include "save/edit_totals.hpp"
#include "save/set_aside.hpp"

// Copies and restores, which move blobs and decode no chunk.
namespace karst {
namespace detail {
namespace {

/// Copies blobs in commits of a bounded size.
class Copier {
public:
    Copier(Storage& from, const Leases& to) : from_(from), to_(to) {}

    /// All under `prefix` but the format, to the same keys under `new_prefix`. The copy's indexes
    /// still name what the storage cannot read, so that is reported as damage there too.
    Result<> copy(const std::string& prefix, const std::string& new_prefix) {
        Result<> written;
        Result<> scanned = from_.scan(prefix, [&](std::string_view key, ByteView value) {
            return written = add(key, value, new_prefix + std::string(key.substr(prefix.size())));
        });
        if (!written || (!scanned && scanned.error().code != ErrorCode::corrupt_data))
            return scanned;
        return flush();
    }

private:
    static constexpr std::size_t bytes_in_commit = 16 << 20;

    Result<> add(std::string_view key, ByteView value, std::string new_key) {
        if (key == format_key) return {};
        writes_.push_back(rekeyed(key, value, std::move(new_key)));
        bytes_ += value.size();
        return bytes_ < bytes_in_commit ? Result<>{} : flush();
    }

    Result<> flush() {
        if (writes_.empty()) return {};
        bytes_ = 0;
        return to_.storage().commit(std::exchange(writes_, {}), to_.all());
    }

    Storage& from_;
    const Leases& to_;
    std::vector<Storage::Write> writes_;
    std::size_t bytes_ = 0;
};

Result<> require_save(Storage& storage) {
    const Result<int> format = read_format(storage);
    if (!format) return format.error();
    if (*format == 0) return Error{ErrorCode::not_found, "the save holds nothing"};
    return {};
}

/// Blobs that are to take the place of those with their keys.
struct Incoming {
    std::vector<std::string> keys;
    std::vector<Storage::Write> writes;

    void add(Storage::Write write) {
        keys.push_back(write.key);
        writes.push_back(std::move(write));
    }
    Result<> put(Leases& leases, const SetAsideNote& note) {
        const Result<int> number = set_aside(leases, note, std::move(keys), std::move(writes));
        return number ? Result<>{} : number.error();
    }
};

Result<> bring_volume(Storage& backup, const std::string& name, Leases& leases,
                      Incoming& incoming) {
    const auto found = read_head(backup, name);
    if (!found) return found.error();
    VolumeHeader head = found->value_or(VolumeHeader{});
    if (auto held = leases.acquire(head.standing.lease(name)); !held) return held.error();
    // No journal that was written for the volume that this replaces fits this one.
    head.standing.run = scramble(head.standing.run) | 1;
    const Result<VolumeKeys> volume_keys = free_keys(leases.storage(), name);
    if (!volume_keys) return volume_keys.error();
    const VolumeKeys old(name, std::exchange(head.standing.slot, volume_keys->slot()));
    incoming.add(definition_write(name, head.definition));
    incoming.add(standing_write(name, head.standing));
    return Copier(backup, leases).copy(old.prefix(), volume_keys->prefix());
}

bool has_shards(Storage& save) {
    const auto standings = read_standings(save);
    return standings &&
           std::ranges::any_of(*standings, [](const auto& it) { return !it.second.shard.empty(); });
}

}  // namespace
}  // namespace detail

Result<> copy_save(Storage& from, Storage& to) {
    if (auto found = detail::require_save(from); !found) return found;
    const Result<> is_empty = to.scan({}, [](std::string_view, ByteView) -> Result<> {
        return Error{ErrorCode::invalid_argument, "there is a save where the copy is to go"};
    });
    if (!is_empty) return is_empty.error();
    const detail::Leases none(to);
    if (auto copied = detail::Copier(from, none).copy({}, {}); !copied) return copied;
    return to.commit(std::array{detail::format_write()}, {});
}

Result<> restore_save(Storage& save, int number) {
    if (auto found = detail::require_save(save); !found) return found;
    const auto notes = detail::read_aside_notes(save);
    if (!notes) return notes.error();
    const std::string subject = "number " + std::to_string(number);
    if (!notes->contains(number))
        return Error{ErrorCode::not_found, "nothing is set aside as " + subject};
    const std::string group = detail::aside_key(number);
    detail::Incoming incoming;
    const Result<> scanned =
        save.scan(group, [&](std::string_view key, ByteView value) -> Result<> {
            incoming.writes.push_back({std::string(key), std::nullopt});
            if (key != group)
                incoming.add(detail::rekeyed(key, value, std::string(key.substr(group.size()))));
            return {};
        });
    if (!scanned) return scanned.error();
    detail::Leases leases(save);
    return incoming.put(leases, {subject + " was restored", notes->at(number).is_whole});
}

Result<> restore_save(Storage& save, Storage& backup) {
    if (auto found = detail::require_save(backup); !found) return found;
    const Result<int> format = detail::read_format(save);
    if (!format && format.error().code != ErrorCode::corrupt_data) return format.error();
    const auto standings = detail::read_standings(backup);
    if (!standings) return standings.error();
    detail::Leases leases(save);
    detail::Incoming incoming;
    for (const auto& volume : *standings) {
        if (auto brought = detail::bring_volume(backup, volume.first, leases, incoming); !brought)
            return brought;
    }
    Result<> done = detail::Copier(backup, leases).copy(detail::asset_prefix, detail::asset_prefix);
    if (!done) return done;
    for (const std::string& prefix : {detail::game_prefix, detail::record_prefix}) {
        done = backup.scan(prefix, [&](std::string_view key, ByteView value) -> Result<> {
            incoming.add({std::string(key), Bytes(value.begin(), value.end())});
            return {};
        });
        if (!done) return done;
    }
    return incoming.put(leases, {"a backup was restored", !detail::has_shards(save)});
}

}  // namespace karst
