#include <fmt/format.h>

#include <karst/user_text.hpp>

#include "console/fields.hpp"

namespace karst::console {
namespace {

struct TextValue {
    std::string operator()(bool value) const { return value ? "yes" : "no"; }
    std::string operator()(std::int64_t value) const { return fmt::format("{}", value); }
    std::string operator()(const std::string& value) const { return printable(value); }
    std::string operator()(WorldPos value) const { return (*this)(value - WorldPos{}); }

    std::string operator()(double value) const {
        // To the millimetre. Adding zero turns -0 into 0.
        return fmt::format("{}", std::round(value * 1000) / 1000 + 0.0);
    }

    std::string operator()(Vec3 value) const {
        return fmt::format("{} {} {}", (*this)(value.x), (*this)(value.y), (*this)(value.z));
    }

    std::string operator()(const Counts& counts) const {
        std::string text;
        for (const auto& [name, count] : counts) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, printable(name));
        }
        return text.empty() ? "none" : text;
    }

    std::string operator()(const Lines& lines) const {
        std::string text;
        for (const std::string& line : lines) text += "\n  " + printable(line);
        return text;
    }
};

}  // namespace

std::string to_text(const Result<Fields>& answer) {
    if (!answer) return "error: " + printable(answer.error().message);
    std::string text;
    for (const Field& field : *answer) {
        text += fmt::format("{}{}:{}{}", text.empty() ? "" : "; ", field.name,
                            std::holds_alternative<Lines>(field.value) ? "" : " ",
                            std::visit(TextValue{}, field.value));
    }
    return text.empty() ? "ok" : text;
}

}  // namespace karst::console
