#include "address.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>

#include <libpq-fe.h>

namespace karst::postgres {
namespace {

using Options = std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)>;
using Settings = std::map<std::string, std::string>;

Settings settings_of(const Options& options) {
    Settings settings;
    for (const auto* each = options.get(); each != nullptr && each->keyword != nullptr; ++each) {
        if (each->val != nullptr && *each->val != '\0') settings[each->keyword] = each->val;
    }
    return settings;
}

// libpq adds the service file and the environment only as it starts to connect. A setting that it
// refuses stops it there, before it looks up a host.
Settings settings_in_effect(const std::string& url) {
    const std::array<const char*, 3> keywords = {"dbname", "channel_binding", nullptr};
    const std::array<const char*, 3> values = {url.c_str(), "none of the choices", nullptr};
    const std::unique_ptr<PGconn, void (*)(PGconn*)> stopped(
        PQconnectStartParams(keywords.data(), values.data(), 1), &PQfinish);
    return settings_of({PQconninfo(stopped.get()), &PQconninfoFree});
}

/// Whether some of the password may have landed in a setting that libpq's errors quote.
bool spills_password(const std::string& url, Settings given) {
    const bool is_url = url.starts_with("postgresql://") || url.starts_with("postgres://");
    // In a URL a bare @ or / does that, and among pairs a keyword with nothing after its =.
    return (is_url && (given["host"] + given["dbname"]).find('@') != std::string::npos) ||
           given["port"].find_first_not_of("0123456789,") != std::string::npos ||
           std::ranges::any_of(given, [](const auto& setting) {
               return !setting.first.ends_with("password") &&
                      setting.second.find("password=") != std::string::npos;
           });
}

}  // namespace

Result<Address> Address::parse(const std::string& url) {
    const Options options(PQconninfoParse(url.c_str(), nullptr), &PQconninfoFree);
    const Settings given = settings_of(options);
    if (!options || url.find('\0') != std::string::npos || spills_password(url, given)) {
        return Error{ErrorCode::invalid_argument,
                     "the PostgreSQL connection string is malformed; write "
                     "postgresql://USER@HOST:PORT/DATABASE?KEYWORD=VALUE, and in a password @ as "
                     "%40, / as %2F and % as %25; or write KEYWORD='VALUE' pairs, with libpq's "
                     "keywords"};
    }
    Settings settings = settings_in_effect(url);
    Address address{url, "the PostgreSQL database", settings.contains("connect_timeout")};
    if (settings.contains("dbname")) address.name += " \"" + settings["dbname"] + '"';
    if (settings.contains("host")) address.name += " on " + settings["host"];
    // Where nothing sets it, it reads `any`.
    const char* const attrs = "target_session_attrs";
    const char* variable = std::getenv("PGTARGETSESSIONATTRS");
    address.has_target_session_attrs = given.contains(attrs) ||
                                       (variable != nullptr && *variable != '\0') ||
                                       (settings.contains(attrs) && settings[attrs] != "any");
    return address;
}

}  // namespace karst::postgres
