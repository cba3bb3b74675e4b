#pragma once

#include "core/bytes.hpp"
#include "volume/volume_state.hpp"

// The plant list, as saves and the wire hold it. docs/save-format.md gives the bytes.
namespace karst::detail {

/// All of the id but its volume.
void write_plant_id(ByteWriter& out, const PlantId& id, const VolumeView& volume);
/// incompatible if the volume has no such type.
Result<PlantId> read_plant_id(ByteReader& in, const VolumeState& volume);

void write_listing(ByteWriter& out, const Listing& listing);
/// Marks `in` as failed unless the listing suits the id.
Listing read_listing(ByteReader& in, const PlantId& id);

}  // namespace karst::detail
