#include "rules/editor.hpp"

#include <utility>

#include "edit/apply.hpp"
#include "edit/detach.hpp"
#include "edit/request_checks.hpp"
#include "rules/cues.hpp"
#include "rules/damage.hpp"

namespace karst::detail {
namespace {

Error not_for_a_fragment() { return {ErrorCode::not_allowed, "a fragment is only ever carved"}; }

std::optional<double> held_seconds(const Edit& edit) {
    const auto* sculpt = std::get_if<Sculpt>(&edit);
    return sculpt != nullptr ? sculpt->held : std::nullopt;
}

/// What makes these the only chunks that differ from the volume's base, with those tiles if any.
Change change_toward(const VolumeState& volume, std::map<ChunkPos, ChunkRef> chunks,
                     const SharedTiles& tiles = {}) {
    Change change;
    const bool retiles = tiles && tiles->tiles() != volume.tiled()->tiles();
    if (retiles) change.tiles[volume.id()] = {volume.tiled(), tiles};
    for (const ChunkPos at : volume.chunks().positions()) {
        if (!chunks.contains(at)) chunks[at] = retiles ? tiles->chunk(at) : volume.base_chunk(at);
    }
    for (const auto& [at, chunk] : chunks) {
        ChunkRef before = volume.chunk(at);
        if (retiles || *before != *chunk)
            change.chunks[{volume.id(), at}] = {at, std::move(before), chunk, voxels_of(at)};
    }
    return change;
}

}  // namespace

Result<Plan> Editor::plan(const Edit& edit, const EditOptions& options) {
    if (auto checked = check(edit); !checked) return checked.error();
    Plan plan{.author = options.author, .brush = brushes_[options.author]};
    const std::vector<Capsule> bodies = options.author ? characters_.all() : std::vector<Capsule>{};
    Setting setting{options.volume, bodies};
    if (const auto seconds = held_seconds(edit)) setting.held_steps = plan.brush.advance(*seconds);
    auto resolved = resolver_.resolve(edit, setting);
    if (!resolved) return resolved.error();
    plan.edits = std::move(*resolved);
    for (const auto& [id, voxel_edit] : plan.edits) {
        plan.records.push_back(detail::apply(voxel_edit, volumes()[id], volumes()[id].palette()));
    }
    if (auto status = volumes().pager().status(); !status) return status.error();
    return plan;
}

EditResult Editor::preview(const Plan& plan) const {
    Change change;
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        change.append(plan.edits[i].volume, plan.records[i]);
    }
    return sum_of(account_for(change, plan.author, volumes()), volumes());
}

EditResult Editor::commit(const Edit& edit, const Plan& plan, bool as_step) {
    const bool held = held_seconds(edit).has_value();
    const bool joins = as_step && held && history_.resume(plan.author, events_.now(), volumes());
    brushes_[plan.author] = plan.brush;
    for (const Cue& cue : cues_of(edit, plan.author, plan.edits, volumes())) {
        events_.gathering().cues.push_back(cue);
        volumes().announce(cue);
    }
    Change change;
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const auto& [id, voxel_edit] = plan.edits[i];
        volumes().commit(id, plan.records[i], &voxel_edit);
        change.append(id, plan.records[i]);
        if (!plan.records[i].empty()) wreckage_.loosen(volumes()[id]);
        collapse(volumes()[id], plan.records[i], edit, plan.author, change);
    }
    EditResult result = report(change, plan.author);
    if (const auto* blast = std::get_if<Explosion>(&edit)) {
        result.damage = damage_of(*blast, volumes());
        wreckage_.throw_bodies(*blast, [&](VolumeId id) {
            return std::ranges::none_of(change.fallen,
                                        [&](const auto& fall) { return fall->fragment.id == id; });
        });
    }
    if (as_step) {
        const auto held_at = held ? std::optional(events_.now()) : std::nullopt;
        history_.add({plan.author, lasting_part(std::move(change)), held_at}, joins);
    }
    return result;
}

Result<EditResult> Editor::undo(std::optional<AuthorId> author) {
    return history_.undo(author, std::bind_front(&Editor::replay, this));
}

Result<EditResult> Editor::redo(std::optional<AuthorId> author) {
    return history_.redo(author, std::bind_front(&Editor::replay, this));
}

Result<EditResult> Editor::reset(VolumeId volume) {
    if (auto found = volume ? volumes().require(volume) : Result<>{}; !found) return found.error();
    if (volume && volumes()[volume].is_fragment()) return not_for_a_fragment();
    Change change;
    std::map<VolumeId, std::map<PlantId, Listing>> plants;
    for (const VolumeState& state : volumes().all()) {
        if ((volume && state.id() != volume) || state.is_fragment()) continue;
        Result<VolumeEdits> start = read_sculpting(state);
        if (!start) return start.error();
        change.append(change_toward(state, std::move(start->chunks), state.first_tiles()));
        plants[state.id()] = std::move(start->plants);
    }
    if (auto status = volumes().pager().status(); !status) return status.error();
    for (const auto& [id, listed] : plants) {
        volumes().set_plants(id, listed);
        wreckage_.restore(volumes()[id]);
        forget_steps(id);
    }
    return enact(change, {});
}

