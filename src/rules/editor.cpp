#include "rules/editor.hpp"

#include <utility>

#include "edit/request_checks.hpp"
#include "rules/apply_to_volume.hpp"
#include "rules/cues.hpp"
#include "rules/damage.hpp"
#include "rules/resting_objects.hpp"
#include "rules/rubble.hpp"

namespace karst::detail {
namespace {

Error not_for_a_fragment() { return {ErrorCode::not_allowed, "a fragment is only ever carved"}; }

std::optional<double> held_seconds(const Edit& edit) {
    const auto* sculpt = std::get_if<Sculpt>(&edit);
    return sculpt != nullptr ? sculpt->held : std::nullopt;
}

/// What makes these the only chunks that differ from the volume's base, with those tiles if any.
Result<UndoStep> change_toward(const VolumeState& volume, std::map<ChunkPos, ChunkRef> chunks,
                               const SharedTiles& tiles = {}) {
    UndoStep change;
    const bool retiles = tiles && tiles->tiles() != volume.tiled()->tiles();
    if (retiles) change.tiles[volume.id()] = {volume.tiled(), tiles};
    const auto edited = volume.chunks().positions();
    if (!edited) return edited.error();
    for (const ChunkPos at : *edited) {
        if (!chunks.contains(at)) chunks[at] = retiles ? tiles->chunk(at) : volume.base_chunk(at);
    }
    for (const auto& [at, chunk] : chunks) {
        const Result<ChunkRef> before = volume.chunk(at);
        if (!before) return before.error();
        if (retiles || **before != *chunk)
            change.chunks[{volume.id(), at}] = {at, *before, chunk, voxels_of(at)};
    }
    return change;
}

/// Adds what makes these the only plants that the volume lists.
void change_plants(const VolumeState& volume, const std::map<PlantId, Listing>& wanted,
                   Editor::Plants& changes) {
    for (const auto& listed : volume.plants().all()) changes.emplace_back(listed.first, Unlisted{});
    changes.insert(changes.end(), wanted.begin(), wanted.end());
}

/// Takes out of the amounts what has only gone from one place to another.
void leave_out_moved(Edited& edited) {
    for (Amount& dug : edited.dug) {
        const auto built = std::ranges::find(edited.built, dug.material, &Amount::material);
        if (built == edited.built.end()) continue;
        const std::int64_t moved = std::min(dug.voxels, built->voxels);
        for (Amount* amount : {&dug, &*built}) {
            const double each = amount->cubic_metres / static_cast<double>(amount->voxels);
            amount->voxels -= moved;
            amount->cubic_metres = each * static_cast<double>(amount->voxels);
        }
    }
    for (Amounts* amounts : {&edited.dug, &edited.built})
        std::erase_if(*amounts, [](const Amount& amount) { return amount.voxels == 0; });
}

}  // namespace

Result<EditResult> Editor::edit(const Edit& edit, VolumeId only, bool as_step) {
    Result<PlannedEdit> planned = plan(edit, {only});
    if (!planned) return planned.error();
    if (auto found = plan_collapse(edit, *planned); !found) return found.error();
    return commit(edit, *std::move(planned), as_step);
}

Result<EditResult> Editor::preview(const Edit& edit, VolumeId only) {
    const Result<PlannedEdit> planned = plan(edit, {only});
    if (!planned) return planned.error();
    return preview(*planned);
}

Result<PlannedEdit> Editor::plan(const Edit& edit, const EditOptions& options, Scope scope) {
    if (auto checked = check(edit); !checked) return checked.error();
    PlannedEdit plan{.author = options.author, .brush = brushes_[options.author]};
    const std::vector<Capsule> bodies =
        options.author && may_add_rock(edit) ? characters_.all() : std::vector<Capsule>{};
    ResolveContext setting{options.volume, bodies};
    setting.has_author = bool{options.author};
    setting.scope = scope;
    if (const auto seconds = held_seconds(edit)) setting.held_steps = plan.brush.advance(*seconds);
    auto resolved = resolver_.resolve(edit, setting);
    if (!resolved) return resolved.error();
    plan.edits = std::move(*resolved);
    for (auto& [id, voxel_edit, reads_neighbours] : plan.edits) {
        const auto neighbours = neighbours_read(voxel_edit, volumes_[id], volumes_.finder());
        reads_neighbours = !neighbours.empty();
        auto record = apply_to_volume(voxel_edit, volumes_[id], neighbours, workers_);
        if (!record) return record.error();
        plan.records.push_back(*std::move(record));
    }
    // No rule is asked about a volume that the tool only comes near.
    for (std::size_t i = plan.edits.size(); scope == Scope::ground && i-- > 0;) {
        if (plan.edits[i].volume != options.volume && plan.records[i].empty()) plan.drop(i);
    }
    return plan;
}

Result<EditResult> Editor::preview(const PlannedEdit& plan) const {
    UndoStep change;
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        change.append(plan.edits[i].volume, plan.records[i]);
    }
    const auto accounts = account_for(change, plan.author, volumes_);
    if (!accounts) return accounts.error();
    return sum_of(*accounts);
}

