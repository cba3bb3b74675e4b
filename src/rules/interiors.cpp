#include "rules/interiors.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

/// Metres from an interior to any other volume, so that no edit reaches two.
constexpr double gap = 1000;
constexpr int places_in_row = 256;
constexpr std::size_t max_type_bytes = 63;
/// For which one stays loaded after a player who waits to go in has last asked.
constexpr std::int64_t updates_awaited = 30;

const Interior& interior_of(const VolumeDef& def) { return std::get<Interior>(def.base); }

Result<> check_type(const VolumeDef& type, const SharedDefs& shared_defs) {
    Checks checks;
    checks.that(traits_of(type).has_owner, "its base must be an Interior")
        .that(type.name.size() <= max_type_bytes && type.name.find(':') == std::string::npos,
              "its name must have 63 bytes at most, and no colon")
        .that(type.position == WorldPos{} && type.rotation == Rotation{},
              "it takes no position or rotation; each is put at a free place");
    if (checks.failed()) return within("interior " + in_quotes(type.name), checks.error());
    const Result<CheckedVolumeDef> checked_def = CheckedVolumeDef::of(type, shared_defs);
    return checked_def ? Result<>{} : checked_def.error();
}

}  // namespace

Result<> Interiors::define(std::span<const VolumeDef> types) {
    std::set<std::string> names;
    for (const VolumeDef& type : types) {
        if (auto checked = check_type(type, volumes_.shared_defs()); !checked) return checked;
        if (!names.insert(type.name).second)
            return Error{.message = "two interiors are called " + in_quotes(type.name)};
    }
    types_.assign(types.begin(), types.end());
    return {};
}

const Interiors::Home* Interiors::find(VolumeId volume) const {
    const auto found = homes_.find(volume);
    return found != homes_.end() ? &found->second : nullptr;
}

Result<VolumeId> Interiors::open(const ToolRequest& request, const std::string& guest,
                                 const DiggerDef& def) {
    const Result<Home> home = choose(request, guest, def);
    if (!home) return home.error();
    VolumeId id = loaded(*home);
    if (!id) {
        const auto read =
            volumes_.pager().may_wait() ? Loading::ready : loader_.prepare(home->name());
        if (!read) return read.error();
        if (*read == Loading::waiting) return still_loading();
        const Result<VolumeId> brought = bring_in(*home, home->owner == guest);
        if (!brought) return brought.error();
        id = *brought;
    }
    const VolumeState& volume = volumes_[id];
    const Vec3 half = interior_of(volume.def()).cavity / (2 * volume.def().voxel_size);
    const Vec3 centre = volume.frame().centre();
    const VoxelBox cavity{voxel_at(centre - half), voxel_at(centre + half) + 1};
    const Result<> pinned = volume.edits().load(chunks_of(cavity).grown(2));
    const bool is_awaited = !pinned && pinned.error().code == ErrorCode::not_loaded;
    homes_.at(id).awaited_until = is_awaited ? volumes_.pager().clock() + updates_awaited : -1;
    if (!pinned) return pinned.error();
    return id;
}

Result<Interiors::Home> Interiors::choose(const ToolRequest& request, const std::string& guest,
                                          const DiggerDef& def) const {
    if (!def.may_enter)
        return Error{ErrorCode::not_allowed, "the player may not enter an interior"};
    const Result<const VolumeDef*> type = find_type(request.interior);
    if (!type) return type.error();
    const std::string& owner = request.owner.empty() ? guest : request.owner;
    const double most = 254 - static_cast<double>((*type)->name.size());
    if (auto checked =
            Checks()
                .range("the owner's id", static_cast<double>(owner.size()), 1, most, "bytes")
                .result();
        !checked)
        return checked.error();
    const bool is_welcome =
        owner == guest || (def.can_visit ? def.can_visit({guest, owner, (*type)->name})
                                         : interior_of(**type).open_to_guests);
    if (!is_welcome)
        return Error{ErrorCode::not_allowed, "the player may not visit " + in_quotes(owner)};
    return Home{owner, *type};
}

VolumeId Interiors::loaded(const Home& home) const {
    const auto found = std::ranges::find_if(homes_, [&](const auto& it) {
        return it.second.type == home.type && it.second.owner == home.owner;
    });
    return found != homes_.end() ? found->first : VolumeId{};
}

Result<VolumeId> Interiors::bring_in(const Home& home, bool may_be_new) {
    VolumeDef fresh = *home.type;
    fresh.name = home.name();
    Result<VolumeId> id = loader_.load(fresh.name);
    if (id) {
        move_with_fragments(*id, free_place(volumes_[*id].def().size, *id));
        if (find(*id) != nullptr) return id;
        return Error{ErrorCode::incompatible,
                     "volume " + in_quotes(fresh.name) + " is no interior"};
    }
    if (id.error().code != ErrorCode::not_found || !may_be_new) return id;
    fresh.position = free_place(fresh.size, {});
    return loader_.add_interior(fresh);
}