Result<EditResult> Editor::overwrite(VolumeId volume, const VolumeEdits& edits) {
    if (volumes()[volume].is_fragment()) return not_for_a_fragment();
    Result<EditResult> result = make_step(change_toward(volumes()[volume], edits.chunks));
    if (result) volumes().set_plants(volume, edits.plants);
    return result;
}

Result<EditResult> Editor::make_step(Change change) {
    if (auto status = volumes().pager().status(); !status) return status.error();
    EditResult result = enact(change, {});
    history_.add({{}, std::move(change)}, false);
    return result;
}

Result<> Editor::begin_record() {
    if (recording_) return Error{ErrorCode::not_allowed, "a record has been begun already"};
    recording_.emplace(volumes());
    return {};
}

Result<std::shared_ptr<const Recording>> Editor::end_record() {
    if (!recording_) return Error{ErrorCode::not_found, "no record has been begun"};
    Recording recording = *std::exchange(recording_, {});
    recording.end(volumes());
    return recording.empty() ? nullptr : std::make_shared<const Recording>(std::move(recording));
}

Result<EditResult> Editor::apply(const Recording& recording, Direction direction) {
    Result<Recording::Replay> again = recording.replay(volumes(), direction);
    Result<EditResult> result = again ? replay(again->change, {}) : again.error();
    if (!result) return result;
    for (const auto& [id, listing] : again->plants) volumes().list_plant(id, listing);
    history_.add({{}, std::move(again->change)}, false);
    return result;
}

void Editor::remove(AuthorId author) {
    brushes_.erase(author);
    characters_.remove(author);
}

void Editor::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    events_.gathering().volumes.push_back({how, volume.id()});
    if (how == VolumeEvent::Kind::removed && !volume.is_fragment()) forget_steps(volume.id());
}

void Editor::forget_steps(VolumeId volume) {
    history_.forget([&](const History::Step& step) { return step.change.touches(volume); });
}

void Editor::collapse(const VolumeState& volume, const Record& record, const Edit& edit,
                      AuthorId author, Change& change) {
    const auto islands = find_islands(volume, volume.palette(), volume.anchors(), record);
    // Rock that could not be read may be what holds them up.
    if (islands.empty() || !volumes().pager().status()) return;
    const auto* explosion = std::get_if<Explosion>(&edit);
    const auto blast = explosion != nullptr
                           ? std::optional(Blast{explosion->centre, explosion->speed})
                           : std::nullopt;
    const Falls falls = wreckage_.describe(volume, islands, blast);
    const Record removal = remove_islands(volume, islands);
    if (!breaks_off(volume.def())) volumes().announce_crumbling(blast);
    volumes().commit(volume.id(), removal);
    change.append(volume.id(), removal);
    for (const std::shared_ptr<Fall>& fall : falls) {
        fall->fragment.author = author;
        wreckage_.drop(change.fallen.emplace_back(fall));
    }
}

Result<EditResult> Editor::replay(const Change& change, AuthorId author) {
    if (std::ranges::any_of(change.recalled, &Fall::is_carved))
        return Error{ErrorCode::blocked, "one of its fragments has been carved since"};
    const std::optional<Change> rebased = change.rebased(volumes());
    if (!rebased) return Error{ErrorCode::blocked, "later changes are in the way"};
    if (characters_.are_in_the_way(*rebased, volumes())) {
        return Error{ErrorCode::blocked, "rock would close on a character"};
    }
    if (auto status = volumes().pager().status(); !status) return status.error();
    return enact(*rebased, author);
}

Change Editor::lasting_part(Change change) const {
    std::erase_if(change.chunks,
                  [&](const auto& it) { return volumes()[it.first.volume].is_fragment(); });
    std::erase_if(change.fallen,
                  [&](const auto& fall) { return volumes()[fall->fragment.parent].is_fragment(); });
    return change;
}

EditResult Editor::enact(const Change& change, AuthorId author) {
    for (const auto& [volume, retiling] : change.tiles) volumes().retile(volume, retiling.after);
    for (const auto& [volume, record] : change.records()) volumes().commit(volume, record);
    for (const std::shared_ptr<Fall>& fall : change.recalled) wreckage_.recall(*fall);
    for (const std::shared_ptr<Fall>& fall : change.fallen) wreckage_.drop(fall);
    return report(change, author);
}

EditResult Editor::report(const Change& change, AuthorId author) {
    if (recording_) recording_->append(lasting_part(change));
    return events_.report(change, author, volumes());
}

}  // namespace karst::detail
