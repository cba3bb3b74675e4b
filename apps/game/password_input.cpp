#include "game/password_input.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>

#include <fmt/format.h>

#include "disk/text.hpp"
#include "scene/user_text.hpp"

namespace karst::game {

Result<std::string> read_password(const std::filesystem::path& file) {
    constexpr std::size_t most_bytes = 4096;
    std::array<char, most_bytes + 1> line = {};
    std::ifstream in(file, std::ios::binary);
    if (!in || in.getline(line.data(), line.size()).bad()) {
        return Error{ErrorCode::io, fmt::format("cannot read {}: {}", printable_path(file),
                                                std::generic_category().message(errno))};
    }
    const auto length = static_cast<std::size_t>(in.gcount() - (in.good() ? 1 : 0));
    const Result<std::string_view> text = disk::as_text({line.data(), length});
    if (!text) return Error{.message = printable_path(file) + ": " + text.error().message};
    std::string_view password = *text;
    if (password.ends_with('\r')) password.remove_suffix(1);
    if (!in.fail() && !password.empty()) return std::string(password);
    return Error{.message = fmt::format("the first line of {} must be a password of 1 to {} bytes",
                                        printable_path(file), most_bytes)};
}

Result<std::string> ask_for_password() {
    const char* typed = getpass("Password: ");
    if (typed == nullptr || *typed == '\0') return Error{.message = "no password was typed"};
    return std::string(typed);
}

}  // namespace karst::game
