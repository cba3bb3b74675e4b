#include "c/hosts.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

Storage& storage_in(const karst_database* database) {
    return *need(database, "the database").storage;
}

template <class Entry>
std::vector<Entry> entries_of(const karst_write* entries, std::size_t count, const char* what) {
    return converted(array_of(entries, count, what), [](const karst_write& entry) {
        return Entry{string_of(entry.key),
                     entry.erases != 0 ? std::nullopt : std::optional(copy_of(entry.value))};
    });
}

std::vector<karst_saved_volume> saved_for_c(const std::vector<SavedVolume>& volumes) {
    return converted(volumes, [](const SavedVolume& volume) {
        return karst_saved_volume{volume.name.c_str(), volume.shard.c_str(),
                                  static_cast<int>(volume.state), volume.chunks, volume.plants};
    });
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_database_create(const karst_storage* storage, karst_database** database) {
    return answer(database, [&] {
        return new karst_database{storage != nullptr ? storage_of(storage) : make_memory_storage()};
    });
}

void karst_database_destroy(karst_database* database) { delete database; }

karst_status karst_database_get(karst_database* database, karst_bytes key, karst_bytes_fn take,
                                void* user) {
    return guarded([&] {
        const std::optional<Bytes> value = granted(storage_in(database).get(string_of(key)));
        if (!value) refuse("there is no such key", ErrorCode::not_found);
        give_bytes(take, user, *value);
    });
}

karst_status karst_database_scan(karst_database* database, karst_bytes prefix, karst_entry_fn visit,
                                 void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        granted(
            storage_in(database).scan(string_of(prefix), [&](std::string_view key, ByteView value) {
                return ask_host([&] { return visit(user, bytes_for_c(key), to_c(value)); },
                                "the visitor failed");
            }));
    });
}

karst_status karst_database_commit(karst_database* database, const karst_transaction* transaction) {
    return guarded([&] {
        const karst_transaction own = read(transaction, "the transaction");
        const auto leases = converted(array_of(own.leases, own.lease_count, "the leases"),
                                      [](const karst_lease& lease) {
                                          return Storage::Lease{text_of(lease.name), lease.token};
                                      });
        granted(storage_in(database).commit_if(
            entries_of<Storage::Condition>(own.conditions, own.condition_count, "the conditions"),
            entries_of<Storage::Write>(own.writes, own.write_count, "the writes"), leases));
    });
}

karst_status karst_database_acquire(karst_database* database, const char* name, uint64_t* token) {
    return answer(token,
                  [&] { return granted(storage_in(database).acquire(text_of(name))).token; });
}

karst_status karst_database_release(karst_database* database, const char* name, uint64_t token) {
    return guarded([&] { granted(storage_in(database).release({text_of(name), token})); });
}

karst_status karst_database_list(karst_database* save, karst_save_contents_fn take, void* user) {
    return guarded([&] {
        const SaveContents contents = granted(list_save(storage_in(save)));
        std::vector<std::vector<karst_saved_volume>> replaced;
        const auto groups = converted(contents.set_aside, [&](const SetAside& group) {
            const auto& volumes = replaced.emplace_back(saved_for_c(group.volumes));
            return karst_set_aside{group.number, group.reason.c_str(), volumes.data(),
                                   volumes.size()};
        });
        const auto volumes = saved_for_c(contents.volumes);
        const auto keys = pointers_to(contents.data_keys);
        const karst_save_contents given{sizeof given,   contents.format, volumes.data(),
                                        volumes.size(), keys.data(),     keys.size(),
                                        groups.data(),  groups.size()};
        need(take, "the function")(user, &given);
    });
}

karst_status karst_database_verify(karst_database* save, karst_text_fn visit, void* user) {
    return guarded([&] { visit_texts(visit, user, granted(verify_save(storage_in(save)))); });
}

karst_status karst_database_copy(karst_database* from, karst_database* to) {
    return guarded([&] { granted(copy_save(storage_in(from), storage_in(to))); });
}

karst_status karst_database_restore(karst_database* save, int32_t number) {
    return guarded([&] { granted(restore_save(storage_in(save), number)); });
}

karst_status karst_database_restore_backup(karst_database* save, karst_database* backup) {
    return guarded([&] { granted(restore_save(storage_in(save), storage_in(backup))); });
}

karst_status karst_database_prune(karst_database* save, const karst_prune_options* options,
                                  karst_pruned* pruned) {
    return guarded([&] {
        const karst_prune_options own = read_or_default(options, "the options");
        const std::span kept = array_of(own.kept, own.kept_count, "the kept changes");
        PruneOptions wanted{.volumes = texts_of(own.volumes, own.volume_count, "the volumes"),
                            .kept = {kept.begin(), kept.end()}};
        if (own.keep_set_aside != 0)
            set_if_given(wanted.keep_set_aside.emplace(), own.keep_set_aside, "keep_set_aside");
        set_if_given(wanted.interiors_up_to, own.interiors_up_to);
        if (pruned != nullptr) size_of(pruned, "the answer");
        const Pruned done = granted(prune_save(storage_in(save), wanted));
        if (pruned != nullptr)
            write(pruned, {0, done.set_aside, done.volumes, done.kept, done.bytes}, "the answer");
    });
}

karst_status karst_database_adopt_journal(karst_database* save, karst_database* from,
                                          karst_database* to, karst_flag* is_adopted) {
    return answer(is_adopted, [&] {
        return granted(adopt_journal(storage_in(save), storage_in(from), storage_in(to)));
    });
}

karst_status karst_database_list_kept(karst_database* journal, karst_kept_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        for (const KeptChanges& kept : granted(list_kept(storage_in(journal)))) {
            const auto volumes = pointers_to(kept.volumes);
            const auto keys = pointers_to(kept.data_keys);
            const karst_kept_changes given{sizeof given,   kept.number,    kept.reason.c_str(),
                                           volumes.data(), volumes.size(), keys.data(),
                                           keys.size()};
            visit(user, &given);
        }
    });
}

karst_status karst_database_import_kept(karst_database* save, karst_database* journal,
                                        uint32_t number, const karst_generator* generators,
                                        size_t generator_count) {
    return guarded([&] {
        granted(import_kept(storage_in(save), storage_in(journal), number,
                            generators_of(generators, generator_count)));
    });
}
