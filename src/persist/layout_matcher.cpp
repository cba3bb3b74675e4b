#include "persist/layout_matcher.hpp"

#include "persist/migration.hpp"
#include "save/released_imports.hpp"
#include "save/set_aside.hpp"

namespace karst::detail {

Result<> LayoutMatcher::define(std::span<const VolumeDef> layout) {
    if (layout.size() > VolumeSet::max_volumes) {
        return Error{ErrorCode::too_large, "a layout may have 65535 volumes at most"};
    }
    for (const VolumeDef& def : layout) {
        Result<CheckedVolumeDef> checked_def = CheckedVolumeDef::of(def, volumes_.shared_defs());
        if (!checked_def) return checked_def.error();
        if (traits_of(def).has_parent)
            return Error{.message = "volume " + in_quotes(def.name) +
                                    " is a remnant, which only Karst makes"};
        if (const auto skin = checked_def->assets.find(skin_of(checked_def->stored));
            skin != checked_def->assets.end())
            assets_at_hand_.insert(*skin);
        if (layout_.try_emplace(def.name, *std::move(checked_def)).second) continue;
        return Error{ErrorCode::invalid_argument, "two volumes are called " + in_quotes(def.name)};
    }
    return {};
}

StoredLayout LayoutMatcher::definition_of(const CheckedVolumeDef& checked_def) const {
    Settings shared = store_palette(volumes_.shared_defs().palette->materials());
    mark_imports(checked_def.stored.ground, shared);
    return {std::move(shared), {checked_def.stored}};
}

Result<Candidate> LayoutMatcher::read(const std::string& name) const {
    auto head = read_head(storage(), name);
    if (!head) return head.error();
    if (!*head) return Candidate{name};
    StoredVolume stored{**std::move(head)};
    if (stored.head.standing.is_removed()) return Candidate{name, std::move(stored)};
    if (!is_of_layout(name, &stored.head) || keeps_its_ground(name, stored.head)) {
        for (const std::string& hash : assets_of(stored.head.definition.volumes[0])) {
            if (const auto found = assets_at_hand_.find(hash); found != assets_at_hand_.end())
                stored.assets.insert(*found);
        }
        if (auto loaded = load_assets(storage(), stored.head.definition, stored.assets); !loaded)
            return loaded.error();
    }
    Result<StoredSummary> summary = read_summary(storage(), {name, stored.head.standing.slot});
    if (!summary) return within("volume " + in_quotes(name), summary.error());
    stored.summary = *std::move(summary);
    return Candidate{name, std::move(stored)};
}

Result<> LayoutMatcher::match(std::vector<Candidate>& candidates, bool is_all) {
    for (bool may_write = options_.on_layout_change != LayoutChange::refuse;; may_write = false) {
        for (Candidate& candidate : candidates) {
            Result<> examined = examine(candidate);
            if (!examined && examined.error().code != ErrorCode::incompatible) return examined;
            if (!examined) candidate.misfit = examined.error().message;
        }
        const auto first =
            std::ranges::find_if(candidates, [](const auto& c) { return c.misfit.has_value(); });
        if (first == candidates.end()) {
            for (const Candidate& candidate : candidates) report_kept_ground(candidate);
            return {};
        }
        if (!may_write) {
            return Error{ErrorCode::incompatible,
                         "the save is of another layout: " + first->misfit.value_or("")};
        }
        if (auto done = reconcile(candidates, is_all); !done) return done;
        for (Candidate& candidate : candidates) {
            Result<Candidate> again = read(candidate.name);
            if (!again) return again.error();
            candidate = {again->name, std::move(again->stored), candidate.id,
                         candidate.is_asked_for};
        }
    }
}

bool LayoutMatcher::is_of_layout(const std::string& name, const VolumeHeader* head) const {
    return has(name) &&
           (head == nullptr || head->standing.origin != SavedVolumeState::Origin::replacement);
}

bool LayoutMatcher::keeps_its_ground(const std::string& name, const VolumeHeader& head) const {
    return options_.on_layout_change != LayoutChange::migrate && is_of_layout(name, &head) &&
           !head.standing.is_removed() && !head.definition.shared.contains(imports_key) &&
           differ_as_imports(head.definition.volumes[0].ground, layout_.at(name).stored.ground);
}

Result<CheckedVolumeDef> LayoutMatcher::with_saved_ground(const std::string& name,
                                                          const StoredVolume& stored) const {
    const StoredLayout::Volume& saved = stored.head.definition.volumes[0];
    StoredLayout::Volume merged{saved.ground, layout_.at(name).stored.rules};
    // The layout's skin may not lie on the saved mesh.
    merged.rules.erase("skin");
    if (const std::string skin = skin_of(saved); !skin.empty()) merged.rules["skin"] = skin;
    const Result<Layout> layout = restore_layout({{}, {merged}}, stored.assets);
    return layout ? CheckedVolumeDef::of(layout->volumes[0], volumes_.shared_defs())
                  : layout.error();
}

void LayoutMatcher::report_kept_ground(const Candidate& candidate) const {
    if (!candidate.volume || !candidate.stored ||
        !keeps_its_ground(candidate.name, candidate.stored->head))
        return;
    const CheckedVolumeDef &then = candidate.volume->checked_def(),
                           &now = layout_.at(candidate.name);
    const auto* was = std::get_if<MeshSolid>(&then.def.base);
    const auto* is = std::get_if<MeshSolid>(&now.def.base);
    if (are_nearly_equal(then.stored.ground, now.stored.ground) &&
        (was == nullptr || is == nullptr || are_nearly_equal(*was->mesh, *is->mesh)))
        return;
    volumes_.pager().report(
        {SaveEvent::Kind::layout_changed, candidate.name,
         "volume " + in_quotes(candidate.name) +
             " keeps the ground that release 1 made from its file, which is read otherwise now; to "
             "move its edits to the right ground, mend any fault in the scene and open the save "
             "once with on-layout-change set to migrate"});
}

Result<> LayoutMatcher::examine(Candidate& candidate) const {
    using Origin = SavedVolumeState::Origin;
    const VolumeHeader* head = candidate.stored ? &candidate.stored->head : nullptr;
    const bool is_layouts = is_of_layout(candidate.name, head);
    if (head != nullptr ? head->standing.is_removed() : !is_layouts) return {};

    const bool is_kept = head != nullptr && keeps_its_ground(candidate.name, *head);
    Result<CheckedVolumeDef> checked_def =
        is_kept      ? with_saved_ground(candidate.name, *candidate.stored)
        : is_layouts ? layout_.at(candidate.name)
                     : checked_def_of(*candidate.stored);
    if (!checked_def) return checked_def.error();
    if (head != nullptr && is_layouts) {
        const auto how =
            difference_of(head->definition.volumes[0].ground, checked_def->stored.ground);
        if (how) return Error{ErrorCode::incompatible, *how};
    } else if (head != nullptr) {
        const Origin origin = head->standing.origin;
        if (origin == Origin::layout && !candidate.is_asked_for) {
            return Error{ErrorCode::incompatible,
                         "only the save has a volume " + in_quotes(candidate.name)};
        }
        candidate.origin = origin == Origin::layout ? Origin::borrowed : origin;
    }
    candidate.definition = definition_of(*checked_def);
    if (is_kept) candidate.definition.shared.erase(imports_key);
    Pager& pager = volumes_.pager();
    Result<SharedVolume> volume = head != nullptr
                                      ? open_volume(candidate.id, *checked_def, pager,
                                                    head->standing.slot, candidate.stored->summary)
                                      : begin_volume(candidate.id, *checked_def, pager);
    if (!volume) return volume.error();
    candidate.volume = *std::move(volume);
    return head != nullptr ? take_standing(*candidate.volume, head->standing) : Result<>{};
}

// It shares this world's palette, unless it was saved with materials that this one lacks.
Result<CheckedVolumeDef> LayoutMatcher::checked_def_of(const StoredVolume& stored) const {
    Result<Layout> layout = restore_layout(stored.head.definition, stored.assets);
    if (!layout) return layout.error();
    VolumeDef& def = layout->volumes[0];
    const auto is_known = [&](const MaterialDef& m) {
        return bool{volumes_.shared_defs().palette->find(m.name)};
    };
    if (def.materials.empty() && !std::ranges::all_of(layout->materials, is_known)) {
        def.materials = layout->materials;
    }
    return CheckedVolumeDef::of(def, volumes_.shared_defs());
}

Result<> LayoutMatcher::check_room_aside() const {
    const auto notes = read_aside_notes(storage());
    if (!notes) return notes.error();
    if (std::ssize(*notes) < options_.max_set_aside) return {};
    return Error{ErrorCode::too_large, "the layout has changed, and " +
                                           std::to_string(notes->size()) +
                                           " earlier saves are set aside already, which is the "
                                           "limit; prune the save first"};
}

Result<> LayoutMatcher::add_migration(const Candidate& candidate,
                                      std::vector<Storage::Write>& writes) {
    const VolumeHeader& head = candidate.stored->head;
    const CheckedVolumeDef& checked_def = layout_.at(candidate.name);
    const Result<SharedVolume> old =
        open_volume(head, volumes_.pager(), &volumes_.shared_defs().generators);
    const Result<VolumeEdits> start = old ? read_sculpting(**old) : old.error();
    const Result<std::uint32_t> slot =
        start ? migrate(**old, *start, checked_def, head.standing, saver_.leases()) : start.error();
    if (!slot)
        return within("volume " + in_quotes(candidate.name) + " cannot be migrated", slot.error());
    SavedVolumeState standing = head.standing;
    standing.origin = SavedVolumeState::Origin::layout;
    standing.slot = *slot;
    standing.run = saver_.run();
    if (!traits_of(checked_def.def).has_tiles) standing.tiles.reset();
    add_asset_writes(checked_def.assets, writes);
    writes.push_back(definition_write(candidate.name, definition_of(checked_def)));
    writes.push_back(standing_write(candidate.name, standing));
    return {};
}

Result<> LayoutMatcher::reconcile(const std::vector<Candidate>& candidates, bool is_all) {
    saver_.wait();
    if (auto checked = check_room_aside(); !checked) return checked;
    const bool migrates = options_.on_layout_change == LayoutChange::migrate;
    SetAsideNote note{.is_whole = is_all && !migrates && options_.shard.empty()};
    std::vector<std::string> keys;
    std::vector<Storage::Write> writes;
    for (const Candidate& candidate : candidates) {
        if (!candidate.stored || (migrates && !candidate.misfit)) continue;
        if (note.reason.empty()) note.reason = candidate.misfit.value_or("");
        keys.push_back(definition_prefix + candidate.name);
        keys.push_back(standing_prefix + candidate.name);
        if (!migrates || !has(candidate.name)) continue;
        if (auto added = add_migration(candidate, writes); !added) return added;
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

}  // namespace karst::detail