Result<EditResult> Editor::commit(const Edit& edit, PlannedEdit plan, bool as_step) {
    const auto* explosion = std::get_if<Explosion>(&edit);
    Result<std::optional<History::Step>> step = step_for(edit, plan, as_step);
    if (!step) return step.error();
    const Cause cause{plan.author, *step ? (*step)->serial : 0};
    Result<std::vector<Cue>> cues = cues_of(edit, plan.author, plan.edits, volumes_);
    if (!cues) return cues.error();
    auto damage =
        explosion != nullptr ? damage_of(*explosion, plan, volumes_) : std::vector<double>();
    if (!damage) return damage.error();
    const auto rubble = explosion != nullptr ? rubble_of(*explosion, plan, volumes_) : Falls();
    if (!rubble) return rubble.error();

    Commit commit{.is_crack = plan.cause.has_value(),
                  .unsettled = std::move(plan.unsettled),
                  .undecided = std::move(plan.undecided),
                  .unheld = std::move(plan.unheld),
                  .is_slide = plan.is_slide,
                  .carves = true,
                  .blast = blast_of(edit),
                  .cues = *std::move(cues)};
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const VolumeState& volume = volumes_[plan.edits[i].volume];
        commit.add(
            volume, std::move(plan.records[i]),
            plan.has_shapes && !plan.edits[i].reads_neighbours ? &plan.edits[i].edit : nullptr);
    }
    for (auto& [id, removal, falls] : plan.collapses) {
        const VolumeState& volume = volumes_[id];
        commit.chunks.push_back(
            {volume, std::move(removal), nullptr, !volume.traits().drops_bodies});
        commit.fallen.insert(commit.fallen.end(), falls.begin(), falls.end());
    }
    commit.fallen.insert(commit.fallen.end(), rubble->begin(), rubble->end());
    UndoStep change{.fallen = commit.fallen};
    for (const Commit::Chunks& chunks : commit.chunks)
        change.append(chunks.volume.id(), chunks.changes);
    Result<EditResult> result = enact(commit, change, cause);
    if (!result) return result;

    if (!plan.cause) brushes_[plan.author] = plan.brush;
    result->damage = *std::move(damage);
    if (explosion != nullptr) {
        fragments_.throw_bodies(*explosion, cause, [&](VolumeId id) {
            return std::ranges::count(plan.spared, id) == 0 &&
                   std::ranges::none_of(change.fallen,
                                        [&](const auto& fall) { return fall->fragment.id == id; });
        });
    }
    if (*step) history_.add(**std::move(step), lasting_part(std::move(change)), !plan.cause);
    return result;
}

Result<std::optional<History::Step>> Editor::step_for(const Edit& edit, const PlannedEdit& plan,
                                                      bool as_step) {
    if (plan.cause) return history_.step_for(*plan.cause, volumes_);
    if (!as_step) return std::optional<History::Step>();
    if (!held_seconds(edit)) return std::optional(history_.begin(plan.author));
    Result<History::Step> step = history_.resume(plan.author, events_.now(), volumes_);
    if (!step) return step.error();
    return std::optional(*std::move(step));
}

Result<EditResult> Editor::undo(std::optional<AuthorId> author, const Permit& permit) {
    return history_.undo(author, std::bind_front(&Editor::replay, this, permit));
}

Result<EditResult> Editor::redo(std::optional<AuthorId> author, const Permit& permit) {
    return history_.redo(author, std::bind_front(&Editor::replay, this, permit));
}

Result<EditResult> Editor::reset(VolumeId volume) {
    if (auto found = volume ? volumes_.require(volume) : Result<>{}; !found) return found.error();
    if (volume && !volumes_[volume].traits().is_editable) return not_for_a_fragment();
    UndoStep change;
    Plants plants;
    std::vector<const VolumeState*> chosen;
    for (const VolumeState& state : volumes_.all()) {
        if ((volume && state.id() != volume) || !state.traits().is_editable) continue;
        Result<VolumeEdits> start = read_sculpting(state);
        if (!start) return start.error();
        const auto toward = change_toward(state, std::move(start->chunks), state.first_tiles());
        if (!toward) return toward.error();
        change.append(*toward);
        change_plants(state, start->plants, plants);
        chosen.push_back(&state);
    }
    Commit commit = commit_of(change, std::move(plants));
    if (auto pinned = VolumeSet::pin(commit); !pinned) return pinned.error();
    if (auto found = volume ? unsettle(commit, change) : Result<>{}; !found) return found.error();
    // The commit can fail, so objects go home and fragments vanish only after it.
    Result<EditResult> result = enact(commit, change, {});
    if (!result) return result;
    for (const VolumeState* state : chosen) {
        fragments_.restore(*state);
        forget_steps(state->id());
    }
    return result;
}

