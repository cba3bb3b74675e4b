#include "net/protocol.hpp"

#include "field/chunk_codec.hpp"
#include "ground/map_parts.hpp"

namespace karst::detail {
namespace {

/// Names are 255 bytes at most, so what is cut off a longer one cannot make it another's.
constexpr std::size_t max_name_sent = 256;
constexpr std::size_t max_error_sent = 2000;

void write_amounts(ByteWriter& out, const Amounts& amounts) {
    out.natural(amounts.size());
    for (const Amount& amount : amounts) {
        out.natural(amount.volume.value).byte(amount.material.value).natural(amount.voxels);
    }
}

Amounts read_amounts(ByteReader& in, const VolumeSet& volumes) {
    Amounts amounts;
    for (std::size_t left = in.count(); left > 0; --left) {
        // A reply may come after its volume has gone.
        const VolumeState* volume = volumes.find(read_volume_id(in));
        Census census{};
        const std::uint8_t material = in.byte();
        census[material] = static_cast<std::int64_t>(in.natural(INT32_MAX));
        if (volume != nullptr) volume->report(census, amounts);
    }
    return amounts;
}

}  // namespace

const Heightmap* parted_map_of(const VolumeState& volume) {
    const auto* terrain = std::get_if<Terrain>(&volume.def().base);
    return terrain != nullptr && terrain->heightmap && goes_in_parts(*terrain->heightmap)
               ? terrain->heightmap.get()
               : nullptr;
}

Bytes pack_layout(const VolumeSet& volumes, std::span<const VolumeId> ids) {
    StoredLayout stored{store_palette(volumes.commons().palette->materials())};
    Assets assets;
    ByteWriter numbers;
    for (const VolumeId id : ids) {
        Assets own = volumes[id].blueprint().assets;
        StoredLayout::Volume& volume = stored.volumes.emplace_back(volumes[id].blueprint().stored);
        volume.ground.erase("sculpting");
        const Heightmap* map = parted_map_of(volumes[id]);
        numbers.natural(id.value).natural(map != nullptr ? map->columns : 0);
        if (map != nullptr) {
            const Asset rough = std::make_shared<const Heightmap>(rough_copy(*map));
            const std::string& name = own.emplace(name_of(rough), rough).first->first;
            numbers.natural(map->rows).text(std::exchange(volume.ground["heightmap"], name));
        }
        for (const std::string& name : assets_of(volume)) assets.emplace(name, own.at(name));
    }
    ByteWriter out;
    write_layout(out, stored);
    out.raw(numbers.bytes()).natural(assets.size());
    for (const auto& asset : assets) write_asset(out, asset.second);
    return out.take();
}

Result<NumberedLayout> unpack_layout(ByteView bytes) {
    ByteReader in(bytes);
    const StoredLayout stored = read_layout(in);
    NumberedLayout sent;
    for (VolumeId last; sent.ids.size() < stored.volumes.size(); last = sent.ids.back()) {
        const bool has_map = stored.volumes[sent.ids.size()].ground.contains("heightmap");
        if (sent.ids.emplace_back(read_volume_id(in)) <= last) in.fail();
        const auto columns = static_cast<int>(in.natural(Heightmap::max_side));
        if (columns == 0) continue;
        const auto rows = static_cast<int>(in.natural(Heightmap::max_side));
        if (!has_map || columns < 2 || rows < 2) in.fail();
        sent.parted[sent.ids.back()] = {columns, rows, in.text()};
    }
    const Assets assets = read_assets(in, stored);
    if (!in.done()) return Error{ErrorCode::corrupt_data, "the layout is damaged"};
    Result<Layout> layout = restore_layout(stored, assets);
    if (!layout) return layout.error();
    sent.layout = *std::move(layout);
    return sent;
}

Bytes LayoutParcel::next_message() {
    constexpr std::size_t part_bytes = 32 * 1024;
    const ByteView part =
        ByteView(*bytes).subspan(sent, std::min(part_bytes, bytes->size() - sent));
    sent += part.size();
    return message(ToClient::layout).natural(bytes->size()).raw(part).take();
}

void write_chunk_key(ByteWriter& out, const ChunkKey& key) {
    write_chunk_position(out.natural(key.volume.value), key.position);
}

ChunkKey read_chunk_key(ByteReader& in, const VolumeSet& volumes) {
    constexpr ChunkBox anywhere{ChunkPos{} - INT32_MAX, ChunkPos{} + INT32_MAX};
    const VolumeState* volume = volumes.find(read_volume_id(in));
    if (volume != nullptr)
        return {volume->id(), read_chunk_position(in, volume->chunks().extent())};
    return {{}, read_chunk_position(in, anywhere)};
}

VolumeId read_volume_id(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
}

const VolumeState* read_volume(ByteReader& in, const VolumeSet& volumes) {
    const VolumeState* volume = volumes.find(read_volume_id(in));
    if (volume == nullptr) in.fail();
    return volume;
}

void write_request(ByteWriter& out, const ToolRequest& request) {
    out.natural(static_cast<std::uint64_t>(request.tool));
    for (const double part : parts(request.aim)) out.real(part);
    out.text(std::string_view(request.material).substr(0, max_name_sent));
    out.natural(static_cast<std::uint64_t>(request.brush));
    if (request.tool != Tool::enter) return;
    for (const std::string_view name :
         {std::string_view(request.interior), std::string_view(request.owner)})
        out.text(name.substr(0, max_name_sent));
}

ToolRequest read_request(ByteReader& in) {
    ToolRequest request{.tool = in.choice(Tool::leave),
                        .aim = {in.real(), in.real(), in.real()},
                        .material = in.text(),
                        .brush = in.choice(Brush::amount)};
    if (request.tool != Tool::enter) return request;
    request.interior = in.text();
    request.owner = in.text();
    return request;
}

void write_result(ByteWriter& out, const Result<EditResult>& result) {
    out.natural(result ? (result->changed ? 2 : 1) : 0);
    if (!result) {
        out.natural(static_cast<std::uint64_t>(result.error().code));
        out.text(std::string_view(result.error().message).substr(0, max_error_sent));
        return;
    }
    write_amounts(out, result->dug);
    write_amounts(out, result->built);
    write_amounts(out, result->fell);
}

Result<EditResult> read_result(ByteReader& in, const VolumeSet& volumes) {
    const std::uint64_t outcome = in.natural(2);
    if (outcome == 0) return Error{in.choice(ErrorCode::lease_lost), in.text()};
    return EditResult{outcome == 2, read_amounts(in, volumes), read_amounts(in, volumes),
                      read_amounts(in, volumes)};
}

std::uint64_t hash_record(const Record& record, const Palette& palette) {
    std::uint64_t sum = 0;
    for (const ChunkChange& change : record)
        sum += hash_chunk(change.position, *change.after, palette);
    return sum;
}

}  // namespace karst::detail
