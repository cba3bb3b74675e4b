#include "persist/volume_loader.hpp"

#include "core/hash.hpp"
#include "persist/migration.hpp"
#include "persist/shard_claims.hpp"

namespace karst::detail {
namespace {

/// Set in the slots that no search of the storage gives out.
constexpr std::uint32_t unsearched_slot = 1U << 31;

Error too_many_volumes() {
    return {ErrorCode::too_large, "a world may have 65535 volumes at most"};
}

Error not_in_the_save(const std::string& name) {
    return {ErrorCode::not_found, "the save has no volume " + in_quotes(name)};
}

/// Whether the volume's chunks and plants mean the same under the other definition, as they are.
bool keeps_its_edits(const VolumeState& volume, const CheckedVolumeDef& next) {
    Settings ground = volume.checked_def().stored.ground;
    ground.erase("sculpting");
    store_place(ground, {next.def.position, next.def.rotation});
    const auto is_alike = [](const MaterialDef& a, const MaterialDef& b) {
        return a.name == b.name && a.hardness == b.hardness;
    };
    return ground == next.stored.ground &&
           std::ranges::equal(volume.palette().materials(), next.palette->materials(), is_alike) &&
           std::ranges::equal(volume.def().foliage, next.def.foliage, {}, &FoliageDef::name,
                              &FoliageDef::name);
}

}  // namespace

VolumeLoader::VolumeLoader(VolumeSet& volumes, Saver& saver, const SaveOptions& options)
    : volumes_(volumes),
      saver_(saver),
      tracker_(saver.tracker()),
      shard_(options.shard),
      max_interiors_(options.max_interiors),
      matcher_(volumes, saver, options),
      reader_(matcher_, saver.leases(), saver.is_durable() ? volumes.pager().jobs() : nullptr) {}

Result<> VolumeLoader::open(std::span<const VolumeDef> layout, std::span<const VolumeId> ids) {
    if (auto defined = matcher_.define(layout); !defined) return defined;
    if (auto opened = saver_.open(); !opened) return opened;
    Pager& pager = volumes_.pager();
    Result<SavedVolumeStates> standings = read_standings(pager.storage());
    if (!standings) return standings.error();
    const auto claims = claim_volumes(layout, shard_, *standings, saver_.leases(), pager);
    if (!claims) return claims.error();

    if (!ids.empty()) last_ = ids.back();
    std::vector<std::pair<std::string, VolumeId>> wanted;
    for (const std::size_t i : claims->of_layout) wanted.emplace_back(layout[i].name, ids[i]);
    for (const std::string& name : claims->others)
        wanted.emplace_back(name, VolumeId{++last_.value});
    std::vector<Candidate> candidates;
    for (const auto& [name, id] : wanted) {
        Result<Candidate> candidate = matcher_.read(name);
        if (!candidate) return candidate.error();
        candidates.emplace_back(*std::move(candidate)).id = id;
    }
    if (auto matched = matcher_.match(candidates, true); !matched) return matched;

    // Matching may have set some of the save aside.
    standings = read_standings(pager.storage());
    if (!standings) return standings.error();
    for (const auto& [name, standing] : *standings) {
        if (standing.is_removed() || !standing.parent.empty()) continue;
        names_.insert(name);
        if (standing.origin == Origin::on_demand) interiors_.insert(name);
    }
    if (auto read = saver_.records().open(pager, shard_, claims->predecessor); !read) return read;
    for (const Candidate& candidate : candidates) admit(candidate, false);
    static_cast<void>(saver_.leases().release_unwanted());
    return {};
}

Result<VolumeId> VolumeLoader::add_fragment(VolumeDef def,
                                            const std::shared_ptr<const FragmentBase>& rock,
                                            VolumeId id) {
    if (volumes_.all().size() >= VolumeSet::max_volumes) return too_many_volumes();
    const VolumeTraits traits = traits_of(def);
    if (!id) id = traits.is_replicated ? next_id() : VolumeId{++last_debris_.value};
    const bool is_saved = rock && traits.is_saved && saver_.is_durable();
    if (rock) def.name = fragment_prefix + std::to_string(id.value);
    if (is_saved) {
        const Result<std::shared_ptr<const Palette>> palette =
            def.materials.empty() ? volumes_.shared_defs().palette : make_palette(def.materials);
        std::get<Remnant>(def.base).voxels = rock->encode(**palette);
        // Ids start afresh in each run and in each shard, so they would not tell it from others.
        def.name += " " + hash_text(saver_.run());
    }
    Result<CheckedVolumeDef> checked_def = CheckedVolumeDef::of(def, volumes_.shared_defs(), rock);
    if (!checked_def) return checked_def.error();
    if (is_saved) return add_new(*checked_def, id, Origin::added, false);
    if (traits.is_replicated) last_ = std::max(last_, id);
    volumes_.add(std::make_shared<VolumeState>(id, *checked_def, volumes_.pager(),
                                               VolumeKeys(def.name, 0), EditTotals{}));
    return id;
}

Result<VolumeId> VolumeLoader::add_interior(const VolumeDef& def) {
    if (std::ssize(interiors_) >= max_interiors_) {
        return Error{ErrorCode::too_large, "there are " + std::to_string(interiors_.size()) +
                                               " interiors already, which is the limit"};
    }
    return add(def, {}, Origin::on_demand);
}

Result<Loading> VolumeLoader::prepare(const std::string& name) {
    if (auto checked = Checks().name("the name", name).result(); !checked) return checked.error();
    if (tracker_.find(name) != nullptr || is_known_absent(name)) return Loading::ready;
    const VolumeReader::Reading* reading = reader_.ask(name);
    if (reading == nullptr) return Loading::waiting;
    if (*reading) return Loading::ready;
    const Error error = reading->error();
    reader_.forget(name);
    return error;
}

Result<VolumeId> VolumeLoader::load(const std::string& name) {
    if (auto checked = Checks().name("the name", name).result(); !checked) return checked.error();
    if (auto checked = check_room(name); !checked) return checked.error();
    if (is_known_absent(name)) return not_in_the_save(name);
    if (tracker_.is_unloading(name)) {
        const VolumeId id = next_id();
        last_ = tracker_.bring_back(name, id);
        return id;
    }
    const Leases::Want lease(saver_.leases(), name);
    VolumeReader::Reading family = reader_.take(name);
    if (!family) return family.error();
    // The storage may still have a fragment that has ended here, or one that is here already.
    std::erase_if(*family, [&](const Candidate& it) {
        return it.name != name && tracker_.find(it.name) != nullptr;
    });
    VolumeId id = last_;
    for (Candidate& candidate : *family) candidate.id = {++id.value};
    Candidate& asked_for = family->front();
    asked_for.is_asked_for = true;
    if (auto matched = matcher_.match(*family, false); !matched) return matched.error();
    if (!asked_for.volume) {
        forget_name(name);
        return not_in_the_save(name);
    }
    // Nothing has kept the lease on the parent of a fragment that was asked for by itself.
    for (const Candidate& candidate : *family)
        admit(candidate, asked_for.volume->traits().has_parent);
    return asked_for.id;
}

Result<VolumeId> VolumeLoader::redefine(VolumeId volume, const VolumeDef& def) {
    saver_.wait();
    if (auto found = volumes_.require(volume); !found) return found.error();
    if (const std::string& name = volumes_[volume].def().name; def.name != name) {
        return Error{ErrorCode::invalid_argument,
                     "the name is " + in_quotes(def.name) + "; it must stay " + in_quotes(name)};
    }
    // The old sculpting would not fit, so it goes along with the other edits.
    VolumeDef next = def;
    if (next.sculpting == volumes_[volume].def().sculpting) next.sculpting.reset();
    Result<CheckedVolumeDef> checked_def = CheckedVolumeDef::of(next, volumes_.shared_defs());
    if (!checked_def) return checked_def.error();
    StoredLayout definition = matcher_.definition_of(*checked_def);
    const bool is_interior = tracker_.find(def.name)->standing().origin == Origin::on_demand;
    const Origin origin = is_interior ? Origin::on_demand : origin_in_play(def.name);
    if (keeps_its_edits(volumes_[volume], *checked_def)) {
        last_ = next_id();
        tracker_.redefine(volume, last_, *checked_def, std::move(definition), origin);
        return last_;
    }

    const auto start = next.sculpting ? read_sculpting(volumes_[volume]) : VolumeEdits{};
    if (!start) return start.error();
    const auto slot = migrate(volumes_.change(volume), *start, *checked_def, {}, saver_.leases(),
                              new_slot() & ~unsearched_slot);
    if (!slot) return slot.error();
    const auto summary = read_summary(saver_.leases().storage(), {def.name, *slot});
    if (!summary) return summary.error();
    const Result<SharedVolume> fresh =
        open_volume(next_id(), *checked_def, volumes_.pager(), *slot, *summary);
    if (!fresh) return fresh.error();
    tracker_.dismiss(volume, SavedVolume::State::removed);
    admit(*fresh, std::move(definition), origin, {.is_new = false});
    return (*fresh)->id();
}

Result<> VolumeLoader::dismiss(VolumeId volume, SavedVolume::State state) {
    if (auto found = volumes_.require(volume); !found) return found;
    const std::string& name = volumes_[volume].def().name;
    const bool is_unloaded = state == SavedVolume::State::unloaded;
    if (is_unloaded && !tracker_.has(name))
        return Error{ErrorCode::not_allowed, "a fragment that is not saved cannot be unloaded"};
    if (is_unloaded && !saver_.is_durable())
        matcher_.remember(volumes_[volume].checked_def().assets);
    if (tracker_.has(name) && (!is_unloaded || tracker_.find(name)->is_untouched()))
        forget_name(name);
    tracker_.dismiss(volume, state);
    return {};
}

std::uint32_t VolumeLoader::new_slot() {
    return static_cast<std::uint32_t>(combine(saver_.run(), ++slots_given_)) | unsearched_slot;
}

bool VolumeLoader::is_known_absent(const std::string& name) const {
    if (const UnsavedChanges* leaving = tracker_.find(name))
        return leaving->standing().is_removed();
    return shard_.empty() && !names_.contains(name) && !name.starts_with(fragment_prefix);
}

void VolumeLoader::forget_name(const std::string& name) {
    names_.erase(name);
    interiors_.erase(name);
}

Result<> VolumeLoader::check_room(const std::string& name) const {
    if (volumes_.all().size() >= VolumeSet::max_volumes) return too_many_volumes();
    if (!tracker_.has(name)) return {};
    return Error{ErrorCode::invalid_argument,
                 "the world has a volume " + in_quotes(name) + " already"};
}

Result<> VolumeLoader::check_name_free(const std::string& name) {
    const Error is_there{ErrorCode::invalid_argument,
                         "the save has a volume " + in_quotes(name) + " already; load that one"};
    if (tracker_.find(name) != nullptr || (shard_.empty() && names_.contains(name)))
        return is_there;
    if (auto leased = saver_.leases().acquire(name); !leased) return leased.error();
    const auto head = read_head(saver_.leases().storage(), name);
    if (!head) return head.error();
    return *head && !(*head)->standing.is_removed() ? is_there : Result<>{};
}

Result<VolumeId> VolumeLoader::add(const VolumeDef& def, VolumeId id, Origin origin) {
    Result<CheckedVolumeDef> checked_def = CheckedVolumeDef::of(def, volumes_.shared_defs());
    if (!checked_def) return checked_def.error();
    if (auto checked = check_room(def.name); !checked) return checked.error();
    // Another shard may just have taken the name. With workers, the first save finds that out.
    const bool is_likely_free = volumes_.pager().jobs() != nullptr && !names_.contains(def.name) &&
                                tracker_.find(def.name) == nullptr;
    const bool is_unchecked = is_known_absent(def.name) || is_likely_free;
    const Leases::Want lease(saver_.leases(), def.name);
    if (auto checked = is_unchecked ? Result<>{} : check_name_free(def.name); !checked)
        return checked.error();
    return add_new(*checked_def, id ? id : next_id(), origin, is_unchecked);
}

Result<VolumeId> VolumeLoader::add_new(const CheckedVolumeDef& checked_def, VolumeId id,
                                       Origin origin, bool is_unchecked) {
    StoredLayout definition = matcher_.definition_of(checked_def);
    const Result<SharedVolume> volume = begin_volume(id, checked_def, volumes_.pager(), new_slot());
    if (!volume) return volume.error();
    admit(*volume, std::move(definition), origin, {.is_unchecked = is_unchecked});
    return id;
}

void VolumeLoader::admit(const Candidate& candidate, bool is_unchecked) {
    if (!candidate.volume) return;
    const auto head = candidate.stored ? std::optional(candidate.stored->head) : std::nullopt;
    admit(candidate.volume, candidate.definition, candidate.origin, {head, !head, is_unchecked});
}

void VolumeLoader::admit(const SharedVolume& volume, StoredLayout definition, Origin origin,
                         const UnsavedChanges::Start& start) {
    SavedVolumeState standing = start.stored ? start.stored->standing : SavedVolumeState{};
    standing.origin = origin;
    standing.state = SavedVolume::State::loaded;
    standing.slot = volume->edits().keys().slot();
    standing.order = volume->id().value;
    standing.shard = shard_;
    const std::string& name = volume->def().name;
    if (const Remnant* remnant = volume->remnant()) {
        standing.parent = remnant->origin;
    } else {
        names_.insert(name);
    }
    if (origin == Origin::on_demand) interiors_.insert(name);
    last_ = std::max(last_, volume->id());
    reader_.forget(name);
    tracker_.admit(volume, {std::move(definition), std::move(standing)}, start);
}

}  // namespace karst::detail
