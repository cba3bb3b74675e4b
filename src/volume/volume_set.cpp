#include "volume/volume_set.hpp"

#include <set>

#include "core/checks.hpp"
#include "edit/request_checks.hpp"
#include "ground/make_base.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

Result<std::shared_ptr<const Palette>> make_palette(const std::vector<MaterialDef>& materials) {
    auto palette = Palette::create(materials);
    if (!palette) return palette.error();
    return std::make_shared<const Palette>(std::move(*palette));
}

Result<> check_style(const MeshStyle& style) {
    return Checks()
        .choice("style", style.style, Style::blocky)
        .range("sharpness", style.sharpness, 0, 1)
        .choice("shading", style.shading.value_or(Shading::flat), Shading::flat)
        .result();
}

Result<> check_residence(const VolumeDef& def) {
    constexpr double max_resident = 1U << 31;
    const Vec3 voxels = def.size / def.voxel_size;
    if (def.streamed || !(voxels.x * voxels.y * voxels.z > max_resident)) return {};
    return Error{ErrorCode::too_large, "it has " + text_of(voxels.x * voxels.y * voxels.z) +
                                           " voxels; one that is not streamed may have " +
                                           text_of(max_resident)};
}

Result<VolumeDef> complete_volume(const VolumeDef& def, const Palette& palette) {
    if (auto checked = check_style(def.style); !checked) return checked.error();
    if (auto checked = check_residence(def); !checked) return checked.error();
    if (auto checked = check(def.collapse); !checked) return within("collapse", checked.error());
    if (auto checked = check(def.tool); !checked) return within("tool", checked.error());
    auto completed = complete(def, palette);
    if (!completed) return completed;
    if (auto checked = check_foliage(def, palette); !checked) return checked.error();
    return completed;
}

}  // namespace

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
    const auto palette = make_palette(completed.materials);
    if (!palette) return palette.error();

    auto set = std::make_unique<VolumeSet>();
    std::set<std::string> names;
    for (const VolumeDef& given : layout.volumes) {
        const auto own = given.materials.empty() ? palette : make_palette(given.materials);
        auto def = own ? complete_volume(given, **own) : own.error();
        if (!def) return within("volume " + in_quotes(given.name), def.error());
        if (!names.insert(def->name).second) {
            return Error{ErrorCode::invalid_argument,
                         "two volumes are called " + in_quotes(def->name)};
        }
        completed.volumes.push_back(*def);
        const VolumeId id{static_cast<std::uint32_t>(names.size())};
        set->volumes_.emplace_back(id, std::move(*def), *own);
    }
    set->layout_ = store_layout(completed, set->assets_);
    return set;
}

const VolumeState* VolumeSet::find(VolumeId id) const {
    return id && id.value <= volumes_.size() ? &(*this)[id] : nullptr;
}

Result<> VolumeSet::require(VolumeId id) const {
    if (find(id) != nullptr) return {};
    return Error{ErrorCode::not_found, "there is no volume " + std::to_string(id.value)};
}

Result<> VolumeSet::set_tool(VolumeId volume, const ToolShape& tool) {
    if (auto found = require(volume); !found) return found;
    if (auto checked = check(tool); !checked) return checked;
    volumes_[volume.value - 1].set_tool(tool);
    return {};
}

Result<> VolumeSet::set_style(VolumeId volume, const MeshStyle& style) {
    if (auto checked = check_style(style); !checked) return checked;
    volumes_[volume.value - 1].set_style(style);
    return {};
}

void VolumeSet::commit(VolumeId volume, const Record& record, const VoxelEdit* edit) {
    if (record.empty()) return;
    VolumeState& state = volumes_[volume.value - 1];
    state.take(record);
    for (ChangeListener* listener : listeners_) listener->changed(state, record, edit);
}

void VolumeSet::replace(VolumeId volume, ChunkPos position, ChunkRef chunk) {
    ChunkRef before = (*this)[volume].chunk(position);
    if (*before == *chunk) return;
    commit(volume, {{position, std::move(before), std::move(chunk), voxels_of(position)}});
}

void VolumeSet::list_plant(const PlantId& id, const Listing& listing) {
    volumes_[id.volume.value - 1].list_plant(id, listing);
    for (ChangeListener* listener : listeners_) listener->listed(id);
}

void VolumeSet::clear_plants(VolumeId volume) {
    const auto& listed = (*this)[volume].plants().all();
    while (!listed.empty()) list_plant(PlantId(listed.begin()->first), Unlisted{});
}

}  // namespace karst::detail
