#include "game/admission.hpp"

#include <fstream>
#include <sstream>

#include "scene/user_text.hpp"

namespace karst::game {
namespace {

/// It takes as long wherever they differ.
bool is_password(std::string_view given, std::string_view password) {
    std::size_t difference = given.size() ^ password.size();
    for (std::size_t i = 0; i < given.size(); ++i)
        difference |= static_cast<unsigned char>(given[i] ^ password[i % password.size()]);
    return difference == 0;
}

bool is_listed(std::string_view identity, const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    for (std::string line; std::getline(in, line);) {
        std::string first;
        std::istringstream(line.starts_with("\xEF\xBB\xBF") ? line.substr(3) : line) >> first;
        if (!first.empty() && lower_case(first.substr(0, first.find('#'))) == identity) return true;
    }
    return false;
}

}  // namespace

Result<Admit> make_admission(std::string password, const std::filesystem::path& allow_list) {
    std::error_code ignored;
    if (!allow_list.empty() &&
        !(is_regular_file(allow_list, ignored) && std::ifstream(allow_list))) {
        return Error{ErrorCode::not_found,
                     "cannot read the allow list " + printable_path(allow_list)};
    }
    return Admit([password = std::move(password), allow_list](
                     std::string_view identity, std::string_view given) -> Result<std::string> {
        if (!password.empty() && !is_password(given, password)) {
            return Error{ErrorCode::not_allowed,
                         given.empty() ? "the server needs a password" : "the password is wrong"};
        }
        if (allow_list.empty() || is_listed(identity, allow_list)) return std::string(identity);
        return Error{ErrorCode::not_allowed,
                     "the server's allow list lacks the identity " + std::string(identity)};
    });
}

}  // namespace karst::game
