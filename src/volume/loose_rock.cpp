#include "volume/loose_rock.hpp"

#include "volume/neighbours.hpp"
#include "volume/touching.hpp"

namespace karst::detail {
namespace {

/// A voxel of the part that is rock in the volume's base too.
std::optional<VoxelPos> generated_voxel(const VolumeView& volume, const VoxelSet& part) {
    for (const auto& [position, bits] : part) {
        const ChunkBits rock = bits & ChunkBits::of_signs(volume.base_chunk(position)->distance);
        if (rock.any()) return first_voxel(position, rock);
    }
    return {};
}

/// A volume as it was generated.
class UneditedVoxels final : public PagedField {
public:
    explicit UneditedVoxels(const VolumeView& volume) : volume_(volume) {}

    const Base& base() const override { return volume_.base(); }
    Result<> pin(const VoxelBox& /*box*/) const override { return {}; }
    Side side(const VoxelBox& box) const override { return base().side(box); }
    ChunkRef chunk(ChunkPos position) const override { return volume_.base_chunk(position); }
    const Solid* workable() const override { return volume_.workable(); }

private:
    const VolumeView& volume_;
};

/// If not, loose rock there was built where the ground had been dug away.
bool was_generated_loose(const VolumeView& volume, VoxelPos voxel) {
    const UneditedVoxels field(volume);
    SearchLimits limits;
    IslandFinder finder(field, volume.palette(), volume.anchors(), limits);
    const ChunkPos at = chunk_of(voxel);
    return finder.search(at, ChunkBits::of_box(at, VoxelBox::of(voxel))) &&
           !(finder.islands().empty() && finder.undecided().empty());
}

std::int64_t voxels_in(const std::vector<RockGraph::Part>& group) {
    std::int64_t voxels = 0;
    for (const RockGraph::Part& part : group) voxels += part.voxels().count();
    return voxels;
}

/// Whether it is a body or can become one. Its largest part then remains the volume.
bool holds_itself(const VolumeView& volume) {
    return volume.anchors().is_whole && !is_ground(volume);
}

/// Where a group that may never have been held is searched from.
struct GroupStart {
    std::size_t group;
    const VolumeView* volume;
    std::optional<VoxelPos> voxel;  ///< None if the volume holds itself.
};

std::vector<GroupStart> starts_of(const std::map<std::size_t, std::vector<RockGraph::Part>>& groups,
                                  bool counts_generated) {
    std::vector<GroupStart> starts;
    for (const auto& [id, group] : groups) {
        for (const RockGraph::Part& part : group) {
            const VolumeView& volume = part.volume->view;
            const auto voxel = counts_generated && !holds_itself(volume)
                                   ? generated_voxel(volume, part.voxels())
                                   : std::nullopt;
            if (!voxel && !holds_itself(volume)) continue;
            starts.push_back({id, &volume, voxel});
            break;
        }
    }
    return starts;
}

bool could_be_held(const VolumeFinder& volumes, const VolumeView& volume) {
    return !volume.anchors().boxes.empty() || volume.palette().has_bedrock() ||
           volume.workable() != nullptr || !neighbours_of(volumes, volume, volume.bounds()).empty();
}

/// The search from the changes of one edit.
class EditSearch {
public:
    EditSearch(const VolumeFinder& volumes, std::span<const Overlay> changes)
        : volumes_(volumes),
          changes_(changes),
          search_(volumes, changes, std::span<const Overlay>(), {},
                  [this](const VolumeView& volume, const VoxelSet& part) {
                      return generated_voxel(volume, part) && nothing_has_parted();
                  }) {}

    Result<LooseRock> run(bool checks_added) {
        for (const Overlay& change : changes_) {
            if (auto begun = begin(change); !begun) return begun.error();
            if (checks_added && change.view->anchors().max_voxels != 0)
                search_.add_seeds(*change.view, closed_by(*change.changes));
        }
        for (const auto& [volume, changes] : opened_) {
            const Anchors& anchors = volume->view.anchors();
            if (anchors.is_whole && !loses_touch_ && stays_joined(volume->field, anchors, *changes))
                continue;
            if (auto found = volume->finder.search_beside(*changes); !found) return found.error();
        }
        Result<LooseRock> loose = search_.finish();
        if (!loose) return loose;
        std::erase_if(loose->undecided, [&](const RockSeed& seed) {
            return !could_be_held(volumes_, search_.after().volumes().at(seed.volume).view);
        });
        return loose;
    }

private:
    Result<> begin(const Overlay& change) {
        const ChunkChanges& changes = *change.changes;
        if (changes.empty()) return {};
        RockGraph::Volume& volume = search_.after()[*change.view];
        if (auto seeded = seed_where_touching(volume, changes); !seeded) return seeded;
        if (volume.view.anchors().max_voxels == 0 || !opens_any(changes)) return {};
        opened_.emplace_back(&volume, &changes);
        for (const VoxelBox& box : boxes_around(changes)) {
            if (auto pinned = volume.field.pin(box.grown(band)); !pinned) return pinned;
        }
        return {};
    }