Result<EditResult> Editor::overwrite(VolumeId volume, const VolumeEdits& edits) {
    if (!volumes_[volume].traits().is_editable) return not_for_a_fragment();
    Result<UndoStep> change = change_toward(volumes_[volume], edits.chunks);
    if (!change) return change.error();
    Plants plants;
    change_plants(volumes_[volume], edits.plants, plants);
    return make_step(*std::move(change), std::move(plants));
}

Result<EditResult> Editor::make_step(UndoStep change, Plants plants) {
    Commit commit = commit_of(change, std::move(plants));
    if (auto found = unsettle(commit, change); !found) return found.error();
    History::Step step = history_.begin({});
    Result<EditResult> result = enact(commit, change, {{}, step.serial});
    if (result) history_.add(std::move(step), std::move(change));
    return result;
}

Result<> Editor::begin_record() {
    if (recording_) return Error{ErrorCode::not_allowed, "a record has been begun already"};
    recording_.emplace(volumes_);
    return {};
}

Result<std::shared_ptr<const EditRecordData>> Editor::end_record() {
    if (!recording_) return Error{ErrorCode::not_found, "no record has been begun"};
    EditRecordData recording = *std::exchange(recording_, {});
    recording.end(volumes_);
    return recording.empty() ? nullptr
                             : std::make_shared<const EditRecordData>(std::move(recording));
}

Result<EditResult> Editor::apply(const EditRecordData& recording, Direction direction) {
    Result<EditRecordData::Replay> again = recording.replay(volumes_, direction);
    const Result<UndoStep> change = again ? restate({}, again->change) : again.error();
    if (!change) return change.error();
    Commit commit = commit_of(*change, {again->plants.begin(), again->plants.end()});
    if (auto found = unsettle(commit, *change); !found) return found.error();
    History::Step step = history_.begin({});
    Result<EditResult> result = enact(commit, *change, {{}, step.serial});
    if (result) history_.add(std::move(step), std::move(again->change));
    return result;
}

void Editor::remove(AuthorId author) {
    brushes_.erase(author);
    characters_.remove(author);
}

void Editor::forget_steps(VolumeId volume) {
    history_.forget([&](const History::Step& step) { return step.change.touches(volume); });
}

Result<UndoStep> Editor::restate(const Permit& permit, const UndoStep& change) const {
    if (std::ranges::any_of(change.recalled, &FallenPart::is_spoiled))
        return Error{ErrorCode::blocked, "one of its fragments has been carved since"};
    Result<UndoStep> rebased = change.rebased(volumes_);
    if (!rebased) return rebased;
    if (characters_.are_in_the_way(*rebased, volumes_)) {
        return Error{ErrorCode::blocked, "rock would close on a character"};
    }
    if (auto allowed = permit ? permit(*rebased) : Result<>{}; !allowed) return allowed.error();
    return rebased;
}

Result<EditResult> Editor::replay(const Permit& permit, const UndoStep& change,
                                  const Cause& cause) {
    const Result<UndoStep> restated = restate(permit, change);
    if (!restated) return restated.error();
    Commit commit = commit_of(*restated);
    if (auto found = unsettle(commit, *restated); !found) return found.error();
    return enact(commit, *restated, cause);
}

Commit Editor::commit_of(const UndoStep& change, Plants plants) const {
    Commit commit{
        .plants = std::move(plants), .recalled = change.recalled, .fallen = change.fallen};
    for (const auto& [id, retiling] : change.tiles)
        commit.tiles.push_back({volumes_[id], retiling.after});
    for (auto& [id, changes] : change.records()) commit.add(volumes_[id], std::move(changes));
    return commit;
}

Result<> Editor::unsettle(Commit& commit, const UndoStep& change) const {
    Result<std::vector<VolumeId>> unsettled = find_unsettled(volumes_, change);
    if (!unsettled) return unsettled.error();
    commit.unsettled = *std::move(unsettled);
    return {};
}

Result<EditResult> Editor::enact(Commit& commit, const UndoStep& change, const Cause& cause) {
    commit.cause = cause;
    auto accounts = account_for(change, cause.author, volumes_);
    if (!accounts) return accounts.error();
    commit.edited = *std::move(accounts);
    if (commit.is_slide) std::ranges::for_each(commit.edited, leave_out_moved);
    if (auto made = commit_(commit); !made) return made.error();
    if (recording_) recording_->append(lasting_part(change));
    return sum_of(commit.edited);
}

UndoStep Editor::lasting_part(UndoStep change) const {
    const auto is_only_carved = [&](VolumeId id) { return !volumes_[id].traits().is_editable; };
    std::erase_if(change.chunks, [&](const auto& it) { return is_only_carved(it.first.volume); });
    std::erase_if(change.fallen,
                  [&](const auto& fall) { return is_only_carved(fall->fragment.parent); });
    return change;
}

}  // namespace karst::detail
