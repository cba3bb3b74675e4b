#pragma once

#include <karst/water.hpp>

#include "core/bytes.hpp"
#include "water/water_tile.hpp"

// Water in saves and on the wire. docs/save-format.md gives the bytes. Readers mark `in` as failed
// if the bytes are damaged.
namespace karst::detail {

void write_tile_pos(ByteWriter& out, TilePos tile);
TilePos read_tile_pos(ByteReader& in);

void write_spans(ByteWriter& out, const Spans& spans);
SharedSpans read_spans(ByteReader& in);

/// Unless they are exact, levels are rounded to a 128th of a cell, and films are left out.
void write_levels(ByteWriter& out, const WaterTile& tile, bool is_exact);
SharedTile read_levels(ByteReader& in, SharedSpans spans);

void write_summary(ByteWriter& out, const TileSummary& summary);
TileSummary read_summary(ByteReader& in);

/// All but the unit.
void write_totals(ByteWriter& out, const WaterTotals& totals);
WaterTotals read_totals(ByteReader& in);

void write_water_def(ByteWriter& out, const WaterDef& def);
WaterDef read_water_def(ByteReader& in);

}  // namespace karst::detail
