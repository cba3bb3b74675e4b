#include <karst/saves.hpp>

#include "field/chunk_codec.hpp"
#include "persist/stored_volume.hpp"
#include "save/set_aside.hpp"

namespace karst {
namespace detail {
namespace {

Result<SavedVolume> describe(Storage& save, const std::string& name,
                             const SavedVolumeState& standing) {
    const Result<Blob> blob = read_blob(save, VolumeKeys(name, standing.slot).totals_key());
    if (!blob) return blob.error();
    const EditTotals totals = decode_totals(*blob).value_or(EditTotals{});
    return SavedVolume{name, standing.state, standing.shard, totals.chunks, totals.plants};
}

/// Those whose heads have keys that begin with the group's.
Result<std::vector<SavedVolume>> describe_group(Storage& save, const std::string& group) {
    const auto standings = read_standings(save, group);
    if (!standings) return standings.error();
    std::vector<SavedVolume> volumes;
    for (const auto& [name, standing] : *standings) {
        Result<SavedVolume> volume = describe(save, name, standing);
        if (!volume) return volume.error();
        volumes.push_back(*std::move(volume));
    }
    return volumes;
}

/// Gathers faults, and passes on only the errors that say nothing about the save.
class Verifier {
public:
    explicit Verifier(Storage& save) : save_(save) {}

    Result<std::vector<std::string>> run() {
        const Result<int> format = read_format(save_);
        if (!format && format.error().code != ErrorCode::corrupt_data) return format.error();
        if (!format) faults_.push_back(format.error().message);
        if (auto done = note(check_blobs()); !done) return done.error();
        for (const std::string& name : names_) {
            if (auto done = note(check_volume(name)); !done) return done.error();
        }
        return std::move(faults_);
    }

private:
    Result<> note(Result<> outcome) {
        if (outcome || outcome.error().code == ErrorCode::io) return outcome;
        faults_.push_back(outcome.error().message);
        return {};
    }

    Result<> check_blobs() {
        return save_.scan({}, [&](std::string_view key, ByteView value) -> Result<> {
            for (const std::string& prefix : {definition_prefix, standing_prefix}) {
                if (key.starts_with(prefix)) names_.emplace(key.substr(prefix.size()));
            }
            if (key.starts_with(damaged_prefix) || unsealed(key, value)) return {};
            faults_.push_back(
                damaged_save(in_quotes(key, false) + " has the wrong checksum").message);
            return {};
        });
    }

    Result<> check_volume(const std::string& name) {
        const auto found = read_head(save_, name);
        if (!found) return found.error();
        const std::optional<VolumeHeader>& head = *found;
        if (!head || head->standing.state == SavedVolume::State::removed) return {};
        Pager pager(save_);
        const Result<SharedVolume> volume = open_volume(*head, pager, nullptr);
        if (!volume) return volume.error();
        const ChunkStore& chunks = (*volume)->chunks();
        std::uint64_t sum = 0;
        std::int64_t count = 0;
        const auto positions = chunks.positions();
        if (!positions) return positions.error();
        for (const ChunkPos position : *positions) {
            const Result<ChunkRef> chunk = chunks.index().peek(position);
            if (!chunk) return chunk.error();
            sum += *chunk ? hash_chunk(position, **chunk, (*volume)->palette()) : 0;
            count += *chunk ? 1 : 0;
        }
        for (const SaveEvent& event : pager.take_events()) faults_.push_back(event.message);
        if (sum == chunks.hash() && count == chunks.size()) return {};
        return damaged_save("the chunks of volume " + in_quotes(name) +
                            " are not those that were saved");
    }

    Storage& save_;
    std::set<std::string> names_;
    std::vector<std::string> faults_;
};

}  // namespace
}  // namespace detail

Result<SaveContents> list_save(Storage& save) {
    const Result<int> format = detail::read_format(save);
    if (!format) return format.error();
    auto volumes = detail::describe_group(save, {});
    if (!volumes) return volumes.error();
    auto keys = detail::read_names(save, detail::game_prefix);
    if (!keys) return keys.error();
    const auto notes = detail::read_aside_notes(save);
    if (!notes) return notes.error();
    SaveContents contents{*format, *std::move(volumes), *std::move(keys)};
    for (const auto& [number, note] : *notes) {
        // A restore sets a damaged head aside like any other.
        auto group = detail::describe_group(save, detail::aside_key(number));
        if (!group && group.error().code != ErrorCode::corrupt_data) return group.error();
        contents.set_aside.push_back(
            {number, note.reason, group ? *group : std::vector<SavedVolume>{}});
    }
    return contents;
}

Result<std::vector<std::string>> verify_save(Storage& save) { return detail::Verifier(save).run(); }

}  // namespace karst
