#include "field/chunk_codec.hpp"

#include <algorithm>
#include <vector>

#include "core/hash.hpp"
#include "core/range_coder.hpp"
#include "field/channels.hpp"

namespace karst::detail {
namespace {

constexpr int row_step = chunk_side;
constexpr int slice = chunk_side * chunk_side;

/// The offsets back to the neighbours that are coded before a voxel; 0 where the chunk ends.
struct Behind {
    explicit Behind(int i)
        : x(i % row_step != 0 ? 1 : 0),
          y(i % slice >= row_step ? row_step : 0),
          z(i >= slice ? slice : 0) {}

    int x, y, z;
};

/// Deep air, deep rock, or in the band.
int zone_of(int steps) { return steps == deep_air ? 0 : steps == deep_rock ? 1 : 2; }

/// Predicts a distance from the seven voxels behind it, which is exact for a plane and nearly so
/// for any smooth shape. Where the clamp has cut those off, it continues a line through the band.
class DistanceModel {
public:
    template <class Coder>
    Steps code(Coder& coder, const Steps* at, int index) {
        const Behind back(index);
        const int any = back.x != 0 ? back.x : back.y != 0 ? back.y : back.z;
        const auto neighbour = [&](int offset) {
            return any == 0 ? 0 : at[-(offset ? offset : any)];
        };
        const int zones = zone_of(neighbour(back.x)) * 9 + zone_of(neighbour(back.y)) * 3 +
                          zone_of(neighbour(back.z));
        // Most voxels are deep in air or rock, as are all around them.
        const bool calm = zones == 0 || zones == 13;
        if (calm && coder.code(stays_[zones % 2], *at == neighbour(0))) return at[-any];

        const Guess guess = any == 0 ? Guess{} : predict(at, index, back, any);
        const int side = std::clamp((guess.steps + 192) / 32, 0, 11);
        const Steps nearer_end = guess.steps < 0 ? deep_rock : deep_air;
        if (!calm && coder.code(at_end_[guess.kind][side], *at == nearer_end)) return nearer_end;

        const int expected = std::clamp<int>(guess.steps, deep_rock, deep_air);
        const int context = guess.kind == 0 ? std::min(3, std::abs(miss_) / 2) : 3 + guess.kind;
        miss_ =
            static_cast<Steps>(misses_[context].code(coder, static_cast<Steps>(*at - expected)));
        return static_cast<Steps>(expected + miss_);
    }

private:
    struct Guess {
        int steps = 0;
        int kind = 3;  ///< From a cube, a square, a line or one voxel.
    };

    static Guess predict(const Steps* at, int index, const Behind& back, int any) {
        const auto known = [at](int offset) { return zone_of(at[-offset]) == 2; };
        const auto square_known = [&](int u, int v) {
            return u != 0 && v != 0 && known(u) && known(v) && known(u + v);
        };
        const auto square = [](const Steps* p, int u, int v) { return p[-u] + p[-v] - p[-u - v]; };
        const auto [x, y, z] = back;
        if (square_known(x, y) && square_known(x, z) && square_known(y, z) && known(x + y + z)) {
            return {square(at, x, y) + at[-z] - square(at - z, x, y), 0};
        }
        for (const auto& [u, v] : {std::pair{x, y}, std::pair{x, z}, std::pair{y, z}}) {
            if (square_known(u, v)) return {square(at, u, v), 1};
        }
        for (const int step : {x, y, z}) {
            if (step != 0 && index / step % row_step >= 2 && known(step) && known(2 * step)) {
                return {2 * at[-step] - at[-2 * step], 2};
            }
        }
        if (x != 0 && y != 0) return {square(at, x, y), 3};
        return {at[-any], 3};
    }

