#include "field/chunk_codec.hpp"

#include <algorithm>
#include <cstring>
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

/// How many of the first `most` values, which are at most a row, are `value`.
template <class Value>
int leading(const Value* values, Value value, int most) {
    std::array<Value, row_step> row;
    row.fill(value);
    if (most == row_step && std::memcmp(values, row.data(), sizeof(row)) == 0) return most;
    int count = 0;
    while (count < most && values[count] == value) ++count;
    return count;
}

/// Predicts a distance from the seven voxels behind it, which is exact for a plane and nearly so
/// for any smooth shape. Where the clamp has cut those off, it continues a line through the band.
class DistanceModel {
public:
    template <class Coder>
    void code_row(Coder& coder, Steps* at, int row) {
        const Around around = around_of(row);
        Zones own;
        for (int x = 0; x < row_step;) {
            // Most voxels are deep in air or rock, as are all around them.
            const unsigned in_air = (own.air << 1 | around.first) >> x & 1;
            const unsigned in_rock = (own.rock << 1 | around.first) >> x & 1;
            const unsigned air = around.air >> x;
            const unsigned rock = around.rock >> x;
            const bool is_calm = ((in_air & air) | (in_rock & rock)) != 0;
            if (is_calm) {
                const bool is_rock = (in_rock & rock) != 0;
                const Steps deep = is_rock ? deep_rock : deep_air;
                const int most = std::countr_one(is_rock ? rock : air);
                const int run =
                    coder.code_run(stays_[is_rock ? 1 : 0], leading(at + x, deep, most), most);
                std::fill_n(at + x, run, deep);
                (is_rock ? own.rock : own.air) |= ((1U << run) - 1) << x;
                x += run;
                if (run == most) continue;
            }
            const Guess guess = predict(at + x, row * row_step + x, own.known, around);
            const Steps steps = at[x] = code(coder, at[x], guess, is_calm);
            own.air |= static_cast<unsigned>(steps == deep_air) << x;
            own.rock |= static_cast<unsigned>(steps == deep_rock) << x;
            own.known |= static_cast<unsigned>(!is_deep(steps)) << x;
            ++x;
        }
        zones_[row] = own;
    }

private:
    struct Guess {
        int steps = 0;
        int kind = 3;  ///< From a cube, a square, a line or one voxel.
    };
    /// The voxels of a row that are deep air, deep rock, and in the band.
    struct Zones {
        unsigned air = 0, rock = 0, known = 0;
    };
    /// What the rows behind a row say of each of its voxels.
    struct Around {
        unsigned air, rock;  ///< The neighbours that it has along Y and Z are so.
        unsigned first;      ///< 1 if the first voxel has any.
        /// The voxels in those rows that each way to predict needs are in the band.
        unsigned cube, xy, xz, yz, y_line, z_line;
    };

    Around around_of(int row) const {
        constexpr unsigned all = (1U << row_step) - 1;
        constexpr Zones none{all, all, 0};
        const auto behind = [&](int y, int z) {
            return row % row_step >= y && row / row_step >= z ? zones_[row - y - z * row_step]
                                                              : none;
        };
        const Zones y = behind(1, 0);
        const Zones z = behind(0, 1);
        const unsigned yz = y.known & z.known & behind(1, 1).known;
        return {.air = y.air & z.air,
                .rock = y.rock & z.rock,
                .first = row > 0 ? 1U : 0U,
                .cube = yz & yz << 1,
                .xy = y.known & y.known << 1,
                .xz = z.known & z.known << 1,
                .yz = yz,
                .y_line = y.known & behind(2, 0).known,
                .z_line = z.known & behind(0, 2).known};
    }

    static Guess predict(const Steps* at, int index, unsigned known, const Around& around) {
        const auto holds = [bit = 1U << index % row_step](unsigned mask) {
            return (mask & bit) != 0;
        };
        const auto square = [](const Steps* p, int u, int v) { return p[-u] + p[-v] - p[-u - v]; };
        const auto line = [at](int step) { return 2 * at[-step] - at[-2 * step]; };
        const unsigned after = known << 1;
        if (holds(after & around.cube))
            return {square(at, 1, row_step) + at[-slice] - square(at - slice, 1, row_step), 0};
        if (holds(after & around.xy)) return {square(at, 1, row_step), 1};
        if (holds(after & around.xz)) return {square(at, 1, slice), 1};
        if (holds(around.yz)) return {square(at, row_step, slice), 1};
        if (holds(after & after << 1)) return {line(1), 2};
        if (holds(around.y_line)) return {line(row_step), 2};
        if (holds(around.z_line)) return {line(slice), 2};
        const auto [x, y, z] = Behind(index);
        if (x != 0 && y != 0) return {square(at, x, y), 3};
        return {index == 0 ? 0 : at[-(x != 0 ? x : y != 0 ? y : z)], 3};
    }

    template <class Coder>
    Steps code(Coder& coder, Steps steps, const Guess& guess, bool is_calm) {
        const int side = std::clamp((guess.steps + 192) / 32, 0, 11);
        const Steps nearer_end = guess.steps < 0 ? deep_rock : deep_air;
        if (!is_calm && coder.code(at_end_[guess.kind][side], steps == nearer_end))
            return nearer_end;

        const int expected = std::clamp<int>(guess.steps, deep_rock, deep_air);
        const int context = guess.kind == 0 ? std::min(3, std::abs(miss_) / 2) : 3 + guess.kind;
        miss_ =
            static_cast<Steps>(misses_[context].code(coder, static_cast<Steps>(steps - expected)));
        return static_cast<Steps>(expected + miss_);
    }

