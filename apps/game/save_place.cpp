#include "game/save_place.hpp"

#include <fmt/format.h>

#include <karst/sqlite.hpp>

#include "scene/user_text.hpp"

namespace karst::game {

bool is_url(std::string_view text) { return text.find("://") != std::string_view::npos; }

Result<SavePlace> SavePlace::parse(std::string_view text) {
    if (!is_url(text)) return SavePlace(path_from_text(text));
    const std::string_view scheme = text.substr(0, text.find("://"));
    if (scheme != "postgresql" && scheme != "postgres") {
        return Error{.message = fmt::format("a save's URL begins with {}; it must be postgresql://",
                                            in_quotes(std::string(scheme) + "://"))};
    }
    SavePlace place;
    place.url_ = text;
    return place;
}

Result<std::unique_ptr<Storage>> SavePlace::open(double lease_time) const {
    return is_database() ? open_postgres({url_, lease_time}) : open_sqlite(file_);
}

Result<std::unique_ptr<Storage>> SavePlace::open_snapshot() const {
    return is_database() ? open_postgres_snapshot(url_) : open_sqlite_snapshot(file_);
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
