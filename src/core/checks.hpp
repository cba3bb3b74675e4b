#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <karst/geometry.hpp>
#include <karst/result.hpp>

namespace karst::detail {

/// The shortest text that reads back as the same number.
std::string text_of(double value);
/// A user's text in quotes, with what could break a line of a log escaped. Bytes that need not be
/// UTF-8 have all but ASCII escaped.
std::string in_quotes(std::string_view text, bool is_utf8 = true);

/// `error`, with what it is about in front of its message.
Error within(std::string_view subject, const Error& error);

/// Checks the fields of a definition, and keeps the first fault.
class Checks {
public:
    Checks& range(std::string_view field, double value, double least, double most,
                  std::string_view unit = {});
    /// Above 0 and at most max_coordinate.
    Checks& length(std::string_view field, double value);
    Checks& size(std::string_view field, Vec3 value);
    Checks& position(std::string_view field, WorldPos value);
    Checks& direction(std::string_view field, Vec3 value);
    Checks& rotation(std::string_view field, Rotation value);
    Checks& name(std::string_view field, std::string_view value);
    template <class Enum>
    Checks& choice(std::string_view field, Enum value, Enum last) {
        return range(field, static_cast<int>(value), 0, static_cast<int>(last));
    }
    Checks& that(bool holds, std::string_view fault);

    bool failed() const { return fault_.has_value(); }
    Error error() const { return {ErrorCode::invalid_argument, *fault_}; }
    Result<> result() const { return failed() ? Result<>{error()} : Result<>{}; }

private:
    void fail(std::string_view field, const std::string& value, const std::string& rule);

    std::optional<std::string> fault_;
};

Result<> check(const Bounds& region);

}  // namespace karst::detail