    /// Either side of a touch that ends may have been held by the other.
    Result<> seed_where_touching(const RockGraph::Volume& volume, const ChunkChanges& changes) {
        for (const VolumeView* other : neighbours_of(volumes_, volume.view, box_around(changes))) {
            const PinnedVoxels theirs(*other);
            const Result<VoxelSet> touched = rock_touching({volume.view, volume.voxels}, changes,
                                                           {*other, theirs}, Touch::holds);
            if (!touched) return touched.error();
            if (touched->empty()) continue;
            loses_touch_ = true;
            search_.add_seeds(*other, *touched);
            VoxelSet worn;
            for (const ChangedChunk& change : changes) worn.add(change.position, worn_by(change));
            search_.add_seeds(volume.view, worn);
        }
        return {};
    }

    /// If so, all rock is held as it was, and a large part need not be searched to its end.
    bool nothing_has_parted() {
        if (!has_parted_) {
            has_parted_ =
                loses_touch_ || !std::ranges::all_of(opened_, [](const auto& it) {
                    return stays_joined(it.first->field, it.first->view.anchors(), *it.second);
                });
        }
        return !*has_parted_;
    }

    const VolumeFinder& volumes_;
    std::span<const Overlay> changes_;
    LooseRockSearch search_;
    std::vector<std::pair<RockGraph::Volume*, const ChunkChanges*>> opened_;
    bool loses_touch_ = false;
    std::optional<bool> has_parted_;
};

}  // namespace

Result<LooseRock> find_loose_rock(const VolumeFinder& volumes, std::span<const Overlay> changes,
                                  bool checks_added) {
    return EditSearch(volumes, changes).run(checks_added);
}

LooseRockSearch::LooseRockSearch(const VolumeFinder& volumes, std::span<const Overlay> after,
                                 std::optional<std::span<const Overlay>> before,
                                 SearchLimits limits, RockGraph::Exemption is_exempt)
    : limits_(limits), after_(volumes, after, limits_, std::move(is_exempt)) {
    if (before) before_.emplace(volumes, *before, limits_);
}

void LooseRockSearch::add_seeds(const VolumeView& volume, const VoxelSet& voxels) {
    after_[volume];
    for (const auto& [position, bits] : voxels) seeds_.push_back({&volume, position, bits});
}

bool LooseRockSearch::reads(VolumeId volume) const {
    return after_.volumes().contains(volume) || (before_ && before_->volumes().contains(volume));
}

void LooseRockSearch::resume(std::int64_t steps) {
    limits_.steps = steps;
    after_.resume();
    if (before_) before_->resume();
}

Result<LooseRock> LooseRockSearch::finish() {
    for (; !seeds_.empty(); seeds_.pop_back()) {
        const auto& [volume, position, voxels] = seeds_.back();
        if (auto found = after_[*volume].finder.search(position, voxels); !found)
            return found.error();
    }
    if (auto linked = after_.link(); !linked) return linked.error();
    const std::map<std::size_t, Group> groups = after_.groups();
    const Result<std::set<std::size_t>> staying = never_held(groups);
    if (!staying) return staying.error();

    LooseRock loose;
    for (const auto& [id, group] : groups) {
        if (staying->contains(id)) continue;
        for (const RockGraph::Part& part : group)
            loose.islands[part.volume->view.id()].push_back(part.voxels());
    }
    for (const auto& [id, volume] : after_.volumes()) {
        for (const VoxelPos voxel : volume.finder.undecided())
            loose.undecided.push_back({id, VoxelBox::of(voxel)});
    }
    return loose;
}

Result<std::set<std::size_t>> LooseRockSearch::never_held(
    const std::map<std::size_t, Group>& groups) {
    const std::vector<GroupStart> starts = starts_of(groups, before_.has_value());
    // What has parted in two may have been twice as large as a search goes.
    if (!starts.empty()) limits_.voxels = std::max(limits_.voxels, 2 * SearchLimits{}.voxels);
    for (const auto& [group, volume, voxel] : starts) {
        if (!voxel) continue;
        const ChunkPos at = chunk_of(*voxel);
        const ChunkBits seed = ChunkBits::of_box(at, VoxelBox::of(*voxel));
        if (auto found = (*before_)[*volume].finder.search(at, seed); !found) return found.error();
    }
    if (auto linked = before_ ? before_->link() : Result<>{}; !linked) return linked.error();

    // By what they were a part of: a group before the change, or else a volume.
    std::map<std::pair<std::size_t, VolumeId>, std::size_t> largest;
    for (const auto& [group, volume, voxel] : starts) {
        const std::optional<std::size_t> whole = voxel ? before_->group_at(*volume, *voxel) : 0;
        if (!whole || (voxel && !was_generated_loose(*volume, *voxel))) continue;
        std::size_t& best =
            largest.try_emplace({*whole, voxel ? VolumeId{} : volume->id()}, group).first->second;
        if (voxels_in(groups.at(group)) > voxels_in(groups.at(best))) best = group;
    }
    std::set<std::size_t> staying;
    for (const auto& [whole, group] : largest) staying.insert(group);
    return staying;
}

}  // namespace karst::detail
