#include "ground/heightmap_codec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/hash.hpp"
#include "core/range_coder.hpp"

namespace karst::detail {
namespace {

/// Samples are coded as whole numbers if all are, which halves their size, or else as their bits.
std::uint32_t to_number(float sample, bool whole) {
    return whole ? static_cast<std::uint32_t>(static_cast<std::int32_t>(sample))
                 : std::bit_cast<std::uint32_t>(sample);
}
float to_sample(std::uint32_t number, bool whole) {
    return whole ? static_cast<float>(static_cast<std::int32_t>(number))
                 : std::bit_cast<float>(number);
}
bool is_whole(float sample) {
    return std::abs(sample) < 1e9F &&
           to_number(to_sample(to_number(sample, true), true), false) == to_number(sample, false);
}

/// Codes each sample as its miss from the plane through three neighbours.
class RowModel {
public:
    explicit RowModel(int columns) : above_(columns) {}

    template <class Coder>
    void code(Coder& coder, std::span<std::uint32_t> row) {
        std::uint32_t rise = 0;
        std::uint32_t roughness = 0;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::uint32_t expected = above_[i] + rise;
            IntegerModel& model = misses_[std::min<std::size_t>(std::bit_width(roughness), 15)];
            const std::int64_t miss =
                model.code(coder, static_cast<std::int32_t>(row[i] - expected));
            row[i] = expected + static_cast<std::uint32_t>(miss);
            rise = row[i] - above_[i];
            above_[i] = row[i];
            roughness = roughness / 2 + static_cast<std::uint32_t>(std::abs(miss));
        }
    }

private:
    std::vector<std::uint32_t> above_;
    std::array<IntegerModel, 16> misses_;
};

}  // namespace

void write_heightmap(ByteWriter& out, const Heightmap& map) {
    const bool whole = std::ranges::all_of(map.samples, is_whole);
    out.natural(map.columns).natural(map.rows).natural(whole ? 1 : 0);
    RangeEncoder encoder(out);
    RowModel model(map.columns);
    std::vector<std::uint32_t> row(map.columns);
    for (auto sample = map.samples.begin(); sample != map.samples.end();) {
        for (std::uint32_t& number : row) number = to_number(*sample++, whole);
        model.code(encoder, row);
    }
    encoder.finish();
}

Heightmap read_heightmap(ByteReader& in) {
    Heightmap map;
    map.columns = static_cast<int>(in.natural(Heightmap::max_side));
    map.rows = static_cast<int>(in.natural(Heightmap::max_side));
    const bool whole = in.natural(1) == 1;
    RangeDecoder decoder(in);
    RowModel model(map.columns);
    std::vector<std::uint32_t> row(map.columns);
    // The samples grow row by row, so that a size which the bytes do not back takes no memory.
    for (int r = 0; r < map.rows && !in.failed(); ++r) {
        model.code(decoder, row);
        for (const std::uint32_t number : row) map.samples.push_back(to_sample(number, whole));
    }
    return map;
}

std::uint64_t hash_heightmap(const Heightmap& map) {
    return hash_bytes(std::as_bytes(std::span(map.samples)), combine(map.columns, map.rows));
}

}  // namespace karst::detail
