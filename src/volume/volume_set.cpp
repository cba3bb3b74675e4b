#include "volume/volume_set.hpp"

#include <set>

#include "core/checks.hpp"
#include "ground/make_base.hpp"

namespace karst::detail {

ChangeListener::ChangeListener(VolumeSet& volumes) : volumes_(volumes) {
    volumes_.listeners_.push_back(this);
}

ChangeListener::~ChangeListener() { std::erase(volumes_.listeners_, this); }

Result<std::unique_ptr<VolumeSet>> VolumeSet::create(const Layout& layout) {
    if (layout.volumes.size() > max_volumes) {
        return Error{ErrorCode::too_large, "a layout may have 65535 volumes at most"};
    }
    Layout completed{.materials =
                         layout.materials.empty() ? default_materials() : layout.materials};
    auto shared = Palette::create(completed.materials);
    if (!shared) return shared.error();
    const auto palette = std::make_shared<const Palette>(std::move(*shared));

    auto set = std::make_unique<VolumeSet>();
    std::set<std::string> names;
    for (const VolumeDef& given : layout.volumes) {
        auto def = complete(given, *palette);
        if (!def) return within("volume " + in_quotes(given.name), def.error());
        if (!names.insert(def->name).second) {
            return Error{ErrorCode::invalid_argument,
                         "two volumes are called " + in_quotes(def->name)};
        }
        completed.volumes.push_back(*def);
        const VolumeId id{static_cast<std::uint32_t>(names.size())};
        set->volumes_.emplace_back(id, std::move(*def), palette);
    }
    set->layout_ = store_layout(completed, set->assets_);
    return set;
}

const VolumeState* VolumeSet::find(VolumeId id) const {
    return id && id.value <= volumes_.size() ? &(*this)[id] : nullptr;
}

void VolumeSet::commit(VolumeId volume, const Record& record, const VoxelEdit* edit) {
    if (record.empty()) return;
    VolumeState& state = volumes_[volume.value - 1];
    for (const ChunkChange& change : record) state.set_chunk(change.position, change.after);
    for (ChangeListener* listener : listeners_) listener->changed(state, record, edit);
}

void VolumeSet::replace(VolumeId volume, ChunkPos position, ChunkRef chunk) {
    ChunkRef before = (*this)[volume].chunk(position);
    if (*before == *chunk) return;
    commit(volume, {{position, std::move(before), std::move(chunk), voxels_of(position)}});
}

}  // namespace karst::detail
