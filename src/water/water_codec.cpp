#include "water/water_codec.hpp"

#include "core/range_coder.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {
namespace {

constexpr int rough_shift = 7;
/// Steps of flow in one that is stored.
constexpr int flow_grain = 4;

/// What a value is likely to be, from those before it in its layer. Each may be absent.
class PlanePredictor {
public:
    explicit PlanePredictor(int side) : side_(side) {}

    /// How many of the two nearest are there.
    int support(int i) const { return (has(i, 1, 0) ? 1 : 0) + (has(i, 0, 1) ? 1 : 0); }
    std::int32_t guess(int i) const {
        if (support(i) < 2) return has(i, 0, 1) ? *values_[i - side_] : last_;
        const std::int64_t left = *values_[i - 1], above = *values_[i - side_];
        // Within those two, so that a step in the plane is not overshot.
        const std::int64_t plane = has(i, 1, 1) ? left + above - *values_[i - side_ - 1] : left;
        return static_cast<std::int32_t>(
            std::clamp(plane, std::min(left, above), std::max(left, above)));
    }

    /// Within `most` either side of zero.
    template <class Coder>
    std::int32_t code(Coder& coder, int i, std::int32_t value, std::int32_t most) {
        const std::int32_t guessed = guess(i);
        const std::int64_t coded =
            std::int64_t{guessed} + errors_[support(i)].code(coder, value - guessed);
        last_ = static_cast<std::int32_t>(std::clamp<std::int64_t>(coded, -most, most));
        values_[i] = last_;
        return last_;
    }
    /// Codes whether it is there.
    template <class Coder>
    bool code_presence(Coder& coder, int i, bool is_there) {
        values_[i].reset();
        return coder.code(presence_[support(i)], is_there);
    }
    void skip(int i) { values_[i].reset(); }

private:
    bool has(int i, int back_x, int back_z) const {
        return i % side_ >= back_x && i / side_ >= back_z && values_[i - back_x - back_z * side_];
    }

    int side_;
    std::array<std::optional<std::int32_t>, tile_columns> values_;
    std::int32_t last_ = 0;
    std::array<IntegerModel, 3> errors_;
    std::array<BitModel, 3> presence_;
};

/// `out` is the decoder's, and null for the encoder.
template <class Coder>
void code_spans(Coder& coder, const Spans& spans, Spans* out) {
    constexpr std::int32_t most = highest_height / floor_step;
    PlanePredictor floors(tile_side), ceilings(tile_side);
    std::array<NaturalModel, 3> kinds;
    std::uint32_t kind = 0;
    for (int cell = 0; cell < spans.cells(); ++cell) {
        const int column = cell % tile_columns;
        const bool may_be = cell < tile_columns || spans.has(cell - tile_columns);
        if (!may_be || !floors.code_presence(coder, column, spans.has(cell))) {
            floors.skip(column);
            ceilings.skip(column);
            continue;
        }
        const Height floor = floors.code(coder, column, spans.floor[cell] / floor_step, most);
        const Height ceiling = ceilings.code(coder, column, spans.ceiling[cell] / floor_step, most);
        kind = std::min(kinds[kind].code(coder, static_cast<std::uint32_t>(spans.kind[cell])), 2U);
        if (out == nullptr || ceiling <= floor) continue;
        out->floor[cell] = floor * floor_step;
        out->ceiling[cell] = ceiling * floor_step;
        out->kind[cell] = static_cast<Spans::Kind>(kind);
    }
}

template <class Coder>
void code_levels(Coder& coder, const WaterTile& tile, WaterTile* out, int shift) {
    const Spans& spans = *tile.spans;
    const Height least = shift == 0 ? 1 : least_depth, most = 2 * highest_height - 1;
    PlanePredictor levels(tile_side);
    std::array<PlanePredictor, 2> flows{PlanePredictor(tile_side), PlanePredictor(tile_side)};
    for (int cell = 0; cell < spans.cells(); ++cell) {
        const int column = cell % tile_columns;
        if (spans.is_fixed(cell) ||
            !levels.code_presence(coder, column, tile.amount[cell] >= least)) {
            levels.skip(column);
            for (PlanePredictor& flow : flows) flow.skip(column);
            continue;
        }
        const Height level = levels.code(
            coder, column, (spans.floor[cell] + tile.amount[cell]) >> shift, most >> shift);
        if (out != nullptr) {
            const std::int64_t middle = std::int64_t{level} * (1 << shift) + (1 << shift) / 2;
            out->amount[cell] = static_cast<Height>(std::clamp<std::int64_t>(
                middle - spans.floor[cell], least, most - std::max(spans.floor[cell], 0)));
        }
        for (int axis = 0; axis < 2; ++axis) {
            const int flow =
                flows[axis].code(coder, column, tile.flow[axis][cell] / flow_grain, 31);
            if (out != nullptr) out->flow[axis][cell] = static_cast<std::int8_t>(flow * flow_grain);
        }
    }
}

template <class Coder>
void code_blocks(Coder& coder, TileSummary& summary) {
    constexpr int side = TileSummary::side;
    PlanePredictor levels(side), depths(side);
    std::array<IntegerModel, 2> flows;
    for (int i = 0; i < side * side; ++i) {
        TileSummary::Block& block = summary.blocks[i];
        if (!levels.code_presence(coder, i, block.depth > 0)) continue;
        block.level = levels.code(coder, i, block.level, highest_height / TileSummary::level_step);
        block.depth =
            static_cast<std::uint8_t>(std::max(depths.code(coder, i, block.depth, 255), 1));
        for (int axis = 0; axis < 2; ++axis) {
            const int flow = flows[axis].code(coder, block.flow[axis] / flow_grain);
            block.flow[axis] = static_cast<std::int8_t>(std::clamp(flow, -31, 31) * flow_grain);
        }
    }
}

Height read_height(ByteReader& in) { return static_cast<Height>(in.integer(highest_height)); }

}  // namespace

