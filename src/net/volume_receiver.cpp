#include "net/volume_receiver.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"
#include "ground/heightmap_codec.hpp"
#include "ground/spline_base.hpp"
#include "ground/volume_defaults.hpp"
#include "net/cell_notice.hpp"
#include "net/generator_check.hpp"
#include "net/heightmap_sender.hpp"
#include "persist/edits_codec.hpp"
#include "save/settings.hpp"

namespace karst::detail {
namespace {

MissingChunks::RoughPart rough_part_of(std::shared_ptr<const ArrivingHeights> heights,
                                       const Frame& frame) {
    return [heights = std::move(heights), frame](const ChunkBox& box) {
        std::optional<ChunkPos> found;
        const auto lacks_any = [&](const ChunkBox& chunks) {
            bool lacks = false;
            parts_under(frame, heights->parts(), voxels_of(chunks))
                .descend([&](const PartBox& /*parts*/) { return !lacks && !found; },
                         [&](PartPos part) { lacks = !heights->has(part); });
            return lacks;
        };
        box.descend(lacks_any, [&](ChunkPos chunk) { found = chunk; });
        return found ? ChunkBox::of(*found) : ChunkBox{};
    };
}

}  // namespace

Error not_from_a_server() {
    return {ErrorCode::corrupt_data, "the server sent a message that is not Karst's"};
}

Result<std::optional<AssetRequest>> VolumeReceiver::receive_offer(ByteReader& in) {
    VolumeOffer offer = codec_.read(in);
    if (!in.done() || offer_ || offer.id >= VolumeSet::first_debris ||
        volumes_.find(offer.id) != nullptr)
        return not_from_a_server();
    AssetRequest need{offer.id};
    std::set<std::string> asked;
    for (const std::string& name : assets_of(offer.definition)) {
        if (std::optional<Asset> cached =
                skins_.contains(name) ? skins_.at(name) : cache_.find(name))
            assets_.emplace(name, *std::move(cached));
        need.assets.push_back(!assets_.contains(name) && asked.insert(name).second);
    }
    Source& source = sources_[offer.id] = {};
    if (offer.map) {
        source.map_name = offer.map->name;
        const MapParts parts(offer.map->columns, offer.map->rows, {1, 1, 1});
        need.cached_parts.resize(static_cast<std::size_t>(parts.all().count()));
        cache_.for_each_part(server_, offer.map->name, [&](ByteView bytes) {
            auto part = read_part(ByteReader(bytes), parts);
            if (part) need.cached_parts[parts.all().index(part->first)] = true;
            if (part) cached_parts_.insert(*std::move(part));
        });
    }
    if (!offer.sculpting.empty() && cache_.is_on()) {
        const std::optional<Asset> cached = cache_.find(offer.sculpting);
        const auto* bytes = cached ? std::get_if<std::shared_ptr<const Bytes>>(&*cached) : nullptr;
        if (bytes != nullptr) source.sculpting = *bytes;
        need.sculpting =
            bytes != nullptr ? AssetRequest::Sculpting::cached : AssetRequest::Sculpting::wanted;
    }
    const bool needs_answer = offer.needs_answer(skin_names_);
    offer_ = std::move(offer);
    if (auto built = build_when_whole(); !built) return built.error();
    return needs_answer ? std::optional(std::move(need)) : std::nullopt;
}

Result<std::optional<AssetRequest>> VolumeReceiver::pass_over_offer(ByteReader& in) {
    const VolumeOffer offer = codec_.read(in);
    if (!in.done()) return not_from_a_server();
    const bool needs_answer = offer.needs_answer(skin_names_);
    if (const std::string skin = skin_of(offer.definition); !skin.empty()) skin_names_.insert(skin);
    const AssetRequest need{offer.id, std::vector(assets_of(offer.definition).size(), true)};
    return needs_answer ? std::optional(need) : std::nullopt;
}

Result<> VolumeReceiver::receive_asset(ByteReader& in) {
    const ByteView encoded = ByteReader(in).rest();
    const bool is_sculpting = ByteReader(in).natural() == sculpting_mark;
    if (!offer_ && !is_sculpting) return not_from_a_server();
    Asset asset = read_asset(in);
    if (!in.done()) return not_from_a_server();
    const std::string name = name_of(asset);
    if (!is_sculpting && std::ranges::count(assets_of(offer_->definition), name) == 0)
        return not_from_a_server();
    cache_.keep(name, encoded);
    if (is_sculpting) return {};
    assets_.emplace(name, std::move(asset));
    return build_when_whole();
}

Result<> VolumeReceiver::build_when_whole() {
    const auto has = [&](const std::string& name) { return assets_.contains(name); };
    if (!std::ranges::all_of(assets_of(offer_->definition), has)) return {};
    const VolumeOffer offer = *std::move(offer_);
    offer_.reset();
    if (const std::string skin = skin_of(offer.definition); !skin.empty())
        skins_.emplace(*skin_names_.insert(skin).first, assets_.at(skin));
    const Result<Layout> layout =
        restore_layout({.volumes = {offer.definition}}, std::exchange(assets_, {}));
    const Result<VolumeId> added =
        layout ? loader_.add(layout->volumes[0], offer.id) : layout.error();
    if (!added) return within("the client cannot build the server's layout", added.error());
    VolumeState& volume = volumes_.change(offer.id);
    volume.expect_chunks(wishes_);
    if (!offer.has_edits) volume.change_missing().set_listed(cells_at(volume, 0));
    ToolShape tool;
    if (!restore_fields(tool, offer.tool).empty() || !volumes_.set_tool(offer.id, tool))
        return not_from_a_server();
    if (generator_check_of(volumes_[offer.id]) != offer.generator_check) {
        const std::string name = in_quotes(volumes_[offer.id].name());
        static_cast<void>(remove(offer.id));
        return Error{ErrorCode::incompatible, "the generator of volume " + name +
                                                  " gives other ground here than on the server"};
    }
    if (!offer.map) return {};

    const auto* terrain = std::get_if<Terrain>(&volume.def().base);
    if (terrain == nullptr || !terrain->heightmap) return not_from_a_server();
    const SplineBase* const splines = splines_of(volume.base());
    if (offer.map->survey.size() != (splines != nullptr ? splines->survey().size() : 0))
        return not_from_a_server();
    std::shared_ptr<ArrivingHeights>& heights = sources_[offer.id].heights;
    heights = std::make_shared<ArrivingHeights>(*terrain, volume.def().size, offer.map->columns,
                                                offer.map->rows);
    volume.set_heights(heights, offer.map->name, offer.map->survey);
    volume.change_missing().set_rough(rough_part_of(heights, volume.frame()));
    for (auto& [part, samples] : std::exchange(cached_parts_, {})) {
        if (auto taken = add_part(offer.id, part, std::move(samples)); !taken) return taken;
    }
    return {};
}

Result<> VolumeReceiver::receive_heights(ByteReader& in) {
    const VolumeState* volume = read_volume(in, volumes_);
    if (volume == nullptr || !sources_[volume->id()].heights) return not_from_a_server();
    const Source& source = sources_[volume->id()];
    const MapParts& parts = source.heights->parts();
    const ByteView encoded = in.rest();
    auto part = read_part(ByteReader(encoded), parts);
    if (!part) return not_from_a_server();
    if (auto taken = add_part(volume->id(), part->first, std::move(part->second)); !taken)
        return taken;
    cache_.keep_part(server_, source.map_name, parts.all().index(part->first), encoded);
    Commit commit{.rebased = {{*volume, voxels_over(*volume, parts, part->first)}}};
    return commit_(commit);
}

Result<> VolumeReceiver::add_part(VolumeId volume, PartPos part, Heightmap samples) {
    ArrivingHeights& heights = *sources_.at(volume).heights;
    if (heights.has(part) ||
        !check_heights(samples, std::get<Terrain>(volumes_[volume].def().base)))
        return not_from_a_server();
    heights.add(part, std::move(samples));
    if (heights.parts_left() == 0) volumes_.change(volume).change_missing().set_rough({});
    return {};
}

std::optional<std::pair<PartPos, Heightmap>> VolumeReceiver::read_part(ByteReader in,
                                                                       const MapParts& parts) {
    const PartPos last = parts.all().max - 1;
    const PartPos part{static_cast<int>(in.natural(last.x)), 0,
                       static_cast<int>(in.natural(last.z))};
    const Heightmap shape = parts.shape_of(part);
    ByteReader size = in;
    if (std::cmp_not_equal(size.natural(), shape.columns) ||
        std::cmp_not_equal(size.natural(), shape.rows))
        return {};
    Heightmap samples = read_heightmap(in);
    return in.done() ? std::optional(std::pair(part, std::move(samples))) : std::nullopt;
}

Result<> VolumeReceiver::remove(VolumeId volume) {
    sources_.erase(volume);
    return loader_.dismiss(volume, SavedVolume::State::removed);
}

Result<ChunkRef> VolumeReceiver::authored(const VolumeState& volume, ChunkPos position) {
    Source& source = sources_[volume.id()];
    if (!source.sculpting) return not_from_a_server();
    if (!source.authored) {
        auto index = index_edits(*source.sculpting, volume);
        if (!index) return index.error();
        source.authored = *std::move(index);
    }
    ByteReader in((*source.authored)[position]);
    return read_chunk(in, volume.palette());
}

std::int64_t VolumeReceiver::map_parts_left() const {
    std::int64_t left = 0;
    for (const auto& [volume, source] : sources_)
        left += source.heights ? source.heights->parts_left() : 0;
    return left;
}

}  // namespace karst::detail
