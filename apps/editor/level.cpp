#include "editor/level.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "editor/ground_follower.hpp"
#include "editor/level_volumes.hpp"
#include "editor/planted_plants.hpp"
#include "editor/riding_sculpting.hpp"
#include "editor/tile_cutting.hpp"

namespace karst::editor {
namespace {

std::set<std::pair<int, int>> squares_of(std::span<const Tile> tiles) {
    std::set<std::pair<int, int>> squares;
    for (const Tile& tile : tiles) squares.emplace(tile.x, tile.z);
    return squares;
}

WorldPos& position_in(Scene& scene, const SceneItem& thing) {
    const auto& [list, index] = thing.place.back();
    WaterDef& water = scene.layout.water;
    switch (thing.kind) {
        case SceneItem::Kind::volume:
            return std::ranges::find(scene.layout.volumes, thing.name, &VolumeDef::name)->position;
        case SceneItem::Kind::cloud: return scene.clouds[index].position;
        case SceneItem::Kind::creature: return scene.creatures[index];
        case SceneItem::Kind::spawn: return *scene.spawn;
        case SceneItem::Kind::water: break;
    }
    if (thing.is_lake()) return water.lakes[index].position;
    return (list == "springs" ? water.springs : water.drains)[index].position;
}

std::int64_t listed_plants(const World& world) {
    std::int64_t count = 0;
    for (const Volume& volume : world.volumes()) count += volume.stats().plants;
    return count;
}

}  // namespace

Result<Level> Level::open(Scene scene, std::filesystem::path file, const WorldOptions& options) {
    Result<Document> document = Document::parse(scene.text);
    if (!document) return document.error();
    WorldOptions own = options;
    own.history_steps = 0;
    own.structure_budget = 0;
    own.slide_budget = 0;
    own.max_edit_voxels = scene.max_edit_voxels;
    Result<World> world = World::create({.materials = scene.layout.materials,
                                         .volumes = shown_volumes(scene),
                                         .water = scene.layout.water},
                                        own);
    if (!world) return world.error();
    for (std::vector<VolumeDef>* defs : {&scene.layout.volumes, &scene.layout.interiors}) {
        for (VolumeDef& def : *defs) def.sculpting.reset();
    }
    return Level(*std::move(world),
                 std::make_shared<const State>(
                     State{*std::move(document), std::move(scene), std::move(file)}),
                 options.generators);
}

std::optional<Place> Level::place_of(std::string_view volume) const {
    const int index = index_of(document(), volume);
    return index >= 0 ? std::optional(Place{{"volume", index}}) : std::nullopt;
}

Result<> Level::change(std::string label, const Patch& patch, std::string_view reread) {
    return make_step(std::move(label), patch, {.reread = reread});
}

Result<> Level::add_copies(std::string label, const Patch& patch,
                           std::span<const VolumeDef> originals) {
    return make_step(std::move(label), patch, {.originals = originals});
}

Result<> Level::make_step(std::string label, const Patch& patch, Remake remake) {
    if (auto ended = end_stroke(); !ended) return ended;
    // A gizmo may have moved a volume ahead of the text.
    if (auto placed = place_volumes(world_, scene()); !placed) return placed;
    const Result<std::shared_ptr<const State>> next = patched(patch);
    if (!next) return next.error();
    if ((*next)->document.text() == document().text() && remake.reread.empty()) return {};
    Step step{.label = std::move(label), .before = state_, .after = *next};
    std::optional<GroundFollower> follower;
    PlantedPlants plants;
    if (!remake.reread.empty() || changes_ground(document(), step.after->document)) {
        if (auto listed = list_planted(); !listed) return listed;
        plants = *planted_;
        follower.emplace(world_, list_things(*this), scene());
    }
    Result<> followed = follow(step, remake, plants);
    if (followed && follower) followed = settle(step, *follower, plants, false);
    if (followed && step.after->scene.layout.water != scene().layout.water)
        followed = world_.water().set_def(step.after->scene.layout.water);
    if (!followed) {
        static_cast<void>(replay(step, Direction::backward));
        return followed.error();
    }
    const bool remakes = !step.gone.empty() || !step.come.empty() || follower;
    add(std::move(step));
    if (remakes) planted_.reset();
    return show_scene();
}

void Level::begin_stroke(std::string label) {
    static_cast<void>(end_stroke());
    if (world_.begin_record())
        stroke_ = Stroke{std::move(label), world_.view(), world_.hash(), listed_plants(world_)};
}

Result<> Level::end_stroke() {
    if (!stroke_) return {};
    const Stroke stroke = *std::exchange(stroke_, {});
    Step step{.label = stroke.label, .before = state_, .after = state_};
    const Result<EditRecord> record = world_.end_record();
    if (!record || record->empty()) return record ? Result<>{} : record.error();
    step.record = *record;
    for (const VolumeDef& def : scene().layout.volumes) {
        const auto* terrain = std::get_if<Terrain>(&def.base);
        const std::optional<Volume> volume = world_.volume(def.name);
        if (terrain == nullptr || !terrain->tiling || !volume ||
            squares_of(terrain->tiling->tiles) == squares_of(volume->tiles()))
            continue;
        const auto next = patched([&](Document& text) {
            text = step.after->document;
            return text.set({{"volume", index_of(text, def.name)}, {"tiling"}}, "tiles",
                            tile_list(volume->tiles()));
        });
        if (!next) {
            static_cast<void>(world_.apply(step.record, Direction::backward));
            return next.error();
        }
        step.after = *next;
    }
    const bool keeps_plants = listed_plants(world_) == stroke.plants;
    const bool moves_ground = world_.hash() != stroke.hash;
    PlantedPlants plants;
    // The stroke is kept even if something cannot follow it.
    const Result<> settled = moves_ground ? settle_stroke(step, stroke, plants) : Result<>{};
    add(std::move(step));
    planted_ = settled && moves_ground && keeps_plants
                   ? std::make_shared<const PlantedPlants>(std::move(plants))
                   : nullptr;
    const Result<> shown = show_scene();
    return settled ? shown : settled;
}

Result<> Level::settle_stroke(Step& step, const Stroke& stroke, PlantedPlants& plants) {
    // Only the ground as it was tells where they stood.
    if (!planted_ && stroke.plants > 0) {
        if (const auto undone = world_.apply(step.record, Direction::backward); !undone)
            return undone.error();
        const Result<> listed = list_planted();
        if (const auto redone = world_.apply(step.record, Direction::forward); !redone)
            return redone.error();
        if (!listed) return listed.error();
    }
    if (planted_) plants = *planted_;
    return settle(step, GroundFollower(stroke.before, list_things(*this), scene(), &world_), plants,
                  true);
}

Result<> Level::clear_sculpting(std::string_view volume) {
    if (auto ended = end_stroke(); !ended) return ended;
    const Result<VolumeDef> sculpted = with_sculpting(world_, volume);
    if (!sculpted) return sculpted.error();
    const GroundFollower follower(world_, list_things(*this), scene());
    Step step{"Clear the sculpting", 0, state_, state_, {*sculpted}, {*sculpted}};
    step.come[0].sculpting.reset();
    PlantedPlants none;  // They go with the sculpting.
    Result<> cleared = replay(step, Direction::forward);
    if (cleared) cleared = settle(step, follower, none, false);
    if (!cleared) {
        static_cast<void>(replay(step, Direction::backward));
        return cleared;
    }
    add(std::move(step));
    planted_.reset();
    return show_scene();
}

Result<> Level::undo() {
    if (auto ended = end_stroke(); !ended) return ended;
    if (done_.empty()) return Error{ErrorCode::not_found, "there is nothing to undo"};
    if (auto replayed = replay(done_.back(), Direction::backward); !replayed) return replayed;
    planted_ = done_.back().planted;
    undone_.push_back(std::move(done_.back()));
    done_.pop_back();
    return {};
}

Result<> Level::redo() {
    if (auto ended = end_stroke(); !ended) return ended;
    if (undone_.empty()) return Error{ErrorCode::not_found, "there is nothing to redo"};
    if (auto replayed = replay(undone_.back(), Direction::forward); !replayed) return replayed;
    planted_.reset();
    done_.push_back(std::move(undone_.back()));
    undone_.pop_back();
    return {};
}

Result<std::shared_ptr<const Level::State>> Level::patched(const Patch& patch) const {
    Document next = document();
    if (auto done = patch(next); !done) return done.error();
    // The sculpting on the disk is that of the last save, and the world has the present one.
    Document bare = next;
    for (int index = 0; index < bare.count({}, "volume"); ++index) {
        if (auto erased = bare.erase({{"volume", index}}, "sculpting"); !erased)
            return erased.error();
    }
    Result<Scene> parsed = parse_scene(bare.text(), state_->file);
    if (!parsed) return parsed.error();
    return std::make_shared<const State>(State{std::move(next), *std::move(parsed), state_->file});
}

Result<> Level::follow(Step& step, Remake remake, PlantedPlants& plants) {
    const Document& before = step.before->document;
    const Document& after = step.after->document;
    for (const VolumeDef& def : shown_volumes(step.after->scene)) {
        const auto original = std::ranges::find(remake.originals, def.name, &VolumeDef::name);
        if (original != remake.originals.end()) {
            step.come.push_back(def);  // So that a failure takes it out.
            if (auto added = add_copy(world_, def, *original); !added) return added;
            if (auto now = with_sculpting(world_, def.name)) step.come.back() = *std::move(now);
            continue;
        }
        const int model = model_for(before, after, def.name);
        const std::string name =
            model >= 0 ? before.find({{"volume", model}}, "name")->text : std::string();
        const bool is_same =
            model >= 0 && def.name != remake.reread &&
            substance_of(before, model) == substance_of(after, index_of(after, def.name));
        if (auto taken = take_up(step, def, name, is_same, plants); !taken) return taken;
    }
    for (const Volume& volume : world_.volumes()) {
        if (index_of(after, volume.def().name) >= 0) continue;
        Result<VolumeDef> old = with_sculpting(world_, volume.def().name);
        if (auto removed = old ? world_.remove_volume(volume.id()) : old.error(); !removed)
            return removed;
        step.gone.push_back(*std::move(old));
    }
    return {};
}

/// `model` is the volume whose sculpting it gets, if any.
Result<> Level::take_up(Step& step, const VolumeDef& def, const std::string& model, bool is_same,
                        PlantedPlants& plants) {
    if (model == def.name && is_same) return {};
    Result<VolumeDef> old = model.empty() ? VolumeDef{} : with_sculpting(world_, model);
    if (!old) return old.error();
    VolumeDef fresh = def;
    if (is_same) fresh.sculpting = old->sculpting;
    // Before the work, so that a failure puts the old one back.
    step.come.push_back(fresh);
    if (model == def.name) {
        step.gone.push_back(*old);
        const bool keeps_grid = old->size == def.size && old->voxel_size == def.voxel_size;
        Result<> done = keeps_grid ? revert_splines(step, model, plants)
                                   : plants.lift(world_, *world_.volume(model));
        if (done) done = redefine_with_riding_sculpting(world_, fresh, generators_);
        if (!done) return done;
    } else if (const auto made = world_.add_volume(fresh); !made) {
        return made.error();
    }
    if (auto now = with_sculpting(world_, def.name)) step.come.back() = *std::move(now);
    return {};
}

Result<> Level::list_planted() {
    if (planted_) return {};
    Result<PlantedPlants> listed = PlantedPlants::of(world_, generators_);
    if (!listed) return listed.error();
    planted_ = std::make_shared<const PlantedPlants>(*std::move(listed));
    return {};
}

Result<> Level::settle(Step& step, const GroundFollower& follower, PlantedPlants& plants,
                       bool is_stroke) {
    const State& after = *step.after;
    if (auto placed = place_volumes(world_, after.scene); !placed) return placed;
    if (auto begun = world_.begin_record(); !begun) return begun;
    const Result<> replanted =
        plants.replant(world_, is_stroke ? Ground::Roofed::unless_moved : Ground::Roofed::never);
    const Result<EditRecord> record = world_.end_record();
    if (record) step.replanting = *record;
    if (!replanted || !record) return replanted ? record.error() : replanted.error();

    const Result<std::vector<SceneItem>> moved = follower.follow(
        world_, list_things(after.document, after.scene, world_), after.scene, is_stroke);
    if (!moved || moved->empty()) return moved ? Result<>{} : moved.error();
    // The scene is not read again, since that would read all of its files.
    State next = after;
    Assignments heights;
    for (const SceneItem& thing : *moved) {
        const WorldPos at = thing.transform.position;
        if (next.document.find(thing.place, thing.position_key()) != nullptr) {
            heights.emplace_back(with_key(thing.place, thing.position_key(), 1), at.y);
        } else {
            heights.emplace_back(with_key(thing.place, thing.position_key()), at - WorldPos{});
        }
    }
    if (auto set = next.document.set_all(heights); !set) return set;
    for (const SceneItem& thing : *moved) {
        position_in(next.scene, thing).y =
            next.document.find(with_key(thing.place, thing.position_key(), 1))->number;
    }
    step.after = std::make_shared<const State>(std::move(next));
    return {};
}

Result<> Level::replay(const Step& step, Direction direction) {
    const bool is_forward = direction == Direction::forward;
    const auto apply = [&](const EditRecord& first, const EditRecord& second) -> Result<> {
        Result<EditResult> applied = world_.apply(first, direction);
        if (applied) applied = world_.apply(second, direction);
        return applied ? Result<>{} : applied.error();
    };
    if (auto applied = is_forward ? Result<>{} : apply(step.replanting, step.record); !applied)
        return applied;
    for (const VolumeDef& def : is_forward ? step.gone : step.come) {
        const std::optional<Volume> volume = world_.volume(def.name);
        if (auto removed = volume ? world_.remove_volume(volume->id()) : Result<>{}; !removed)
            return removed;
    }
    for (const VolumeDef& def : is_forward ? step.come : step.gone) {
        if (const auto added = world_.add_volume(def); !added) return added.error();
    }
    if (auto applied = is_forward ? apply(step.record, step.replanting) : Result<>{}; !applied)
        return applied;
    state_ = is_forward ? step.after : step.before;
    return show_scene();
}

Result<> Level::show_scene() {
    const Result<> placed = place_volumes(world_, scene());
    return placed ? refill_water() : placed;
}

Result<> Level::refill_water() {
    Water water = world_.water();
    const Result<> defined =
        water.def() == scene().layout.water ? Result<>{} : water.set_def(scene().layout.water);
    return defined ? water.reset() : defined;
}

void Level::add(Step step) {
    step.serial = ++last_serial_;
    step.planted = planted_;
    state_ = step.after;
    done_.push_back(std::move(step));
    undone_.clear();
}

}  // namespace karst::editor
