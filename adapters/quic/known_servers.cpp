#include "known_servers.hpp"

#include <fstream>
#include <sstream>

#include "disk/text.hpp"

namespace karst::quic {

Result<> check_pin(const std::filesystem::path& file, std::string_view address,
                   std::string_view identity) {
    const std::u8string utf8 = file.u8string();
    const std::string name = '"' + std::string(utf8.begin(), utf8.end()) + '"';
    std::ifstream in(file, std::ios::binary);
    bool ends_in_line = false;
    for (std::string line; std::getline(in, line); ends_in_line = in.eof()) {
        std::string known_address;
        std::string known;
        const Result<std::string_view> text = disk::as_text(line);
        if (!text) return Error{ErrorCode::not_allowed, name + ": " + text.error().message};
        std::istringstream(std::string(*text)) >> known_address >> known;
        if (known_address != address) continue;
        if (known == identity) return {};
        return Error{ErrorCode::not_allowed,
                     "the server's key is not the one that it had before; if it has a new one, "
                     "remove its line from " +
                         name};
    }
    std::ofstream out(file, std::ios::binary | std::ios::app);
    if (out << (ends_in_line ? "\n" : "") << address << ' ' << identity << std::endl) return {};
    return Error{ErrorCode::io, "the server's key cannot be pinned in " + name};
}

}  // namespace karst::quic
