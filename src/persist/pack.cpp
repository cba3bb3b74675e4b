#include "persist/pack.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "ground/mesh_base.hpp"
#include "persist/edits_codec.hpp"
#include "volume/protected_regions.hpp"

namespace karst {
namespace detail {
namespace {

/// A pack begins with it, and it is the key of its checksum.
const std::string pack_magic = "karst pack";

Error damaged_pack() { return {ErrorCode::corrupt_data, "the pack is damaged or cut short"}; }

class PackWriter {
public:
    PackWriter(const BakeOptions& options, const Palette& palette)
        : options_(options), layout_{store_palette(palette.materials())} {}

    Result<> report(double share) const {
        if (!options_.progress || options_.progress(share)) return {};
        return Error{ErrorCode::not_allowed, "the bake was cancelled"};
    }

    Result<> add(const VolumeState& volume) {
        VolumeDef def = volume.def();
        def.sculpting.reset();
        if (volume.chunks().size() > 0 || !volume.plants().all().empty()) {
            Result<Bytes> edits = write_edits(volume);
            if (!edits) return edits.error();
            def.sculpting = std::make_shared<const Bytes>(*std::move(edits));
        }
        layout_.volumes.push_back(store_volume(def, assets_));
        const auto* solid = std::get_if<MeshSolid>(&def.base);
        const Result<Bytes> voxels =
            solid != nullptr
                ? cook(*solid, volume.frame(), CoarseLevels::coarsest_for(volume.bounds()))
                : Bytes{};
        if (!voxels) return voxels.error();
        cooked_.block(*voxels);
        return {};
    }

    /// It reports the second half of the work.
    Result<Bytes> finish(std::span<const VolumeDef> interiors,
                         std::span<const ProtectedRegion> regions, const WaterDef& water) {
        for (const VolumeDef& type : interiors)
            layout_.volumes.push_back(store_volume(type, assets_));
        ByteWriter out;
        write_layout(out.text(pack_magic).natural(file_version), layout_);
        out.natural(interiors.size()).raw(cooked_.bytes()).natural(assets_.size());
        double done = 0;
        for (const auto& [name, asset] : assets_) {
            if (auto going = report(0.5 + done++ / 2 / static_cast<double>(assets_.size())); !going)
                return going.error();
            write_asset(out, asset);
        }
        out.natural(options_.data.size());
        for (const auto& [key, value] : options_.data) out.text(key).block(value);
        const bool has_water = water != WaterDef{};
        if (!regions.empty() || has_water) write_regions(out, regions);
        if (has_water) write_settings(out, changed_settings(water));
        if (auto going = report(1); !going) return going.error();
        return sealed(pack_magic, out.take()).value.value_or(Bytes{});
    }

private:
    const BakeOptions& options_;
    StoredLayout layout_;
    Assets assets_;
    ByteWriter cooked_;
};

Result<Pack> decode(ByteReader in) {
    const StoredLayout stored = read_layout(in);
    const auto uncooked = static_cast<std::size_t>(in.natural(stored.volumes.size()));
    std::vector<ByteView> cooked(stored.volumes.size() - uncooked);
    for (ByteView& voxels : cooked) voxels = in.block();
    const Assets assets = read_assets(in, stored);
    Pack pack;
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        Bytes& value = pack.data[in.text()];
        const ByteView bytes = in.block();
        value.assign(bytes.begin(), bytes.end());
    }
    if (!in.at_end()) pack.layout.protected_regions = read_regions(in);
    if (!in.at_end() && !restore_fields(pack.layout.water, read_settings(in)).empty()) in.fail();
    if (!in.done()) return damaged_pack();
    Result<Layout> layout = restore_layout(stored, assets);
    if (!layout) return layout.error();
    pack.layout.materials = std::move(layout->materials);
    for (std::size_t i = 0; i < layout->volumes.size(); ++i) {
        VolumeDef& def = layout->volumes[i];
        auto* solid = std::get_if<MeshSolid>(&def.base);
        if (solid != nullptr && i < cooked.size())
            solid->cooked = std::make_shared<const Bytes>(cooked[i].begin(), cooked[i].end());
        (i < cooked.size() ? pack.layout.volumes : pack.layout.interiors).push_back(std::move(def));
    }
    return pack;
}

}  // namespace

Result<Bytes> write_pack(const VolumeSet& volumes, std::span<const VolumeId> ids,
                         std::span<const VolumeDef> interiors,
                         std::span<const ProtectedRegion> regions, const WaterDef& water,
                         const BakeOptions& options) {
    PackWriter writer(options, *volumes.shared_defs().palette);
    double done = 0;
    for (const VolumeId id : ids) {
        if (auto going = writer.report(done++ / 2 / static_cast<double>(ids.size())); !going)
            return going.error();
        if (auto added = writer.add(volumes[id]); !added)
            return within("volume " + in_quotes(volumes[id].def().name), added.error());
    }
    return writer.finish(interiors, regions, water);
}

}  // namespace detail

bool is_pack(ByteView bytes) {
    const Bytes start = detail::ByteWriter().text(detail::pack_magic).take();
    return bytes.size() >= start.size() && std::ranges::equal(bytes.first(start.size()), start);
}

Result<Pack> read_pack(ByteView bytes) {
    if (!is_pack(bytes))
        return Error{ErrorCode::corrupt_data, "the bytes are not a pack of Karst's"};
    detail::ByteReader in(detail::unsealed(detail::pack_magic, bytes).value_or(ByteView{}));
    in.text();
    const std::uint64_t version = in.natural();
    if (in.failed()) return detail::damaged_pack();
    if (auto known = detail::check_version(version, detail::file_version, "the pack"); !known)
        return known.error();
    return detail::decode(in);
}

}  // namespace karst
