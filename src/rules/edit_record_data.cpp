#include "rules/edit_record_data.hpp"

#include "core/checks.hpp"
#include "core/hash.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {
namespace {

/// Of all that gives its chunks and its plants their meaning.
std::uint64_t hash_meaning(const VolumeState& volume) {
    Settings ground = volume.checked_def().stored.ground;
    store_place(ground, {});
    std::erase_if(ground, [](const auto& it) { return it.first.starts_with(tiles_key); });
    std::uint64_t hash = hash_ground(std::move(ground));
    for (const MaterialDef& material : volume.palette().materials())
        hash = hash_bytes(bytes_of(material.name), hash);
    for (const FoliageDef& type : volume.def().foliage)
        hash = hash_bytes(bytes_of(type.name), hash);
    return hash;
}

EditRecordData::Plants plants_of(const VolumeSet& volumes) {
    EditRecordData::Plants plants;
    for (const VolumeState& volume : volumes.all())
        plants.insert(volume.plants().all().begin(), volume.plants().all().end());
    return plants;
}

}  // namespace

EditRecordData::EditRecordData(const VolumeSet& volumes) : plants_before_(plants_of(volumes)) {}

void EditRecordData::end(const VolumeSet& volumes) {
    Plants before = std::exchange(plants_before_, {});
    for (const auto& [id, listing] : plants_of(volumes)) before.try_emplace(id);
    for (const auto& [id, listing] : before) {
        const VolumeState* volume = volumes.find(id.volume);
        // A listing is made and taken back, and never altered.
        if (volume == nullptr || volume->plants().find(id).index() == listing.index()) continue;
        plants_before_[id] = listing;
        plants_after_[id] = volume->plants().find(id);
        subjects_[id.volume];
    }
    std::erase_if(change_.chunks,
                  [&](const auto& it) { return volumes.find(it.first.volume) == nullptr; });
    std::erase_if(change_.tiles, [&](const auto& it) { return volumes.find(it.first) == nullptr; });
    for (const auto& [key, chunk] : change_.chunks) subjects_[key.volume];
    for (const auto& fall : change_.fallen) {
        if (volumes.find(fall->fragment.parent) != nullptr) subjects_[fall->fragment.parent];
    }
    for (const auto& [volume, retiling] : change_.tiles) subjects_[volume];
    for (auto& [id, subject] : subjects_)
        subject = {volumes[id].def().name, hash_meaning(volumes[id])};
}

Result<EditRecordData::Replay> EditRecordData::replay(const VolumeSet& volumes,
                                                      Direction direction) const {
    std::map<VolumeId, VolumeId> ids;
    for (const VolumeState& volume : volumes.all()) {
        for (const auto& [id, subject] : subjects_) {
            if (subject.name == volume.def().name && subject.ground == hash_meaning(volume))
                ids[id] = volume.id();
        }
    }
    for (const auto& [id, subject] : subjects_) {
        if (!ids.contains(id))
            return Error{ErrorCode::incompatible,
                         "the record needs volume " + in_quotes(subject.name) +
                             " with the ground and the materials that it had"};
    }
    const bool is_forward = direction == Direction::forward;
    const UndoStep change = is_forward ? change_ : change_.inverse();
    Replay replay;
    for (const auto& [key, chunk] : change.chunks)
        replay.change.chunks[{ids.at(key.volume), key.position}] = chunk;
    for (const auto& [volume, retiling] : change.tiles)
        replay.change.tiles[ids.at(volume)] = retiling;
    for (const auto& [id, listing] : is_forward ? plants_after_ : plants_before_)
        replay.plants[{ids.at(id.volume), id.type, id.x, id.y, id.z, id.number}] = listing;
    // Fragments belong to the very volume that they broke off.
    const auto is_here = [&](const std::shared_ptr<FallenPart>& fall) {
        const VolumeId parent = fall->fragment.parent;
        return ids.contains(parent) && ids.at(parent) == parent &&
               fall->parent.lock() == volumes.share(parent);
    };
    std::ranges::copy_if(change.fallen, std::back_inserter(replay.change.fallen), is_here);
    std::ranges::copy_if(change.recalled, std::back_inserter(replay.change.recalled), is_here);
    return replay;
}

}  // namespace karst::detail
