#include "foliage/foliage_stream.hpp"

#include "volume/neighbours.hpp"

namespace karst::detail {

void FoliageStream::update(const Viewers& viewers, const Deadline& deadline) {
    follow_styles();
    std::vector<ViewerPlots*> busy = review_claims(viewers);
    do {
        if (!busy.empty()) {
            ViewerPlots*& claim = busy[turn_++ % busy.size()];
            claim->step(plots_);
            if (claim->is_settled()) {
                claim = busy.back();
                busy.pop_back();
            }
        }
        if (!plots_.step()) return;
    } while ((!busy.empty() || plots_.has_work()) && !deadline.passed());
}

bool FoliageStream::is_behind(const Viewers& viewers) const {
    if (plots_.has_work()) return true;
    for (const auto& [key, claim] : claims_) {
        if (!viewers.all().contains(key.first) && !claim.is_void()) return true;
    }
    for (const auto& [id, viewer] : viewers.all()) {
        for (const FoliageSampler& species : all()) {
            const FoliageRange wish = FoliageRange::of(viewer, species, visuals_);
            const auto found = claims_.find({id, &species});
            const bool is_met = found == claims_.end() ? wish.empty() : found->second.fulfils(wish);
            if (!is_met || (!wish.empty() && is_restyled(species))) return true;
        }
    }
    return false;
}

void FoliageStream::follow(const Commit& commit) {
    for (const auto& [volume, box] : commit.rebased) {
        spoil(volume, box);
        spoil_around(volume.frame().to_world(box));
    }
    for (const auto& [volume, box] : commit.missing) spoil(volume, box);
    for (const Commit::Chunks& chunks : commit.chunks) spoil(chunks.volume, chunks.changes);
    for (const auto& [id, listing] : commit.plants) spoil(id);
}

void FoliageStream::spoil(const VolumeState& volume, const ChunkChanges& changes) {
    const std::span<const FoliageSampler> types = species_of(volume.id());
    if (types.empty() || claims_.empty()) return;
    for (const ChangedChunk& change : changes) {
        // A plant reads two voxels around its chunk, and on cubes two more.
        const VoxelBox near = change.box.grown(2 * band);
        const Result<PinnedVoxels> voxels = volume.pin(near);
        const bool has_followers =
            !change.before->sculpted.empty() || !voxels || any_sculpted(*voxels, near);
        const ChunkBox sources = chunks_of(has_followers ? roaming_range(volume, near) : near);
        for (const FoliageSampler& species : types) plots_.spoil(species, sources);
    }
}

void FoliageStream::spoil(const VolumeState& volume, const VoxelBox& rebased) {
    for (const FoliageSampler& species : species_of(volume.id())) {
        plots_.spoil(species, chunks_of(roaming_range(volume, rebased)));
    }
    for (auto& [key, claim] : claims_) {
        if (&key.second->volume() == &volume) claim.doubt();
    }
}

void FoliageStream::spoil(const PlantId& id) {
    const FoliageSampler& species = species_of(id.volume)[id.type.value - 1U];
    if (plots_.spoil(species, ChunkBox::of(chunk_of(id))) || !is_planted(id)) return;
    for (auto& [key, claim] : claims_) {
        if (key.second == &species) claim.doubt();
    }
}

// Which way is up may have changed, so a volume that moved has all its plants placed again.
void FoliageStream::follow(const VolumeState& volume, VolumeChange change) {
    if (!volume.foliage().empty()) forget(volume.id());
    if (const auto was = covers_.extract(volume.id())) spoil_around(was.mapped());
    if (change != VolumeChange::removed && is_ground(volume))
        spoil_around(covers_[volume.id()] = volume.frame().to_world(volume.extent()));
    if (volume.foliage().empty()) return;
    if (change != VolumeChange::removed) species_[volume.id()] = all_species(volume);
    follow_styles();
}

void FoliageStream::spoil_around(const Bounds& box) {
    if (claims_.empty()) return;
    for (const FoliageSampler& species : all()) {
        const VolumeView& volume = species.volume();
        const VoxelBox voxels = volume.frame().to_voxels(box) & volume.extent();
        if (!voxels.empty()) plots_.spoil(species, chunks_of(roaming_range(volume, voxels)));
    }
}

void FoliageStream::forget(VolumeId volume) {
    const auto is_its = [&](const FoliageSampler* species) {
        return species->volume().id() == volume;
    };
    std::erase_if(claims_, [&](const auto& claim) { return is_its(claim.first.second); });
    std::erase_if(on_cubes_, is_its);
    plots_.forget(volume);
    species_.erase(volume);
}

std::span<const FoliageSampler> FoliageStream::species_of(VolumeId volume) const {
    const auto found = species_.find(volume);
    return found != species_.end() ? found->second : std::span<const FoliageSampler>();
}

bool FoliageStream::is_restyled(const FoliageSampler& species) const {
    return (species.volume().style().style == Style::blocky) != on_cubes_.contains(&species);
}

void FoliageStream::follow_styles() {
    for (const FoliageSampler& species : all()) {
        if (!is_restyled(species)) continue;
        if (on_cubes_.erase(&species) == 0) on_cubes_.insert(&species);
        plots_.spoil(species, chunks_of(species.volume().extent()));
    }
}

std::vector<ViewerPlots*> FoliageStream::review_claims(const Viewers& viewers) {
    for (auto& [key, claim] : claims_) claim.wish({});
    for (const auto& [id, viewer] : viewers.all()) {
        for (const FoliageSampler& species : all()) {
            const FoliageRange wish = FoliageRange::of(viewer, species, visuals_);
            if (!wish.empty())
                claims_.try_emplace({id, &species}, species).first->second.wish(wish);
        }
    }
    std::erase_if(claims_, [](const auto& claim) { return claim.second.is_void(); });
    std::vector<ViewerPlots*> busy;
    for (auto& [key, claim] : claims_) {
        if (!claim.is_settled()) busy.push_back(&claim);
    }
    return busy;
}

}  // namespace karst::detail
