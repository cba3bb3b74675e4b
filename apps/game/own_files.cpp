#include "game/own_files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include <fmt/format.h>

#include "scene/user_text.hpp"

namespace karst::game {

Result<std::filesystem::path> state_folder() {
    using Place = std::pair<const char*, const char*>;
    for (const auto& [variable, below] :
         {Place{"XDG_STATE_HOME", "karst"}, Place{"LOCALAPPDATA", "karst"},
          Place{"HOME", ".local/state/karst"}}) {
        const char* root = std::getenv(variable);
        if (root != nullptr && *root != '\0') return std::filesystem::path(root) / below;
    }
    return Error{ErrorCode::not_found,
                 "there is no state folder for keys and saves; set HOME or XDG_STATE_HOME"};
}

Result<std::filesystem::path> own_folder(std::string_view name) {
    Result<std::filesystem::path> folder = state_folder();
    if (!folder) return folder;
    if (!name.empty()) *folder /= name;
    std::error_code failure;
    create_directories(*folder, failure);
    if (!failure && access(folder->c_str(), W_OK | X_OK) != 0)
        failure = {errno, std::generic_category()};
    if (!failure) return folder;
    return Error{ErrorCode::io, fmt::format("cannot write the state folder {}: {}; XDG_STATE_HOME "
                                            "names another place for it",
                                            printable_path(*folder), failure.message())};
}

Result<std::filesystem::path> own_file(std::string_view name) {
    const Result<std::filesystem::path> folder = own_folder();
    if (!folder) return folder.error();
    return *folder / name;
}

Result<QuicDef> with_own_files(QuicDef def, bool is_server) {
    if (is_server && !def.identity.empty()) return def;
    const Result<std::filesystem::path> folder = own_folder();
    if (!folder) return folder.error();
    if (def.identity.empty()) def.identity = *folder / (is_server ? "server.key" : "player.key");
    if (!is_server) def.known_servers = *folder / "known_servers";
    return def;
}

}  // namespace karst::game
