#pragma once

#include <filesystem>
#include <string_view>

#include <karst/quic.hpp>

namespace karst::game {

/// The user's folder for Karst's keys, saves and cache. This makes and checks nothing.
Result<std::filesystem::path> state_folder();

/// A folder in the user's state folder, or with no name that one itself. It is made if need be.
/// Fails with the cause unless it can be written.
Result<std::filesystem::path> own_folder(std::string_view name = {});

/// The path of a file in the user's state folder. Fails as `own_folder` does.
Result<std::filesystem::path> own_file(std::string_view name);

/// With the user's own key where it names none, and for a client with the user's pins.
Result<QuicDef> with_own_files(QuicDef def, bool is_server);

/// Where clients keep servers' assets.
inline Result<std::filesystem::path> own_cache() { return own_file("cache.db"); }

}  // namespace karst::game
