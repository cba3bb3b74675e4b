#include "persist/volume_loader.hpp"

#include "core/hash.hpp"
#include "persist/migration.hpp"
#include "save/aside.hpp"

namespace karst::detail {
namespace {

using State = SavedVolume::State;
using Origin = Standing::Origin;

Error of_another_layout(const std::string& how) {
    return {ErrorCode::incompatible, "the save is of another layout: " + how};
}

Error too_many_volumes() {
    return {ErrorCode::too_large, "a world may have 65535 volumes at most"};
}

StoredLayout definition_of(const StoredLayout::Volume& volume, const Palette& shared) {
    return {store_palette(shared.materials()), {volume}};
}

bool comes_at_start(const Standing& standing) {
    return standing.state == State::loaded && standing.origin != Origin::on_demand;
}

}  // namespace

Result<> VolumeLoader::open(std::span<const VolumeDef> layout, std::span<const VolumeId> ids) {
    if (auto read = read_layout(layout); !read) return read;
    const Result<int> format = read_format(storage());
    if (!format) return format.error();
    saver_.note_format(*format);
    const Result<Standings> standings = read_standings(storage());
    if (!standings) return standings.error();
    if (auto whole = check_whole(*standings); !whole) return whole;
    const std::vector<std::string> others = others_in(*standings);

    std::vector<Candidate> wanted;
    for (std::size_t i = 0; i < layout.size(); ++i) {
        last_ = ids[i];
        if (std::ranges::count(others, layout[i].name) == 0)
            wanted.push_back({layout[i].name, last_});
    }
    for (const std::string& name : others) wanted.push_back({name, {++last_.value}});
    std::vector<Candidate> candidates;
    for (Candidate& candidate : wanted) {
        const Result<bool> is_ours = claim(candidate.name);
        if (!is_ours) return is_ours.error();
        if (*is_ours) candidates.push_back(std::move(candidate));
    }
    if (auto brought = bring_in(candidates, true); !brought) return brought;
    for (const Storage::Lease& lease : saver_.leases().all()) {
        if (!saver_.has(lease.name)) saver_.leases().release(lease.name);
    }
    report_left_behind(*standings);
    return {};
}

Result<VolumeId> VolumeLoader::add(const VolumeDef& def, VolumeId id, Origin origin) {
    Result<Blueprint> blueprint = Blueprint::of(def, volumes_.commons());
    if (!blueprint) return blueprint.error();
    if (auto made = make_way(def.name); !made) return made.error();
    Result<VolumeId> added =
        add_leased(*std::move(blueprint), id ? id : VolumeId{last_.value + 1}, origin);
    if (!added) saver_.leases().release(def.name);
    return added;
}

Result<VolumeId> VolumeLoader::add_fragment(VolumeDef def,
                                            const std::shared_ptr<const RemnantBase>& rock,
                                            VolumeId id) {
    if (volumes_.all().size() >= VolumeSet::max_volumes) return too_many_volumes();
    if (!id) id = {is_cosmetic(def) ? ++last_debris_.value : last_.value + 1};
    const bool is_saved = rock && lifetime_of(def) == 0 && saver_.is_durable();
    if (rock) def.name = "fragment " + std::to_string(id.value);
    if (is_saved) {
        const Result<std::shared_ptr<const Palette>> palette =
            def.materials.empty() ? volumes_.commons().palette : make_palette(def.materials);
        auto& remnant = std::get<Remnant>(def.base);
        remnant.voxels = rock->encode(**palette);
        // Ids start afresh in each run and in each shard, so they would not tell it from others.
        def.name +=
            " " + hash_text(hash_bytes(bytes_of(remnant.origin + remnant.voxels),
                                       hash_bytes(std::as_bytes(std::span(&def.position, 1)))));
    }
    Result<Blueprint> blueprint = Blueprint::of(def, volumes_.commons(), rock);
    if (!blueprint) return blueprint.error();
    if (is_saved && make_way(def.name)) {
        if (add_leased(*blueprint, id, Origin::added)) return id;
        saver_.leases().release(def.name);
    }
    if (id < VolumeSet::first_debris) last_ = std::max(last_, id);
    volumes_.add(std::make_shared<VolumeState>(id, *std::move(blueprint), volumes_.pager(),
                                               Shelf(def.name, 0), Tally{}));
    return id;
}

Result<VolumeId> VolumeLoader::load(const std::string& name) {
    if (auto checked = Checks().name("the name", name).result(); !checked) return checked.error();
    if (auto made = make_way(name); !made) return made.error();
    std::vector<Candidate> one = {{name, {last_.value + 1}, true}};
    const Result<> brought = bring_in(one, false);
    if (brought && one[0].volume) return one[0].id;
    saver_.leases().release(name);
    if (!brought) return brought.error();
    return Error{ErrorCode::not_found, "the save has no volume " + in_quotes(name)};
}

Result<VolumeId> VolumeLoader::redefine(VolumeId volume, const VolumeDef& def) {
    if (auto found = volumes_.require(volume); !found) return found.error();
    if (const std::string& name = volumes_[volume].def().name; def.name != name) {
        return Error{ErrorCode::invalid_argument,
                     "the name is " + in_quotes(def.name) + "; it must stay " + in_quotes(name)};
    }
    // The old sculpting would not fit, so it goes along with the other edits.
    VolumeDef next = def;
    if (next.sculpting == volumes_[volume].def().sculpting) next.sculpting.reset();
    Result<Blueprint> blueprint = Blueprint::of(next, volumes_.commons());
    if (!blueprint) return blueprint.error();
    if (auto saved = saver_.save(); !saved) return saved.error();
    if (auto found = volumes_.require(volume); !found) return found.error();
    const auto start = next.sculpting ? read_sculpting(volumes_[volume]) : VolumeEdits{};
    if (!start) return start.error();
    const auto slot = migrate(*volumes_.share(volume), *start, *blueprint, {}, saver_.leases());
    if (!slot) return slot.error();
    const VolumeId id{last_.value + 1};
    const Result<SharedVolume> fresh =
        open_volume(id, *std::move(blueprint), volumes_.pager(), *slot);
    if (!fresh) return fresh.error();
    const bool is_on_demand = saver_.origin_of(def.name) == Origin::on_demand;
    admit({.name = def.name,
           .id = id,
           .origin = is_on_demand ? Origin::on_demand : origin_in_play(def.name),
           .volume = *fresh,
           .definition = (*fresh)->blueprint().stored});
    return id;
}

Result<> VolumeLoader::dismiss(VolumeId volume, State state) {
    if (auto found = volumes_.require(volume); !found) return found;
    const Assets& assets = volumes_[volume].blueprint().assets;
    if (state == State::unloaded && !saver_.has(volumes_[volume].def().name))
        return Error{ErrorCode::not_allowed, "a fragment that is not saved cannot be unloaded"};
    if (state == State::unloaded && !saver_.is_durable()) {
        assets_at_hand_.insert(assets.begin(), assets.end());
    }
    saver_.dismiss(volume, state);
    return {};
}

Result<> VolumeLoader::read_layout(std::span<const VolumeDef> layout) {
    if (layout.size() > VolumeSet::max_volumes) {
        return Error{ErrorCode::too_large, "a layout may have 65535 volumes at most"};
    }
    for (const VolumeDef& def : layout) {
        Result<Blueprint> blueprint = Blueprint::of(def, volumes_.commons());
        if (!blueprint) return blueprint.error();
        if (remnant_of(def) != nullptr)
            return Error{.message = "volume " + in_quotes(def.name) +
                                    " is a remnant, which only Karst makes"};
        if (const auto skin = blueprint->assets.find(skin_of(blueprint->stored));
            skin != blueprint->assets.end())
            assets_at_hand_.insert(*skin);
        if (layout_.try_emplace(def.name, *std::move(blueprint)).second) continue;
        return Error{ErrorCode::invalid_argument, "two volumes are called " + in_quotes(def.name)};
    }
    return {};
}

std::vector<std::string> VolumeLoader::others_in(const Standings& standings) const {
    std::vector<std::string> names;
    for (const auto& [name, standing] : standings) {
        const bool is_other = !layout_.contains(name) || standing.origin == Origin::replacement;
        if (is_own(standing) && is_other && comes_at_start(standing)) names.push_back(name);
    }
    std::ranges::stable_sort(names, {}, [&](const auto& name) { return standings.at(name).order; });
    return names;
}

// One shard's damage must not keep the others from starting.
Result<> VolumeLoader::check_whole(const Standings& standings) const {
    const auto defined = read_names(storage(), definition_prefix);
    if (!defined) return defined.error();
    for (const std::string& name : *defined) {
        if (standings.contains(name)) continue;
        const auto head = read_head(storage(), name);
        if (head) continue;
        if (options_.shard.empty() || head.error().code != ErrorCode::corrupt_data)
            return head.error();
        volumes_.pager().report({SaveEvent::Kind::damaged, name, head.error().message});
    }
    return {};
}

Result<bool> VolumeLoader::claim(const std::string& name) {
    const Result<> leased = saver_.leases().acquire(name);
    if (!leased && leased.error().code != ErrorCode::in_use) return leased.error();
    const auto head = read_head(storage(), name);
    if (!head) return head.error();
    const std::optional<Head>& found = *head;
    if (!found || is_own(found->standing)) return leased ? Result<bool>(true) : leased.error();
    // One that was handed over stays with its shard, even while that is down.
    const Standing& standing = found->standing;
    if (leased && (standing.origin == Origin::layout || standing.state != State::loaded))
        return true;
    leave_out(name, standing);
    return false;
}

void VolumeLoader::leave_out(const std::string& name, const Standing& standing) const {
    volumes_.pager().report({SaveEvent::Kind::held_elsewhere, name,
                             "volume " + in_quotes(name) + " is left out, since shard " +
                                 in_quotes(standing.shard) + " has it"});
}

// A shard that has a new name finds its layout's volumes, but not those that it added in play.
void VolumeLoader::report_left_behind(const Standings& standings) const {
    std::set<std::string> succeeded;
    for (const auto& [name, standing] : standings) {
        if (saver_.has(name) && !is_own(standing) && standing.state == State::loaded)
            succeeded.insert(standing.shard);
    }
    for (const auto& [name, standing] : standings) {
        const bool is_left = comes_at_start(standing) && !layout_.contains(name);
        if (is_left && succeeded.contains(standing.shard)) leave_out(name, standing);
    }
}

Result<> VolumeLoader::make_way(const std::string& name) {
    if (volumes_.all().size() >= VolumeSet::max_volumes) return too_many_volumes();
    if (saver_.has(name)) {
        return Error{ErrorCode::invalid_argument,
                     "the world has a volume " + in_quotes(name) + " already"};
    }
    if (auto gone = saver_.see_off(name); !gone) return gone;
    return saver_.leases().acquire(name);
}

Result<VolumeId> VolumeLoader::add_leased(Blueprint blueprint, VolumeId id, Origin origin) {
    const std::string name = blueprint.def.name;
    const auto head = read_head(storage(), name);
    if (!head) return head.error();
    if (const std::optional<Head>& found = *head;
        found && found->standing.state != State::removed) {
        return Error{ErrorCode::invalid_argument,
                     "the save has a volume " + in_quotes(name) + " already; load that one"};
    }
    Result<SharedVolume> volume = begin_volume(id, std::move(blueprint), volumes_.pager());
    if (!volume) return volume.error();
    admit({.name = name,
           .id = id,
           .origin = origin,
           .volume = *volume,
           .definition = (*volume)->blueprint().stored});
    return id;
}

Result<> VolumeLoader::bring_in(std::vector<Candidate>& candidates, bool is_all) {
    for (bool may_write = options_.on_layout_change != LayoutChange::refuse;; may_write = false) {
        for (Candidate& candidate : candidates) {
            candidate = {candidate.name, candidate.id, candidate.is_asked_for};
            Result<> examined = examine(candidate);
            if (!examined && examined.error().code != ErrorCode::incompatible) return examined;
            if (!examined) candidate.misfit = examined.error().message;
        }
        const auto first =
            std::ranges::find_if(candidates, [](const auto& c) { return c.misfit.has_value(); });
        if (first == candidates.end()) break;
        if (!may_write) return of_another_layout(first->misfit.value_or(""));
        if (auto done = reconcile(candidates, is_all); !done) return done;
    }
    for (const Candidate& candidate : candidates) {
        if (candidate.volume) admit(candidate);
    }
    return {};
}

Result<> VolumeLoader::examine(Candidate& candidate) const {
    auto head = read_head(storage(), candidate.name);
    if (!head) return head.error();
    const std::optional<Head>& stored = candidate.stored = *std::move(head);
    const auto in_layout = layout_.find(candidate.name);
    const bool is_of_layout =
        in_layout != layout_.end() && (!stored || stored->standing.origin != Origin::replacement);
    if (stored ? stored->standing.state == State::removed : !is_of_layout) return {};

    Result<Blueprint> blueprint = is_of_layout ? in_layout->second : blueprint_of(*stored);
    if (!blueprint) return blueprint.error();
    if (stored && is_of_layout) {
        const auto how =
            difference_of(stored->definition.volumes[0].ground, blueprint->stored.ground);
        if (how) return Error{ErrorCode::incompatible, *how};
    } else if (stored) {
        if (stored->standing.origin == Origin::layout && !candidate.is_asked_for) {
            return Error{ErrorCode::incompatible,
                         "only the save has a volume " + in_quotes(candidate.name)};
        }
        const Origin origin = stored->standing.origin;
        candidate.origin = origin == Origin::layout ? Origin::borrowed : origin;
    }
    Pager& pager = volumes_.pager();
    Result<SharedVolume> volume =
        stored ? open_volume(candidate.id, *std::move(blueprint), pager, stored->standing.slot)
               : begin_volume(candidate.id, *std::move(blueprint), pager);
    if (!volume) return volume.error();
    candidate.volume = *std::move(volume);
    candidate.definition = candidate.volume->blueprint().stored;
    return stored ? take_standing(*candidate.volume, stored->standing) : Result<>{};
}

// It shares this world's palette, unless it was saved with materials that this one lacks.
Result<Blueprint> VolumeLoader::blueprint_of(const Head& head) const {
    Result<Layout> layout = read_layout_of(storage(), head, assets_at_hand_);
    if (!layout) return layout.error();
    VolumeDef& def = layout->volumes[0];
    const auto is_known = [&](const MaterialDef& m) {
        return bool{volumes_.commons().palette->find(m.name)};
    };
    if (def.materials.empty() && !std::ranges::all_of(layout->materials, is_known)) {
        def.materials = layout->materials;
    }
    return Blueprint::of(def, volumes_.commons());
}

Result<std::uint32_t> VolumeLoader::migrate_stored(const Head& head, const Blueprint& blueprint) {
    const Result<SharedVolume> old =
        open_volume(head, volumes_.pager(), &volumes_.commons().generators);
    if (!old) return old.error();
    const Result<VolumeEdits> start = read_sculpting(**old);
    if (!start) return start.error();
    return migrate(**old, *start, blueprint, head.standing, saver_.leases());
}

Result<> VolumeLoader::reconcile(const std::vector<Candidate>& candidates, bool is_all) {
    const bool migrates = options_.on_layout_change == LayoutChange::migrate;
    AsideNote note{.is_whole = is_all && !migrates && options_.shard.empty()};
    std::vector<std::string> keys;
    std::vector<Storage::Write> writes;
    for (const Candidate& candidate : candidates) {
        if (!candidate.stored || (migrates && !candidate.misfit)) continue;
        if (note.reason.empty()) note.reason = candidate.misfit.value_or("");
        keys.push_back(definition_prefix + candidate.name);
        keys.push_back(standing_prefix + candidate.name);
        const auto in_layout = layout_.find(candidate.name);
        if (!migrates || in_layout == layout_.end()) continue;
        const Blueprint& blueprint = in_layout->second;
        const auto slot = migrate_stored(*candidate.stored, blueprint);
        if (!slot)
            return within("volume " + in_quotes(candidate.name) + " cannot be migrated",
                          slot.error());
        Standing standing = candidate.stored->standing;
        standing.origin = Origin::layout;
        standing.slot = *slot;
        if (tiling_of(blueprint.def) == nullptr) standing.tiles.reset();
        add_asset_writes(blueprint.assets, writes);
        writes.push_back(definition_write(
            candidate.name, definition_of(blueprint.stored, *volumes_.commons().palette)));
        writes.push_back(standing_write(candidate.name, standing));
    }
    const Result<int> number = set_aside(saver_.leases(), note, std::move(keys), std::move(writes));
    if (!number) return number.error();
    volumes_.pager().report(
        {SaveEvent::Kind::layout_changed,
         {},
         std::string(migrates ? "the save is migrated" : "the world starts afresh") + ", since " +
             note.reason + "; the old one is set aside as number " + std::to_string(*number)});
    return {};
}

void VolumeLoader::admit(const Candidate& candidate) {
    Head head{definition_of(candidate.definition, *volumes_.commons().palette),
              candidate.stored ? candidate.stored->standing : Standing{}};
    head.standing.origin = candidate.origin;
    head.standing.state = State::loaded;
    head.standing.slot = candidate.volume->chunks().shelf().slot();
    head.standing.order = candidate.id.value;
    head.standing.shard = options_.shard;
    last_ = std::max(last_, candidate.id);
    saver_.admit(candidate.volume, std::move(head), candidate.stored);
}

}  // namespace karst::detail
