#include "save/stamp_codec.hpp"

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"
#include "save/format.hpp"

namespace karst::detail {
namespace {

/// A stamp begins with it, and it is the key of its checksum.
const std::string stamp_magic = "karst stamp";
constexpr int stamp_version = 1;
/// No voxel of a volume is further from its centre.
constexpr std::int64_t furthest_stamp_voxel = 1 << 26;
/// The centre of a box may lie far outside a volume of the smallest voxels.
constexpr double furthest_stamp_centre = 1e12;

enum class StampChunk : std::uint8_t { uniform, coded, coded_twice };

Error damaged_stamp() { return {ErrorCode::corrupt_data, "the stamp is damaged or cut short"}; }

template <class Space>
void write_stamp_box(ByteWriter& out, const GridBox<Space>& box) {
    for (int axis = 0; axis < 3; ++axis) out.integer(box.min[axis]).natural(box.size()[axis]);
}

template <class Space>
GridBox<Space> read_stamp_box(ByteReader& in, std::int64_t furthest) {
    GridBox<Space> box;
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = static_cast<std::int32_t>(in.integer(furthest));
        box.max[axis] = box.min[axis] + static_cast<std::int32_t>(in.natural(furthest));
    }
    return box;
}

void write_stamp_layer(ByteWriter& out, const RegionLayer& layer) {
    const Palette& palette = *layer.palette;
    const auto [x, y, z, w] = layer.rotation;
    out.text(layer.volume).real(layer.voxel_size).real(x).real(y).real(z).real(w);
    out.real(layer.centre.x).real(layer.centre.y).real(layer.centre.z);
    write_stamp_box(out, layer.room);
    write_stamp_box(out, layer.box);
    out.natural(palette.materials().size());
    for (const MaterialDef& material : palette.materials())
        out.text(material.name).natural(material.hardness == 0 ? 1 : 0);
    for (std::size_t i = 0; i < layer.own.size(); ++i) {
        const Chunk& own = *layer.own[i];
        const StampChunk form = *layer.joined[i] != own ? StampChunk::coded_twice
                                : is_uniform(own)       ? StampChunk::uniform
                                                        : StampChunk::coded;
        out.natural(static_cast<std::uint64_t>(form));
        if (form == StampChunk::uniform) {
            out.natural(own.material[0]);
            continue;
        }
        for (const Chunk* chunk : {&own, layer.joined[i].get()}) {
            ByteWriter coded;
            write_chunk(coded, *chunk, palette);
            out.block(coded.bytes());
            if (form == StampChunk::coded) break;
        }
    }
}

/// Null if it is damaged.
std::shared_ptr<const Palette> read_stamp_palette(ByteReader& in) {
    std::vector<MaterialDef> materials(
        static_cast<std::size_t>(in.natural(Palette::max_materials)));
    for (MaterialDef& material : materials) {
        material.name = in.text();
        material.hardness = in.natural(1) != 0 ? 0 : 1;
    }
    if (in.failed()) return nullptr;
    Result<Palette> palette = Palette::create(std::move(materials));
    return palette ? std::make_shared<const Palette>(*std::move(palette)) : nullptr;
}

ChunkRef read_stamp_chunk(ByteReader& in, const Palette& palette) {
    ByteReader coded(in.block());
    Result<ChunkRef> chunk = read_chunk(coded, palette);
    if (chunk && coded.done()) return share_if_uniform(*std::move(chunk));
    in.fail();
    return nullptr;
}

bool has_valid_grid(const RegionLayer& layer) {
    const auto [x, y, z, w] = layer.rotation;
    Checks checks;
    checks.range({}, layer.voxel_size, 1e-9, 1e9)
        .range({}, x * x + y * y + z * z + w * w, 0.999999, 1.000001);
    for (const double part : {layer.centre.x, layer.centre.y, layer.centre.z})
        checks.range({}, part, -furthest_stamp_centre, furthest_stamp_centre);
    return !checks.failed() && !layer.box.empty();
}

/// `spare` is how many chunks the stamp may still have.
RegionLayer read_stamp_layer(ByteReader& in, double& spare) {
    RegionLayer layer{.volume = in.text(),
                      .voxel_size = in.real(),
                      .rotation = {in.real(), in.real(), in.real(), in.real()},
                      .centre = {in.real(), in.real(), in.real()},
                      .room = read_stamp_box<VoxelSpace>(in, furthest_stamp_voxel),
                      .box = read_stamp_box<ChunkSpace>(in, furthest_stamp_voxel / chunk_side)};
    layer.palette = read_stamp_palette(in);
    spare -= layer.box.count();
    if (!layer.palette || spare < 0 || !has_valid_grid(layer)) in.fail();
    while (!in.failed() && static_cast<double>(layer.own.size()) < layer.box.count()) {
        const Palette& palette = *layer.palette;
        const StampChunk form = in.choice(StampChunk::coded_twice);
        layer.own.push_back(
            form == StampChunk::uniform
                ? uniform_chunk(static_cast<std::uint8_t>(in.natural(palette.materials().size())))
                : read_stamp_chunk(in, palette));
        layer.joined.push_back(form == StampChunk::coded_twice ? read_stamp_chunk(in, palette)
                                                               : layer.own.back());
    }
    return layer;
}

}  // namespace

Bytes write_stamp(const RegionVoxels& region) {
    ByteWriter out;
    out.text(stamp_magic).natural(stamp_version);
    out.real(region.size.x).real(region.size.y).real(region.size.z).natural(region.layers.size());
    for (const RegionLayer& layer : region.layers) write_stamp_layer(out, layer);
    return *sealed(stamp_magic, out.take()).value;
}

Result<RegionVoxels> read_stamp(ByteView bytes) {
    ByteReader start(bytes);
    if (start.text() != stamp_magic) return Error{ErrorCode::corrupt_data, "it is not a stamp"};
    const std::optional<ByteView> content = unsealed(stamp_magic, bytes);
    if (!content) return damaged_stamp();
    ByteReader in(*content);
    in.text();
    if (auto known = check_version(in.natural(), stamp_version, "the stamp"); !known)
        return known.error();
    RegionVoxels region{{in.real(), in.real(), in.real()}};
    if (Checks().size({}, region.size).failed()) return damaged_stamp();
    double spare = RegionVoxels::max_chunks;
    for (auto left = in.natural(RegionVoxels::max_layers); left > 0 && !in.failed(); --left)
        region.layers.push_back(read_stamp_layer(in, spare));
    if (!in.done()) return damaged_stamp();
    return region;
}

}  // namespace karst::detail
