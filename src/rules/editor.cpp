#include "rules/editor.hpp"

#include <utility>

#include "edit/apply.hpp"
#include "edit/detach.hpp"
#include "edit/edited_field.hpp"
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

std::optional<Blast> blast_of(const Edit& edit) {
    const auto* explosion = std::get_if<Explosion>(&edit);
    if (explosion == nullptr) return {};
    return Blast{explosion->centre, explosion->speed};
}

/// What makes these the only chunks that differ from the volume's base, with those tiles if any.
UndoStep change_toward(const VolumeState& volume, std::map<ChunkPos, ChunkRef> chunks,
                       const SharedTiles& tiles = {}) {
    UndoStep change;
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

Result<PlannedEdit> Editor::plan(const Edit& edit, const EditOptions& options) {
    if (auto checked = check(edit); !checked) return checked.error();
    PlannedEdit plan{.author = options.author, .brush = brushes_[options.author]};
    const std::vector<Capsule> bodies = options.author ? characters_.all() : std::vector<Capsule>{};
    ResolveContext setting{options.volume, bodies};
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

void Editor::plan_collapse(const Edit& edit, PlannedEdit& plan) const {
    plan.collapses.resize(plan.edits.size());
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const VolumeState& volume = volumes()[plan.edits[i].volume];
        const EditedField edited(volume, plan.records[i]);
        const auto islands =
            find_islands(edited, volume.palette(), volume.anchors(), plan.records[i]);
        if (islands.empty()) continue;
        plan.collapses[i] = {remove_islands(edited, islands),
                             fragments_.describe(volume, edited, islands, blast_of(edit))};
        for (const std::shared_ptr<FallenPart>& fall : plan.collapses[i].falls)
            fall->fragment.author = plan.author;
    }
}

EditResult Editor::preview(const PlannedEdit& plan) const {
    UndoStep change;
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        change.append(plan.edits[i].volume, plan.records[i]);
    }
    return sum_of(account_for(change, plan.author, volumes()));
}

Result<EditResult> Editor::commit(const Edit& edit, const PlannedEdit& plan, bool as_step) {
    const auto* explosion = std::get_if<Explosion>(&edit);
    const auto held_at = held_seconds(edit) ? std::optional(events_.now()) : std::nullopt;
    std::optional<UndoStep> resumed =
        as_step && held_at ? history_.resumable(plan.author, *held_at, volumes()) : std::nullopt;
    const std::vector<Cue> cues = cues_of(edit, plan.author, plan.edits, volumes());
    std::vector<double> damage;
    if (explosion != nullptr) damage = damage_of(*explosion, plan, volumes());
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        volumes()[plan.edits[i].volume].prepare_commit(plan.records[i]);
        volumes()[plan.edits[i].volume].prepare_commit(plan.collapses[i].removal);
    }
    if (auto status = volumes().pager().status(); !status) return status.error();

    // Nothing fails from here on.
    const bool joins = resumed.has_value();
    if (resumed) history_.resume(plan.author, events_.now(), *std::move(resumed));
    brushes_[plan.author] = plan.brush;
    for (const Cue& cue : cues) {
        events_.gathering().cues.push_back(cue);
        volumes().announce(cue);
    }
    UndoStep change;
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const auto& [id, voxel_edit] = plan.edits[i];
        volumes().commit(id, plan.records[i], &voxel_edit);
        change.append(id, plan.records[i]);
        if (!plan.records[i].empty()) fragments_.loosen(volumes()[id]);
        drop(volumes()[id], plan.collapses[i], edit, change);
    }
    EditResult result = report(change, plan.author);
    result.damage = std::move(damage);
    if (explosion != nullptr) {
        fragments_.throw_bodies(*explosion, [&](VolumeId id) {
            return std::ranges::count(plan.spared, id) == 0 &&
                   std::ranges::none_of(change.fallen,
                                        [&](const auto& fall) { return fall->fragment.id == id; });
        });
    }
    if (as_step) history_.add({plan.author, lasting_part(std::move(change)), held_at}, joins);
    return result;
}

Result<EditResult> Editor::undo(std::optional<AuthorId> author, const Permit& permit) {
    return history_.undo(author, std::bind_front(&Editor::replay, this, permit));
}

Result<EditResult> Editor::redo(std::optional<AuthorId> author, const Permit& permit) {
    return history_.redo(author, std::bind_front(&Editor::replay, this, permit));
}