    std::array<Zones, slice> zones_;
    std::array<BitModel, 2> stays_;
    std::array<std::array<BitModel, 12>, 4> at_end_;
    std::array<IntegerModel, 7> misses_;
    int miss_ = 0;
};

/// A byte of a rock voxel, or −1 in air.
using Label = std::int16_t;

/// Bytes of rock voxels that mostly equal those of a neighbour.
class LabelModel {
public:
    template <class Coder>
    void code_row(Coder& coder, Label* at, int row) {
        const Behind back(row * row_step);
        const auto [least, most] = std::ranges::minmax(std::span(at, row_step));
        if (most < 0) return;
        const auto is_last = [&](int offset) {
            return offset == 0 || leading(at - offset, last_, row_step) == row_step;
        };
        int x = 0;
        if (least >= 0 && is_last(back.y) && is_last(back.z)) {
            x = coder.code_run(is_first_[0], leading(at, last_, row_step), row_step);
            std::fill_n(at, x, last_);
            if (x == row_step) return;
            at[x] = last_ = code_other(coder, at[x]);
            ++x;
        }
        for (; x < row_step; ++x) {
            if (at[x] >= 0) at[x] = last_ = code(coder, at + x, x > 0 ? 1 : 0, back);
        }
    }

private:
    template <class Coder>
    Label code(Coder& coder, const Label* at, int back_x, const Behind& back) {
        const auto label = [at](int offset, Label otherwise) {
            return offset != 0 && at[-offset] >= 0 ? at[-offset] : otherwise;
        };
        const Label first = label(back_x, label(back.z, last_));
        const Label second = label(back.z, first);
        const Label third = label(back.y, first);
        const int context = (first == second ? 0 : 1) + (first == third ? 0 : 2);
        if (coder.code(is_first_[context], *at == first)) return first;
        const Label other = second != first ? second : third;
        if (other != first && coder.code(is_other_, *at == other)) return other;
        return code_other(coder, *at);
    }

    template <class Coder>
    Label code_other(Coder& coder, Label label) {
        return static_cast<std::uint8_t>(others_.code(coder, label));
    }

    std::array<BitModel, 4> is_first_;
    BitModel is_other_;
    NaturalModel others_;
    Label last_ = 0;
};

/// Codes one byte of each rock voxel, which `byte_of` gives a reference to. Air's becomes 0.
template <class Coder, class ByteOf>
void code_labels(Coder& coder, const Chunk& chunk, ByteOf&& byte_of) {
    std::array<Label, chunk_voxels> labels;
    for (int i = 0; i < chunk_voxels; ++i)
        labels[i] = static_cast<Label>(byte_of(i) | ~(chunk.distance[i] >> 7));
    LabelModel model;
    for (int row = 0; row < slice; ++row) model.code_row(coder, &labels[row * row_step], row);
    for (int i = 0; i < chunk_voxels; ++i)
        byte_of(i) = static_cast<std::uint8_t>(std::max<Label>(labels[i], 0));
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
    for (int row = 0; row < slice; ++row)
        distances.code_row(coder, &chunk.distance[row * row_step], row);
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
    if (const auto* kept = chunk.encoding.get();
        kept != nullptr && kept->palette == palette.key()) {
        out.raw(kept->bytes);
        return;
    }
    Chunk local = chunk;
    std::vector<std::uint8_t> used;
    std::array<Label, Palette::max_materials + 1> places;
    places.fill(-1);
    for_each_material(local, [&](std::uint8_t& material) {
        Label& place = places[material];
        if (place < 0) {
            place = static_cast<Label>(used.size());
            used.push_back(material);
        }
        material = static_cast<std::uint8_t>(place);
    });
    out.natural(used.size());
    for (const std::uint8_t id : used) out.text(palette[{id}].name);
    RangeEncoder encoder(out);
    code_voxels(encoder, local, used.size());
    encoder.finish();
}

void keep_encoding(const ChunkRef& chunk, const Palette& palette) {
    if (has_encoding(*chunk)) return;
    ByteWriter out;
    write_chunk(out, *chunk, palette);
    keep_encoding(chunk, palette, out.bytes());
}

void keep_encoding(const ChunkRef& chunk, const Palette& palette, ByteView bytes) {
    chunk->encoding.set({palette.key(), {bytes.begin(), bytes.end()}});
}

bool has_encoding(const Chunk& chunk) { return chunk.encoding.get() != nullptr; }

Result<ChunkRef> read_chunk(ByteReader& in, const Palette& palette) {
    std::vector<std::uint8_t> used(static_cast<std::size_t>(in.natural(Palette::max_materials)));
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
    for (int i = 0; i < chunk_voxels; i += row_step) {
        const std::uint8_t* const row = &chunk.material[i];
        if (i > 0 && std::memcmp(row, row - row_step, row_step) == 0) continue;
        for (const std::uint8_t id : std::span(row, row_step)) has[id] = true;
    }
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
