#include "cli/save_verbs.hpp"

#include <charconv>

#include <karst/sqlite.hpp>

#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "cli/save_copy.hpp"
#include "cli/save_kept.hpp"
#include "console/fields.hpp"

namespace karst::cli {
namespace {

using console::Fields;
using console::Lines;
using console::Rows;
using game::SavePlace;
using Opened = Result<std::unique_ptr<Storage>>;

bool is_damage(const Error& error) { return error.code == ErrorCode::corrupt_data; }

Rows volume_rows(std::span<const SavedVolume> volumes) {
    constexpr std::array<const char*, 3> states = {"loaded", "unloaded",
                                                   "removed"};  // As in State.
    Rows rows;
    for (const SavedVolume& volume : volumes) {
        rows.push_back({{"volume", volume.name},
                        {"state", std::string(states[static_cast<std::size_t>(volume.state)])},
                        {"chunks", volume.chunks},
                        {"plants", volume.plants}});
        if (!volume.shard.empty()) rows.back().push_back({"shard", volume.shard});
    }
    return rows;
}

Result<Fields> list(const SavePlace& place) {
    const Opened save = place.open_snapshot();
    if (!save) return save.error();
    const Result<SaveContents> contents = list_save(**save);
    if (!contents) return place.about(contents.error());
    Rows set_aside;
    for (const SetAside& each : contents->set_aside) {
        set_aside.push_back({{"number", std::int64_t{each.number}},
                             {"reason", each.reason},
                             {"volumes", volume_rows(each.volumes)}});
    }
    return Fields{{"format", std::int64_t{contents->format}},
                  {"volumes", volume_rows(contents->volumes)},
                  {"data", contents->data_keys},
                  {"set_aside", std::move(set_aside)}};
}

/// Damage that ends a check is its finding.
Result<Lines> as_faults(const Result<Lines>& checked) {
    return checked || !is_damage(checked.error()) ? checked : Lines{checked.error().message};
}

Result<Lines> faults_of(const SavePlace& place) {
    const Opened save = place.open_snapshot();
    if (!save) return as_faults(save.error());
    Result<Lines> faults = as_faults(verify_save(**save));
    if (!faults) return place.about(faults.error());
    if (place.is_database()) return faults;
    Result<Lines> of_pages = as_faults(check_sqlite(place.file()));
    if (!of_pages) return of_pages;
    faults->insert(faults->end(), of_pages->begin(), of_pages->end());
    return faults;
}

Result<Fields> fault_fields(const Result<Lines>& faults) {
    if (!faults) return faults.error();
    return Fields{{"sound", faults->empty()}, {"faults", *faults}};
}

Result<Fields> migrate(const SavePlace& place, const Options& options) {
    Result<game::HostDef> host = host_of(options);
    if (!host) return host.error();
    // Opening a world would start a save where there is none.
    if (const Opened save = place.open_snapshot(); !save) return save.error();
    host->save.on_layout_change = LayoutChange::migrate;
    Result<game::HostedWorld> hosted = game::HostedWorld::open(*host);
    if (!hosted) return hosted.error();
    const Result<> saved = hosted->world.save();
    hosted->world.update(0);
    Lines changes;
    std::optional<Error> held;
    for (const SaveEvent& event : hosted->world.events().saves) {
        if (event.kind == SaveEvent::Kind::layout_changed) {
            changes.push_back(event.message);
        } else if (event.kind == SaveEvent::Kind::held_elsewhere && !held) {
            held = Error{ErrorCode::in_use, event.message + "; stop that server first"};
        } else if (event.kind != SaveEvent::Kind::saved) {
            log_line(event.message);
        }
    }
    for (const std::string& line : hosted->take_notices()) log_line(line);
    if (!saved) return saved.error();
    if (!held) return Fields{{"changes", std::move(changes)}};
    // The other volumes are migrated all the same.
    for (const std::string& change : changes) log_line(change);
    return *held;
}

Result<Fields> restore_number(const SavePlace& place, int number) {
    if (const Opened existing = place.open_snapshot(); !existing) return existing.error();
    const Opened save = place.open();
    if (!save) return save.error();
    const Result<> restored = restore_save(**save, number);
    if (!restored) return place.about(restored.error());
    return Fields{};
}

/// corrupt_data if the save is too damaged to take it.
Result<> restore_within(const SavePlace& place, const SavePlace& backup) {
    const Opened source = backup.open_snapshot();
    if (!source) return source.error();
    const Opened save = place.open();
    if (!save) return save.error();
    if (!place.is_database()) {
        const Result<Lines> faults = check_sqlite(place.file());
        if (!faults) return faults.error();
        if (!faults->empty()) return Error{ErrorCode::corrupt_data, faults->front()};
    }
    const Result<> restored = restore_save(**save, **source);
    return restored ? restored : place.about(restored.error());
}

Result<Fields> restore_backup(const SavePlace& place, const SavePlace& backup) {
    // First, so that any damage that is met below is the save's.
    const Result<Lines> faults = faults_of(backup);
    if (!faults) return faults.error();
    if (!faults->empty()) {
        return backup.about(
            {ErrorCode::corrupt_data,
             "the backup is not sound, and can only be copied: " + faults->front()});
    }
    const Result<> restored = restore_within(place, backup);
    if (restored) return Fields{};
    if (place.is_database() || !is_damage(restored.error())) return restored.error();
    const Result<std::filesystem::path> kept = replace_damaged(backup, place.file());
    if (!kept) return kept.error();
    return Fields{{"damaged_file", printable_path(*kept)}};
}

std::optional<int> parse_whole(std::string_view text) {
    int number = 0;
    const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem == std::errc{} && stop == text.data() + text.size()) return number;
    return std::nullopt;
}

Result<Fields> answer(const Options& options) {
    const Result<SavePlace> save = SavePlace::parse(options.save.place);
    if (!save) return save.error();
    const Result<SavePlace> other = SavePlace::parse(options.other_save);
    if (!other) return other.error();
    switch (*options.verb) {
        case SaveVerb::list: return list(*save);
        case SaveVerb::verify: return fault_fields(faults_of(*save));
        case SaveVerb::migrate: return migrate(*save, options);
        case SaveVerb::restore: {
            const std::optional<int> number = parse_whole(options.other_save);
            return number ? restore_number(*save, *number) : restore_backup(*save, *other);
        }
        case SaveVerb::kept: return list_kept_changes(*save, options);
        case SaveVerb::import: return import_kept_changes(*save, options);
        case SaveVerb::prune: return prune(*save, options);
        case SaveVerb::backup:
        case SaveVerb::copy: break;
    }
    catch_signals(SecondSignal::ends_program);
    const bool salvages = options.verb == SaveVerb::copy;
    const auto losses = copy_to_new(*save, *other, salvages ? OnDamage::skip : OnDamage::fail);
    if (!losses) return losses.error();
    // A blob is copied as it is, so only reading the copy tells whether it can be relied on.
    Result<Lines> faults = faults_of(*other);
    if (faults) faults->insert(faults->begin(), losses->begin(), losses->end());
    return fault_fields(faults);
}

bool has_faults(const Fields& fields) {
    return !fields.empty() && fields[0].name == "sound" && !std::get<bool>(fields[0].value);
}

}  // namespace

ExitStatus run_save_verb(const Options& options) {
    const Result<Fields> fields = answer(options);
    print_answer(fields, options.json);
    if (fields) mention_pending_journals(*SavePlace::parse(options.save.place));
    if (fields) return has_faults(*fields) ? ExitStatus::command_failed : ExitStatus::success;
    return ExitStatus::could_not_start;
}

}  // namespace karst::cli
