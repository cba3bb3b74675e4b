#include "editor/level.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

/// The volumes as the editor's world has them: each with a palette of its own, so that the scene's
/// can change, and with nothing that falls.
std::vector<VolumeDef> shown_volumes(const Scene& scene) {
    std::vector<VolumeDef> defs = scene.layout.volumes;
    defs.insert(defs.end(), scene.layout.interiors.begin(), scene.layout.interiors.end());
    for (VolumeDef& def : defs) {
        if (def.materials.empty())
            def.materials =
                scene.layout.materials.empty() ? default_materials() : scene.layout.materials;
        def.collapse = {.max_voxels = 0};
    }
    return defs;
}

/// Equal for equal keys and values, however they are written.
std::string meaning_of(const scene::TomlValue* value,
                       std::span<const std::string_view> ignored = {}) {
    if (value == nullptr) return {};
    std::vector<std::string> items;
    for (const scene::TomlValue& item : value->items) {
        if (std::ranges::count(ignored, item.key) == 0) items.push_back(meaning_of(&item));
    }
    if (value->type == scene::TomlValue::Type::table) std::ranges::sort(items);
    return fmt::format("{}={},{},{}({})", value->key, value->number,
                       value->integer != 0 && value->number == 0,
                       in_quotes(value->text) + value->text, fmt::join(items, ";"));
}

/// Of all that a volume is made from, but for its name and, unless it copies the ground, its place.
std::string substance_of(const Document& document, int index) {
    constexpr std::array<std::string_view, 4> ignored = {"name", "sculpting", "position",
                                                         "rotation"};
    const Place place = {{"volume", index}};
    const scene::TomlValue* kind = document.find(place, "kind");
    const bool copies = (kind != nullptr && lower_case(kind->text) == "patch") ||
                        (document.find(place, "mesh") != nullptr &&
                         (kind == nullptr || lower_case(kind->text) == "terrain"));
    return meaning_of(document.find(place), std::span(ignored).first(copies ? 2 : 4)) +
           meaning_of(document.find({}, "material"));
}

int index_of(const Document& document, std::string_view volume) {
    for (int index = 0; index < document.count({}, "volume"); ++index) {
        const scene::TomlValue* name = document.find({{"volume", index}}, "name");
        if (name != nullptr && name->text == volume) return index;
    }
    return -1;
}

/// The volume of `before` whose sculpting one of `after` has: itself, or what it was renamed or
/// copied from. -1 if it is new.
int model_for(const Document& before, const Document& after, std::string_view volume) {
    if (const int same = index_of(before, volume); same >= 0) return same;
    const int index = index_of(after, volume);
    const int count = before.count({}, "volume");
    const int source = after.count({}, "volume") > count ? index - 1 : index;
    const bool is_like =
        source >= 0 && source < count && substance_of(before, source) == substance_of(after, index);
    // A volume that was only added after its like has no sculpting to take.
    return is_like && (source == index || after.copied() == Place{{"volume", index}}) ? source : -1;
}

std::set<std::pair<int, int>> squares_of(std::span<const Tile> tiles) {
    std::set<std::pair<int, int>> squares;
    for (const Tile& tile : tiles) squares.emplace(tile.x, tile.z);
    return squares;
}

/// One to a line, so that version control merges them.
Literal list_of(const std::set<std::pair<int, int>>& squares) {
    std::string text = "[\n";
    for (const auto& [x, z] : squares) text += fmt::format("    {{ x = {}, z = {} }},\n", x, z);
    return {text + ']'};
}

Error no_such_volume(std::string_view name) {
    return {ErrorCode::not_found, "the scene has no volume " + in_quotes(name)};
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
    return Level(*std::move(world), std::make_shared<const State>(State{
                                        *std::move(document), std::move(scene), std::move(file)}));
}

std::optional<Place> Level::place_of(std::string_view volume) const {
    const int index = index_of(document(), volume);
    return index >= 0 ? std::optional(Place{{"volume", index}}) : std::nullopt;
}

Result<> Level::change(std::string label, const Patch& patch, std::string_view reread) {
    if (auto ended = end_stroke(); !ended) return ended;
    const Result<std::shared_ptr<const State>> next = patched(patch);
    // A gizmo may have moved a volume ahead of the text.
    if (!next || ((*next)->document.text() == document().text() && reread.empty())) {
        const Result<> placed = place_volumes();
        return next ? placed : next.error();
    }
    Step step{.label = std::move(label), .before = state_, .after = *next};
    Result<> followed = follow(step, reread);
    if (followed && step.after->scene.layout.water != scene().layout.water)
        followed = world_.water().set_def(step.after->scene.layout.water);
    if (!followed) {
        static_cast<void>(replay(step, Direction::backward));
        return followed.error();
    }
    add(std::move(step));
    return show_scene();
}

void Level::begin_stroke(std::string label) {
    static_cast<void>(end_stroke());
    if (world_.begin_record()) stroke_ = std::move(label);
}

Result<> Level::end_stroke() {
    if (!stroke_) return {};
    Step step{.label = *std::exchange(stroke_, {}), .before = state_, .after = state_};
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
                            list_of(squares_of(volume->tiles())));
        });
        if (!next) {
            static_cast<void>(world_.apply(step.record, Direction::backward));
            return next.error();
        }
        step.after = *next;
    }
    add(std::move(step));
    return refill_water();
}