    std::array<BitModel, 2> stays_;
    std::array<std::array<BitModel, 12>, 4> at_end_;
    std::array<IntegerModel, 7> misses_;
    Steps miss_ = 0;
};

/// Bytes of rock voxels that mostly equal those of a neighbour.
class LabelModel {
public:
    template <class Coder>
    std::uint8_t code(Coder& coder, const Steps* distance, const std::uint8_t* at, int index) {
        const Behind back(index);
        const auto label = [&](int offset, std::uint8_t otherwise) {
            return offset != 0 && distance[-offset] < 0 ? at[-offset] : otherwise;
        };
        const std::uint8_t first = label(back.x, label(back.z, last_));
        const std::uint8_t second = label(back.z, first);
        const std::uint8_t third = label(back.y, first);
        const int context = (first == second ? 0 : 1) + (first == third ? 0 : 2);
        if (coder.code(is_first_[context], *at == first)) return last_ = first;
        const std::uint8_t other = second != first ? second : third;
        if (other != first && coder.code(is_other_, *at == other)) return last_ = other;
        return last_ = static_cast<std::uint8_t>(others_.code(coder, *at));
    }

private:
    std::array<BitModel, 4> is_first_;
    BitModel is_other_;
    NaturalModel others_;
    std::uint8_t last_ = 0;
};

/// Codes one byte of each rock voxel, which `byte_of` gives a reference to.
template <class Coder, class ByteOf>
void code_labels(Coder& coder, const Chunk& chunk, ByteOf&& byte_of) {
    LabelModel model;
    std::array<std::uint8_t, chunk_voxels> labels{};
    for (int i = 0; i < chunk_voxels; ++i) {
        if (chunk.distance[i] >= 0) continue;
        labels[i] = byte_of(i);
        byte_of(i) = labels[i] = model.code(coder, &chunk.distance[i], &labels[i], i);
    }
}

/// Codes whether the chunk has the channel.
template <class Coder, class Value>
bool code_presence(Coder& coder, std::vector<Value>& channel) {
    BitModel even;
    if (coder.code(even, !channel.empty())) channel.resize(chunk_voxels);
    return !channel.empty();
}

template <class Coder>
void code_marks(Coder& coder, Chunk& chunk) {
    std::array<BitModel, 27> models;
    for (int i = 0; i < chunk_voxels; ++i) {
        if (is_deep(chunk.distance[i])) continue;
        const auto behind = [&](int offset) {
            return offset == 0 || is_deep(chunk.distance[i - offset]) ? 2
                                                                      : chunk.sculpted[i - offset];
        };
        const auto [x, y, z] = Behind(i);
        BitModel& model = models[behind(x) * 9 + behind(y) * 3 + behind(z)];
        chunk.sculpted[i] = coder.code(model, chunk.sculpted[i] != 0) ? 1 : 0;
    }
}

/// Codes a chunk whose materials are places in its own list of names.
template <class Coder>
void code_voxels(Coder& coder, Chunk& chunk, std::size_t names) {
    DistanceModel distances;
    for (int i = 0; i < chunk_voxels; ++i) {
        chunk.distance[i] = distances.code(coder, &chunk.distance[i], i);
    }
    if (names >= 2) code_labels(coder, chunk, [&](int i) -> auto& { return chunk.material[i]; });
    if (code_presence(coder, chunk.wear)) {
        code_labels(coder, chunk, [&](int i) -> auto& { return chunk.wear[i]; });
    }
    if (code_presence(coder, chunk.sculpted)) code_marks(coder, chunk);
    if (!code_presence(coder, chunk.blend)) return;
    for (int n = 0; n < 3; ++n) {
        code_labels(coder, chunk, [&](int i) -> auto& { return chunk.blend[i].material[n]; });
        code_labels(coder, chunk, [&](int i) -> auto& { return chunk.blend[i].weight[n]; });
    }
}

/// Visits every material that the chunk's rock has, its soft paint's too.
template <class Visit>
void for_each_material(Chunk& chunk, Visit&& visit) {
    for (int i = 0; i < chunk_voxels; ++i) {
        if (chunk.distance[i] < 0) visit(chunk.material[i]);
    }
    for (Blend& blend : chunk.blend) {
        for (int n = 0; n < 3 && blend.weight[n] > 0; ++n) visit(blend.material[n]);
    }
}

bool is_valid(const Blend& blend) {
    for (int n = 0; n < 3; ++n) {
        if (blend.weight[n] > (n == 0 ? blend.own_weight() : blend.weight[n - 1])) return false;
        if (blend.weight[n] == 0 && blend.material[n] != 0) return false;
    }
    return true;
}

Error damaged() { return {ErrorCode::corrupt_data, "a chunk is damaged"}; }

}  // namespace

void write_chunk_position(ByteWriter& out, ChunkPos position) {
    out.integer(position.x).integer(position.y).integer(position.z);
}

ChunkPos read_chunk_position(ByteReader& in, const ChunkBox& box) {
    const auto coordinate = [&] { return static_cast<std::int32_t>(in.integer(INT32_MAX)); };
    const ChunkPos position{coordinate(), coordinate(), coordinate()};
    if (!box.contains(position)) in.fail();
    return position;
}

void write_chunk(ByteWriter& out, const Chunk& chunk, const Palette& palette) {
    Chunk local = chunk;
    std::vector<std::uint8_t> used;
    for_each_material(local, [&](std::uint8_t& material) {
        const auto place =
            static_cast<std::size_t>(std::ranges::find(used, material) - used.begin());
        if (place == used.size()) used.push_back(material);
        material = static_cast<std::uint8_t>(place);
    });
    out.natural(used.size());
    for (const std::uint8_t id : used) out.text(palette[{id}].name);
    RangeEncoder encoder(out);
    code_voxels(encoder, local, used.size());
    encoder.finish();
}

Result<ChunkRef> read_chunk(ByteReader& in, const Palette& palette) {
    std::vector<std::uint8_t> used(in.natural(Palette::max_materials));
    for (std::uint8_t& id : used) {
        const auto found = palette.require(in.text());
        if (in.failed()) return damaged();
        if (!found) return Error{ErrorCode::incompatible, found.error().message};
        id = found->value;
    }
    auto chunk = std::make_shared<Chunk>();
    RangeDecoder decoder(in);
    code_voxels(decoder, *chunk, used.size());
    for_each_material(*chunk, [&](std::uint8_t& material) {
        if (material >= used.size()) return in.fail();
        material = used[material];
    });
    if (in.failed() || !std::ranges::all_of(chunk->blend, is_valid)) return damaged();
    drop_unused_channels(*chunk);
    return ChunkRef{std::move(chunk)};
}

std::vector<MaterialId> materials_in(const Chunk& chunk) {
    std::array<bool, Palette::max_materials + 1> has{};
    for (const std::uint8_t id : chunk.material) has[id] = true;
    for (const Blend& blend : chunk.blend) {
        for (const std::uint8_t id : blend.material) has[id] = true;
    }
    std::vector<MaterialId> materials;
    for (std::size_t id = 1; id < has.size(); ++id) {
        if (has[id]) materials.push_back({static_cast<std::uint8_t>(id)});
    }
    return materials;
}

std::uint64_t hash_chunk(ChunkPos position, const Chunk& chunk, const Palette& palette) {
    std::uint64_t hash = combine(combine(combine(0, position.x), position.y), position.z);
    std::vector<MaterialId> by_name = materials_in(chunk);
    std::ranges::sort(by_name, {}, [&](MaterialId id) { return palette.rank(id.value); });
    std::array<std::uint8_t, Palette::max_materials + 1> rank_of{};
    for (std::size_t i = 0; i < by_name.size(); ++i) {
        rank_of[by_name[i].value] = static_cast<std::uint8_t>(i + 1);
        hash = hash_bytes(bytes_of(palette[by_name[i]].name), hash);
    }
    std::array<std::uint8_t, chunk_voxels> ranks;
    for (int i = 0; i < chunk_voxels; ++i) ranks[i] = rank_of[chunk.material[i]];
    hash = hash_bytes(std::as_bytes(std::span(chunk.distance)), hash);
    hash = hash_bytes(std::as_bytes(std::span(ranks)), hash);
    if (!chunk.wear.empty()) hash = hash_bytes(std::as_bytes(std::span(chunk.wear)), hash);
    if (chunk.blend.empty()) return hash;
    std::vector<Blend> ranked = chunk.blend;
    for (Blend& blend : ranked) {
        for (std::uint8_t& material : blend.material) material = rank_of[material];
    }
    return hash_bytes(std::as_bytes(std::span(ranked)), hash);
}

}  // namespace karst::detail