void Interiors::move_with_fragments(VolumeId interior, WorldPos place) {
    const VolumeDef& def = volumes_[interior].def();
    const Vec3 way = place - def.position;
    if (way == Vec3{}) return;
    for (const VolumeState& volume : volumes_.all()) {
        const Remnant* remnant = volume.remnant();
        if (remnant == nullptr || remnant->origin != def.name) continue;
        Motion motion = *volume.motion();
        motion.state.transform.position = motion.state.transform.position + way;
        volumes_.pose(volume.id(), motion);
    }
    static_cast<void>(volumes_.move(interior, {place}));
}

Result<Vec3> Interiors::way_in(VolumeId interior, const Capsule& body) const {
    constexpr int steps = 4;
    const VolumeDef& def = volumes_[interior].def();
    const Vec3 cavity = interior_of(def).cavity;
    const WorldPos feet = (body.from.y < body.to.y ? body.from : body.to) - Vec3{.y = body.radius};
    const WorldPos middle =
        volumes_[interior].frame().transform().to_world(interior_of(def).cavity_centre);
    const Vec3 to_floor = middle - feet + Vec3{.y = def.voxel_size / 8 - cavity.y / 2};
    // From the middle outward, and at each place from the floor up.
    std::vector<VoxelPos> tries;
    VoxelBox{{-steps, 0, -steps}, {steps + 1, 2 * steps, steps + 1}}.for_each(
        [&](VoxelPos at) { tries.push_back(at); });
    std::ranges::stable_sort(tries, {}, [](VoxelPos at) { return at.x * at.x + at.z * at.z; });
    for (const VoxelPos at : tries) {
        const Vec3 way =
            to_floor + Vec3{at.x * cavity.x, at.y * cavity.y, at.z * cavity.z} / (2 * steps);
        const auto overlap = overlap_world(
            volumes_.finder(), {body.from + way, body.to + way, body.radius}, {{interior}});
        if (overlap && !*overlap) return way;
        if (!overlap && is_unread(overlap.error())) return overlap.error();
    }
    return to_floor;
}

bool Interiors::may_edit(VolumeId volume, const std::string& player) const {
    const Home* home = find(volume);
    return home == nullptr || home->owner == player || interior_of(*home->type).guests_may_edit;
}

void Interiors::note_exit(VolumeId interior, const std::string& player) {
    const Home* home = find(interior);
    if (home != nullptr && home->owner == player && saver_.is_durable()) saver_.save_soon();
}

void Interiors::unload_unless(const std::function<bool(VolumeId, const Home&)>& is_wanted) {
    std::vector<VolumeId> idle;
    for (const auto& [id, home] : homes_) {
        if (home.awaited_until < volumes_.pager().clock() && !is_wanted(id, home))
            idle.push_back(id);
    }
    for (const VolumeId id : idle)
        static_cast<void>(loader_.dismiss(id, SavedVolume::State::unloaded));
}

void Interiors::follow(const VolumeState& volume, VolumeChange change) {
    if (change == VolumeChange::removed) homes_.erase(volume.id());
    if (change != VolumeChange::added || !volume.traits().has_owner) return;
    const std::string& name = volume.def().name;
    for (const VolumeDef& type : types_) {
        if (name.starts_with(type.name + ":"))
            homes_[volume.id()] = {name.substr(type.name.size() + 1), &type};
    }
}

Result<const VolumeDef*> Interiors::find_type(const std::string& name) const {
    std::string names;
    for (const VolumeDef& type : types_) {
        if (name.empty() || type.name == name) return &type;
        names += (names.empty() ? "" : ", ") + in_quotes(type.name);
    }
    if (types_.empty()) return Error{ErrorCode::not_found, "the layout has no type of interior"};
    return Error{ErrorCode::not_found,
                 "there is no interior " + in_quotes(name) + "; the layout has " + names};
}

WorldPos Interiors::free_place(Vec3 size, VolumeId own) const {
    double floor = 0;
    double longest = 0;
    for (const VolumeDef& type : types_) longest = std::max({longest, type.size.x, type.size.z});
    const double pitch = std::ceil(std::max({longest, size.x, size.z}) + gap);
    std::set<std::pair<std::int32_t, std::int32_t>> taken;
    for (const VolumeState& volume : volumes_.all()) {
        const Bounds bounds = volume.frame().to_world(volume.bounds());
        // The fragments of interiors lie down here too, and would push each new one further down.
        if (volume.id() == own || volume.traits().has_parent) continue;
        if (find(volume.id()) == nullptr) {
            floor = std::min(floor, bounds.min.y);
            continue;
        }
        const auto square = [&](double at) { return floor_to_grid(at / pitch + 0.5); };
        for (std::int32_t x = square(bounds.min.x); x <= square(bounds.max.x); ++x) {
            for (std::int32_t z = square(bounds.min.z); z <= square(bounds.max.z); ++z)
                taken.emplace(x, z);
        }
    }
    int index = 0;
    while (taken.contains({index % places_in_row, index / places_in_row})) ++index;
    const int row = index / places_in_row;
    return {index % places_in_row * pitch, std::floor(floor - gap - size.y / 2), row * pitch};
}

}  // namespace karst::detail
