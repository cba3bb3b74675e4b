#include "rules/event_queue.hpp"

#include <utility>

namespace karst::detail {

std::vector<Edited> account_for(const Change& change, AuthorId author, const VolumeSet& volumes) {
    std::vector<Edited> accounts;
    for (const auto& [id, retiling] : change.tiles) {
        VoxelBox box;
        for (const VoxelBox& part : retiling.before->differences(*retiling.after)) box = box | part;
        for (const auto& [key, chunk] : change.chunks)
            box = key.volume == id ? box | chunk.box : box;
        accounts.push_back({id, author, volumes[id].frame().to_world(box)});
    }
    for (const auto& [id, record] : change.records()) {
        if (change.tiles.contains(id)) continue;
        Yield yield(record);
        Census fell{};
        for (const auto& fall : change.fallen) {
            if (fall->fragment.parent != id) continue;
            for (const Amount& amount : fall->fragment.amounts) {
                const std::uint8_t material = amount.material.value;
                fell[material] += amount.voxels;
                // What fell may have been built within the same change.
                const std::int64_t was_there = std::min(yield.lost[material], amount.voxels);
                yield.lost[material] -= was_there;
                yield.gained[material] += amount.voxels - was_there;
            }
        }
        VoxelBox box;
        for (const ChunkChange& chunk : record) box = box | chunk.box;
        const VolumeState& volume = volumes[id];
        Edited& edited =
            accounts.emplace_back(Edited{id, author, volume.frame().to_world(box), yield.voxels});
        volume.report(yield.lost, edited.dug);
        volume.report(yield.gained, edited.built);
        volume.report(fell, edited.fell);
    }
    return accounts;
}

EditResult sum_of(const std::vector<Edited>& accounts, const VolumeSet& volumes) {
    EditResult result{.changed = !accounts.empty()};
    for (const Edited& edited : accounts) {
        if (volumes[edited.volume].is_fragment()) {
            result.carved.insert(result.carved.end(), edited.dug.begin(), edited.dug.end());
            continue;
        }
        result.dug.insert(result.dug.end(), edited.dug.begin(), edited.dug.end());
        result.built.insert(result.built.end(), edited.built.begin(), edited.built.end());
        result.fell.insert(result.fell.end(), edited.fell.begin(), edited.fell.end());
    }
    return result;
}

void EventQueue::advance(double seconds) {
    now_ += seconds;
    published_ = std::exchange(gathering_, {});
}

EditResult EventQueue::report(const Change& change, AuthorId author, const VolumeSet& volumes) {
    std::vector<Edited> accounts = account_for(change, author, volumes);
    EditResult result = sum_of(accounts, volumes);
    for (const Edited& edited : accounts) volumes.announce(edited);
    std::ranges::move(accounts, std::back_inserter(gathering_.edited));
    for (const auto& fall : change.fallen) gathering_.fragments.push_back(fall->fragment);
    return result;
}

}  // namespace karst::detail
