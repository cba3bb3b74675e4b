#pragma once

#include <filesystem>
#include <string_view>

#include <karst/quic.hpp>

namespace karst::game {

/// A file in the user's folder for Karst's keys and its cache, which is made if need be. Empty if
/// there can be none.
std::filesystem::path own_file(std::string_view name);

/// With the user's own key where it names none, and for a client with the user's pins.
QuicDef with_own_files(QuicDef def, bool is_server);

}  // namespace karst::game