void write_tile_pos(ByteWriter& out, TilePos tile) { out.integer(tile.x).integer(tile.z); }

TilePos read_tile_pos(ByteReader& in) {
    constexpr std::int64_t most = 1 << 23;
    const auto x = static_cast<std::int32_t>(in.integer(most));
    return {static_cast<std::int32_t>(in.integer(most)), x};
}

void write_spans(ByteWriter& out, const Spans& spans) {
    RangeEncoder coder(out.natural(spans.layers()).integer(spans.sea));
    code_spans(coder, spans, nullptr);
    coder.finish();
}

SharedSpans read_spans(ByteReader& in) {
    auto spans = std::make_shared<Spans>();
    spans->set_layers(static_cast<int>(in.natural(Spans::max_layers)));
    spans->sea = read_height(in);
    RangeDecoder coder(in);
    code_spans(coder, *spans, spans.get());
    return spans;
}

void write_levels(ByteWriter& out, const WaterTile& tile, bool is_exact) {
    RangeEncoder coder(out.natural(is_exact ? 1 : 0));
    code_levels(coder, tile, nullptr, is_exact ? 0 : rough_shift);
    coder.finish();
}

SharedTile read_levels(ByteReader& in, SharedSpans spans) {
    auto tile = std::make_shared<WaterTile>(std::move(spans));
    const bool is_exact = in.natural(1) != 0;
    RangeDecoder coder(in);
    code_levels(coder, *tile, tile.get(), is_exact ? 0 : rough_shift);
    return tile;
}

void write_summary(ByteWriter& out, const TileSummary& summary) {
    out.natural(summary.amount).fixed(summary.hash);
    RangeEncoder coder(out.integer(summary.heights.bottom).integer(summary.heights.top));
    TileSummary copy = summary;
    code_blocks(coder, copy);
    coder.finish();
}

TileSummary read_summary(ByteReader& in) {
    TileSummary summary;
    summary.amount = static_cast<std::int64_t>(in.natural(std::uint64_t{1} << 45));
    summary.hash = in.fixed();
    summary.heights = {read_height(in), read_height(in)};
    RangeDecoder coder(in);
    code_blocks(coder, summary);
    return summary;
}

void write_totals(ByteWriter& out, const WaterTotals& totals) {
    out.integer(totals.amount).integer(totals.poured).integer(totals.from_springs);
    out.integer(totals.from_sea).integer(totals.drained).integer(totals.fell_out);
    out.natural(totals.is_resting ? 1 : 0);
}

WaterTotals read_totals(ByteReader& in) {
    const auto next = [&] { return in.integer(std::int64_t{1} << 61); };
    return {next(), next(), next(), next(), next(), next(), 0, in.natural(1) != 0};
}

void write_water_def(ByteWriter& out, const WaterDef& def) {
    write_settings(out, changed_settings(def));
}

WaterDef read_water_def(ByteReader& in) {
    WaterDef def;
    if (!restore_fields(def, read_settings(in)).empty()) in.fail();
    return def;
}

}  // namespace karst::detail
