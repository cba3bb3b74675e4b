#include "game/save_place.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "scene/user_text.hpp"

namespace karst::game {
namespace {

bool has_connection_keyword(std::string_view text) {
    // Each connection string that says where to go, or as whom, has one of these.
    constexpr std::array<std::string_view, 8> keywords = {"host", "hostaddr", "port",    "dbname",
                                                          "user", "passfile", "service", "sslmode"};
    if (text.starts_with('/') || text.starts_with('.')) return false;
    const std::string lower = lower_case(text);
    constexpr std::string_view spaces = " \t\n\r";
    for (std::size_t at = lower.find('='); at != lower.npos; at = lower.find('=', at + 1)) {
        std::string_view word = std::string_view(lower).substr(0, at);
        word = word.substr(0, word.find_last_not_of(spaces) + 1);
        word.remove_prefix(word.find_last_of(spaces) + 1);
        if (word.ends_with("password") || std::ranges::count(keywords, word) != 0) return true;
    }
    return false;
}

}  // namespace

bool is_url(std::string_view text) {
    return text.find("://") != std::string_view::npos || has_connection_keyword(text);
}

Result<SavePlace> SavePlace::parse(std::string_view text) {
    if (!is_url(text)) return SavePlace(path_from_text(text));
    const std::string_view scheme = text.substr(0, text.find("://"));
    if (scheme != "postgresql" && scheme != "postgres" && !has_connection_keyword(scheme)) {
        return Error{.message = fmt::format("a save's URL begins with {}; it must be postgresql://",
                                            in_quotes(std::string(scheme) + "://"))};
    }
    SavePlace place;
    place.url_ = text;
    return place;
}

Result<std::unique_ptr<Storage>> SavePlace::open(double lease_time, const SaveFileLog& log) const {
    return is_database() ? open_postgres({url_, lease_time}) : open_sqlite(file_, log);
}

Result<std::unique_ptr<Storage>> SavePlace::open_snapshot() const {
    return is_database() ? open_postgres_snapshot(url_) : open_sqlite_snapshot(file_);
}

Result<std::string> SavePlace::identity() const {
    if (is_database()) return postgres_identity(url_);
    std::error_code failure;
    std::filesystem::path file = absolute(file_, failure);
    if (!failure) file = weakly_canonical(file, failure);
    if (failure) return about({ErrorCode::io, failure.message()});
    return printable_path(file);
}

std::string SavePlace::argument() const {
    if (is_database()) return "URL";
    std::string word = "'";
    for (const char letter : printable_path(file_))
        word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + "'";
}

Error SavePlace::about(Error error) const {
    const std::string name = printable_path(file_);
    // The storage's own messages have it already.
    if (!is_database() && error.message.find('"' + name + '"') == std::string::npos) {
        error.message = name + ": " + error.message;
    }
    return error;
}

}  // namespace karst::game
