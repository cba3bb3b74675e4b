#pragma once

#include <cstdint>
#include <karst/skin.hpp>

#include "core/bytes.hpp"

namespace karst::detail {

void write_skin(ByteWriter& out, const Skin& skin);
/// Any bytes are safe to read, but the skin is yet to be checked.
Skin read_skin(ByteReader& in);
std::uint64_t hash_skin(const Skin& skin);

}  // namespace karst::detail
