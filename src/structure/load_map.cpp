#include "structure/load_map.hpp"

#include <climits>

#include "core/bounds.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t most_surveyed = 16'384, most_kept = 65'536;
/// A survey solves cubes of 2^this chunks.
constexpr int survey_shift = 2;

constexpr ChunkKey first_key_of(VolumeId volume) { return {volume, {INT_MIN, INT_MIN, INT_MIN}}; }

}  // namespace

void LoadMap::store(LoadReport& report, const std::optional<Bounds>& changed) {
    for (auto& [key, loads] : report.loads) {
        const VolumeState* volume = volumes_.find(key.volume);
        if (volume == nullptr ||
            (changed && bounds_meet(*changed, volume->frame().to_world(voxels_of(key.position)))))
            continue;
        chunks_[key] = {std::move(loads), ++serial_};
    }
    trim();
}

void LoadMap::trim() {
    if (chunks_.size() <= most_kept) return;
    std::erase_if(chunks_,
                  [&](const auto& it) { return it.second.serial + most_kept / 2 < serial_; });
}

void LoadMap::forget(VolumeId volume) {
    auto at = chunks_.lower_bound(first_key_of(volume));
    while (at != chunks_.end() && at->first.volume == volume) at = chunks_.erase(at);
}

std::vector<Load> LoadMap::loads_in(const Bounds& region) const {
    std::vector<Load> found;
    for (const VolumeState* volume : volumes_.around(region)) {
        const ChunkBox box = chunks_of(volume->frame().to_voxels(region));
        const auto end = chunks_.lower_bound({volume->id(), box.max});
        for (auto at = chunks_.lower_bound({volume->id(), box.min}); at != end; ++at) {
            std::ranges::copy_if(at->second.loads, std::back_inserter(found),
                                 [&](const Load& load) { return contains(region, load.place); });
        }
    }
    return found;
}

Result<> LoadMap::survey(const Bounds& region) {
    std::vector<ChunkKey> surface;
    for (const VolumeState* volume : volumes_.around(region)) {
        if (!volume->palette().has_strength() || volume->traits().is_movable) continue;
        chunks_of(volume->frame().to_voxels(region) & volume->bounds())
            .descend(
                [&](const ChunkBox& box) {
                    return surface.size() <= most_surveyed &&
                           volume->side(voxels_of(box).grown(1)) == Side::either;
                },
                [&](ChunkPos at) { surface.push_back({volume->id(), at}); });
    }
    if (surface.size() > most_surveyed)
        return Error{ErrorCode::too_large, "a survey may cover 16,384 chunks of surface at most"};
    if (wanted_.size() > most_surveyed) wanted_.clear();
    for (const ChunkKey& key : surface) {
        if (!chunks_.contains(key)) wanted_.insert(key);
    }
    return {};
}

std::optional<Bounds> LoadMap::take_unsolved() {
    while (!wanted_.empty()) {
        const ChunkKey first = *wanted_.begin();
        const VolumeState* volume = volumes_.find(first.volume);
        const ChunkPos cube = coarser<ChunkSpace>(first.position, survey_shift);
        ChunkBox unsolved;
        finer<ChunkSpace>(ChunkBox::of(cube), survey_shift).for_each([&](ChunkPos at) {
            const ChunkKey key{first.volume, at};
            if (wanted_.erase(key) > 0 && volume != nullptr &&
                chunks_.try_emplace(key, Solved{{}, ++serial_}).second)
                unsolved = unsolved | ChunkBox::of(at);
        });
        if (!unsolved.empty()) return volume->frame().to_world(voxels_of(unsolved).grown(-2));
    }
    return {};
}

}  // namespace karst::detail
