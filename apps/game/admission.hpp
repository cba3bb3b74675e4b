#pragma once

#include <filesystem>
#include <string>

#include <karst/server.hpp>

namespace karst::game {

/// Lets in those who give the password, and whose identity begins a line of the file. Either may be
/// empty. The file is read for each who asks, so a change needs no restart.
Result<Admit> make_admission(std::string password, const std::filesystem::path& allow_list);

}  // namespace karst::game