Result<> Level::clear_sculpting(std::string_view volume) {
    if (auto ended = end_stroke(); !ended) return ended;
    const Result<VolumeDef> sculpted = with_sculpting(volume);
    if (!sculpted) return sculpted.error();
    Step step{"Clear the sculpting", 0, state_, state_, {*sculpted}, {*sculpted}};
    step.come[0].sculpting.reset();
    Result<> cleared = replay(step, Direction::forward);
    if (cleared) add(std::move(step));
    return cleared;
}

Result<> Level::undo() {
    if (auto ended = end_stroke(); !ended) return ended;
    if (done_.empty()) return Error{ErrorCode::not_found, "there is nothing to undo"};
    if (auto replayed = replay(done_.back(), Direction::backward); !replayed) return replayed;
    undone_.push_back(std::move(done_.back()));
    done_.pop_back();
    return {};
}

Result<> Level::redo() {
    if (auto ended = end_stroke(); !ended) return ended;
    if (undone_.empty()) return Error{ErrorCode::not_found, "there is nothing to redo"};
    if (auto replayed = replay(undone_.back(), Direction::forward); !replayed) return replayed;
    done_.push_back(std::move(undone_.back()));
    undone_.pop_back();
    return {};
}

Result<std::shared_ptr<const Level::State>> Level::patched(const Patch& patch) const {
    Document next = document();
    next.forget_copy();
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

Result<> Level::follow(Step& step, std::string_view reread) {
    const Document& before = step.before->document;
    const Document& after = step.after->document;
    for (const VolumeDef& def : shown_volumes(step.after->scene)) {
        const int model = model_for(before, after, def.name);
        const std::string name =
            model >= 0 ? before.find({{"volume", model}}, "name")->text : std::string();
        const bool is_same =
            model >= 0 && def.name != reread &&
            substance_of(before, model) == substance_of(after, index_of(after, def.name));
        if (auto taken = take_up(step, def, name, is_same); !taken) return taken;
    }
    for (const Volume& volume : world_.volumes()) {
        if (index_of(after, volume.def().name) >= 0) continue;
        Result<VolumeDef> old = with_sculpting(volume.def().name);
        if (auto removed = old ? world_.remove_volume(volume.id()) : old.error(); !removed)
            return removed;
        step.gone.push_back(*std::move(old));
    }
    return {};
}

/// `model` is the volume whose sculpting it gets, if any.
Result<> Level::take_up(Step& step, const VolumeDef& def, const std::string& model, bool is_same) {
    if (model == def.name && is_same) return {};
    Result<VolumeDef> old = model.empty() ? VolumeDef{} : with_sculpting(model);
    if (!old) return old.error();
    VolumeDef fresh = def;
    if (is_same) fresh.sculpting = old->sculpting;
    if (model == def.name) {
        // The sculpting goes along with a volume that moves as well.
        const VolumeId id = world_.volume(model)->id();
        if (auto moved = world_.move_volume(id, {def.position, def.rotation}); !moved) return moved;
        if (const auto made = world_.redefine_volume(id, fresh); !made) return made.error();
        step.gone.push_back(*std::move(old));
    } else if (const auto made = world_.add_volume(fresh); !made) {
        return made.error();
    }
    Result<VolumeDef> now = with_sculpting(def.name);
    step.come.push_back(now ? *std::move(now) : fresh);
    return {};
}

Result<> Level::replay(const Step& step, Direction direction) {
    const bool is_forward = direction == Direction::forward;
    for (const VolumeDef& def : is_forward ? step.gone : step.come) {
        const std::optional<Volume> volume = world_.volume(def.name);
        if (auto removed = volume ? world_.remove_volume(volume->id()) : Result<>{}; !removed)
            return removed;
    }
    for (const VolumeDef& def : is_forward ? step.come : step.gone) {
        if (const auto added = world_.add_volume(def); !added) return added.error();
    }
    if (const auto applied = world_.apply(step.record, direction); !applied) return applied.error();
    state_ = is_forward ? step.after : step.before;
    return show_scene();
}

Result<VolumeDef> Level::with_sculpting(std::string_view volume) const {
    const std::optional<Volume> found = world_.volume(volume);
    if (!found) return no_such_volume(volume);
    Result<Bytes> edits = world_.export_edits(found->id());
    if (!edits) return edits.error();
    VolumeDef def = found->def();
    def.sculpting = std::make_shared<const Bytes>(*std::move(edits));
    return def;
}

Result<> Level::place_volumes() {
    for (const VolumeDef& def : shown_volumes(scene())) {
        const std::optional<Volume> volume = world_.volume(def.name);
        if (!volume) return no_such_volume(def.name);
        if (volume->def().position == def.position && volume->def().rotation == def.rotation)
            continue;
        if (auto moved = world_.move_volume(volume->id(), {def.position, def.rotation}); !moved)
            return moved;
    }
    return {};
}

Result<> Level::show_scene() {
    const Result<> placed = place_volumes();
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
    state_ = step.after;
    done_.push_back(std::move(step));
    undone_.clear();
}

}  // namespace karst::editor
