#pragma once

#include <string>

#include <karst/result.hpp>

namespace karst::postgres {

/// Where a database is.
struct Address {
    /// Takes a URL, or KEYWORD=VALUE pairs. Its errors repeat nothing of the text, since any part
    /// of a wrong one may be the password.
    static Result<Address> parse(const std::string& url);

    Error failed_to(std::string_view verb, const Error& cause) const {
        return {cause.code, "cannot " + std::string(verb) + " " + name + ": " + cause.message};
    }

    std::string url;
    std::string name;  ///< For messages: it has no password.
    /// Whether the user has set these, in the text, a service file or the environment.
    bool has_connect_timeout = false, has_target_session_attrs = false;
};

}  // namespace karst::postgres
