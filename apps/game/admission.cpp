#include "game/admission.hpp"

#include <fstream>
#include <sstream>

#include "disk/text.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

Result<bool> is_listed(std::string_view identity, const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    for (std::string line; std::getline(in, line);) {
        const Result<std::string_view> text = disk::as_text(line);
        if (!text) return text.error();
        std::string first;
        std::istringstream(std::string(*text)) >> first;
        first = lower_case(first.substr(0, first.find('#')));
        if (!first.empty() && first == identity) return true;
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
    if (const Result<bool> read = is_listed({}, allow_list); !read)
        return Error{.message = "the allow list " + printable_path(allow_list) + ": " +
                                read.error().message};
    return Admit([allow_list](std::string_view identity,
                              std::string_view /*credentials*/) -> Result<std::string> {
        const Result<bool> is_let_in = allow_list.empty() ? true : is_listed(identity, allow_list);
        if (is_let_in && *is_let_in) return std::string(identity);
        return Error{ErrorCode::not_allowed,
                     "the server's allow list lacks the identity " + std::string(identity)};
    });
}

}  // namespace karst::game