Result<EditResult> Editor::reset(VolumeId volume) {
    if (auto found = volume ? volumes().require(volume) : Result<>{}; !found) return found.error();
    if (volume && volumes()[volume].is_fragment()) return not_for_a_fragment();
    UndoStep change;
    std::map<VolumeId, std::map<PlantId, Listing>> plants;
    for (const VolumeState& state : volumes().all()) {
        if ((volume && state.id() != volume) || state.is_fragment()) continue;
        Result<VolumeEdits> start = read_sculpting(state);
        if (!start) return start.error();
        change.append(change_toward(state, std::move(start->chunks), state.first_tiles()));
        plants[state.id()] = std::move(start->plants);
    }
    if (auto prepared = prepare(change); !prepared) return prepared.error();
    for (const auto& [id, listed] : plants) {
        volumes().set_plants(id, listed);
        fragments_.restore(volumes()[id]);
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

Result<EditResult> Editor::make_step(UndoStep change) {
    if (auto prepared = prepare(change); !prepared) return prepared.error();
    EditResult result = enact(change, {});
    history_.add({{}, std::move(change)}, false);
    return result;
}

Result<> Editor::begin_record() {
    if (recording_) return Error{ErrorCode::not_allowed, "a record has been begun already"};
    recording_.emplace(volumes());
    return {};
}

Result<std::shared_ptr<const EditRecordData>> Editor::end_record() {
    if (!recording_) return Error{ErrorCode::not_found, "no record has been begun"};
    EditRecordData recording = *std::exchange(recording_, {});
    recording.end(volumes());
    return recording.empty() ? nullptr
                             : std::make_shared<const EditRecordData>(std::move(recording));
}

Result<EditResult> Editor::apply(const EditRecordData& recording, Direction direction) {
    Result<EditRecordData::Replay> again = recording.replay(volumes(), direction);
    Result<EditResult> result = again ? replay({}, again->change, {}) : again.error();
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

void Editor::drop(const VolumeState& volume, const PlannedEdit::Collapse& collapse,
                  const Edit& edit, UndoStep& change) {
    if (collapse.removal.empty()) return;
    if (!breaks_off(volume.def())) volumes().announce_crumbling(blast_of(edit));
    volumes().commit(volume.id(), collapse.removal);
    change.append(volume.id(), collapse.removal);
    for (const std::shared_ptr<FallenPart>& fall : collapse.falls)
        fragments_.drop(change.fallen.emplace_back(fall));
}

Result<EditResult> Editor::replay(const Permit& permit, const UndoStep& change, AuthorId author) {
    if (std::ranges::any_of(change.recalled, &FallenPart::is_carved))
        return Error{ErrorCode::blocked, "one of its fragments has been carved since"};
    const std::optional<UndoStep> rebased = change.rebased(volumes());
    if (!rebased) return Error{ErrorCode::blocked, "later changes are in the way"};
    if (characters_.are_in_the_way(*rebased, volumes())) {
        return Error{ErrorCode::blocked, "rock would close on a character"};
    }
    if (auto allowed = permit ? permit(*rebased) : Result<>{}; !allowed) return allowed.error();
    if (auto prepared = prepare(*rebased); !prepared) return prepared.error();
    return enact(*rebased, author);
}

Result<> Editor::prepare(const UndoStep& change) const {
    for (const auto& [volume, retiling] : change.tiles) {
        for (const VoxelBox& box : retiling.before->differences(*retiling.after))
            volumes()[volume].prepare_rebase(box);
    }
    for (const auto& [volume, record] : change.records()) volumes()[volume].prepare_commit(record);
    return volumes().pager().status();
}

UndoStep Editor::lasting_part(UndoStep change) const {
    std::erase_if(change.chunks,
                  [&](const auto& it) { return volumes()[it.first.volume].is_fragment(); });
    std::erase_if(change.fallen,
                  [&](const auto& fall) { return volumes()[fall->fragment.parent].is_fragment(); });
    return change;
}

EditResult Editor::enact(const UndoStep& change, AuthorId author) {
    for (const auto& [volume, retiling] : change.tiles) volumes().retile(volume, retiling.after);
    for (const auto& [volume, record] : change.records()) volumes().commit(volume, record);
    for (const std::shared_ptr<FallenPart>& fall : change.recalled) fragments_.recall(*fall);
    for (const std::shared_ptr<FallenPart>& fall : change.fallen) fragments_.drop(fall);
    return report(change, author);
}

EditResult Editor::report(const UndoStep& change, AuthorId author) {
    if (recording_) recording_->append(lasting_part(change));
    return events_.report(change, author, volumes());
}

}  // namespace karst::detail
