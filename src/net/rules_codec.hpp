#pragma once

#include "net/protocol.hpp"

namespace karst::detail {

// Tools, rules and events on the wire. What is read has yet to be checked.

void write_tool(ByteWriter& out, const ToolShape& tool);
ToolShape read_tool(ByteReader& in);

/// Less the game's own rules and `throw_reach`, which stay on the server.
void write_rules(ByteWriter& out, DiggerDef def);
DiggerDef read_rules(ByteReader& in);

/// All but its volume and its place.
void write_cue(ByteWriter& out, const Cue& cue);
Cue read_cue(ByteReader& in, const VolumeState* volume, WorldPos place);

void write_position(ByteWriter& out, WorldPos position);
WorldPos read_position(ByteReader& in);

/// All but its author.
void write_edited(ByteWriter& out, const Edited& edited);
Edited read_edited(ByteReader& in, const VolumeSet& volumes);

}  // namespace karst::detail
