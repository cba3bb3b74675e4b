#include "address.hpp"

#include <map>
#include <memory>

#include <libpq-fe.h>

namespace karst::postgres {

Result<Address> Address::parse(const std::string& url) {
    const Error malformed{ErrorCode::invalid_argument,
                          "the PostgreSQL URL is malformed; write "
                          "postgresql://USER@HOST:PORT/DATABASE?KEYWORD=VALUE with libpq's "
                          "keywords, and in a password @ as %40, / as %2F and % as %25"};
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
        PQconninfoParse(url.c_str(), nullptr), &PQconninfoFree);
    if (!options || url.find('\0') != std::string::npos) return malformed;
    std::map<std::string, std::string> parts;
    for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
        if (option->val != nullptr) parts[option->keyword] = option->val;
    }
    // A bare @ or / in a password spills the rest of it into these, which libpq's errors quote.
    const std::string &host = parts["host"], &port = parts["port"], &database = parts["dbname"];
    if ((host + database).find('@') != std::string::npos ||
        port.find_first_not_of("0123456789,") != std::string::npos) {
        return malformed;
    }
    std::string name = "the PostgreSQL database";
    if (!database.empty()) name += " \"" + database + '"';
    if (!host.empty()) name += " on " + host;
    return Address{url, name};
}

}  // namespace karst::postgres
