#include "game/own_files.hpp"

#include <cstdlib>
#include <fstream>

namespace karst::game {

std::filesystem::path own_file(std::string_view name) {
    using Place = std::pair<const char*, const char*>;
    for (const auto& [variable, below] :
         {Place{"XDG_STATE_HOME", "karst"}, Place{"LOCALAPPDATA", "karst"},
          Place{"HOME", ".local/state/karst"}}) {
        const char* root = std::getenv(variable);
        if (root == nullptr || *root == '\0') continue;
        const std::filesystem::path folder = std::filesystem::path(root) / below;
        std::error_code ignored;
        create_directories(folder, ignored);
        const bool is_writable = std::ofstream(folder / "known_servers", std::ios::app).is_open();
        return is_writable ? folder / name : std::filesystem::path();
    }
    return {};
}

QuicDef with_own_files(QuicDef def, bool is_server) {
    if (def.identity.empty()) def.identity = own_file(is_server ? "server.key" : "player.key");
    if (!is_server) def.known_servers = own_file("known_servers");
    return def;
}

}  // namespace karst::game
