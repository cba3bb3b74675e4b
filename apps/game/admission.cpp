#include "game/admission.hpp"

#include <fstream>
#include <sstream>

#include "scene/user_text.hpp"

namespace karst::game {
namespace {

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

bool is_loopback(std::string_view address) {
    return address.starts_with("127.") || address.starts_with("[::1]") ||
           address.starts_with("[::ffff:127.");
}

Result<Admit> make_admission(const ServeDef& def, std::string_view address) {
    const std::filesystem::path& allow_list = def.allow_list;
    if (!is_loopback(address) && def.password.empty() && allow_list.empty() && !def.is_open) {
        return Error{ErrorCode::not_allowed,
                     "anyone who can reach " + std::string(address) +
                         " could join; give a password that is not empty, an allow list with "
                         "--allow, or --open to let all in"};
    }
    std::error_code ignored;
    if (!allow_list.empty() &&
        !(is_regular_file(allow_list, ignored) && std::ifstream(allow_list))) {
        return Error{ErrorCode::not_found,
                     "cannot read the allow list " + printable_path(allow_list)};
    }
    return Admit([allow_list](std::string_view identity,
                              std::string_view /*credentials*/) -> Result<std::string> {
        if (allow_list.empty() || is_listed(identity, allow_list)) return std::string(identity);
        return Error{ErrorCode::not_allowed,
                     "the server's allow list lacks the identity " + std::string(identity)};
    });
}

}  // namespace karst::game
