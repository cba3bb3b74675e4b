#pragma once

#include <map>
#include <variant>

#include <karst/ground.hpp>
#include <karst/skin.hpp>

#include "core/bytes.hpp"

// The large parts of a layout, which it names by hash, as saves and the wire hold them.
namespace karst::detail {

using Asset = std::variant<std::shared_ptr<const Heightmap>, std::shared_ptr<const TriangleMesh>,
                           std::shared_ptr<const Bytes>, std::shared_ptr<const Skin>>;
using Assets = std::map<std::string, Asset>;

/// An asset's bytes begin with one of these, or with a heightmap's columns, which are more.
/// A skin's begin as those of a mesh with no positions.
inline constexpr std::uint64_t mesh_mark = 0, sculpting_mark = 1;

std::string name_of(const Asset& asset);
void write_asset(ByteWriter& out, const Asset& asset);
/// Marks the reader as failed if the bytes are damaged.
Asset read_asset(ByteReader& in);

}  // namespace karst::detail
