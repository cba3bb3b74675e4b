#include <fmt/format.h>

#include "console/fields.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

constexpr std::string_view top_indent = "\n  ";

std::string join_fields(const Fields& fields, const std::string& indent);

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

    std::string operator()(const Numbers& numbers) const {
        std::string text;
        for (const double number : numbers) text += (text.empty() ? "" : " ") + (*this)(number);
        return text;
    }

    std::string operator()(const Points& points) const {
        std::string text;
        for (const WorldPos point : points) text += indent + (*this)(point);
        return text.empty() ? "none" : text;
    }

    std::string operator()(const Lines& lines) const {
        std::string text;
        for (const std::string& line : lines)
            text += (indent == top_indent ? indent : " ") + printable(line);
        return text.empty() ? "none" : text;
    }

    std::string operator()(const Rows& rows) const {
        std::string text;
        for (const Fields& row : rows) text += indent + join_fields(row, indent + "  ");
        return text.empty() ? "none" : text;
    }

    const std::string& indent;  ///< What each row of a list begins with.
};

/// A list has a line for each item, and what follows it begins a new one. A row stays on its line.
std::string join_fields(const Fields& fields, const std::string& indent) {
    std::string text;
    const char* separator = "";
    for (const Field& field : fields) {
        const std::string value = std::visit(TextValue{indent}, field.value);
        const bool is_list = value.starts_with('\n');
        text += fmt::format("{}{}:{}{}", separator, field.name,
                            is_list || value.starts_with(' ') ? "" : " ", value);
        separator = is_list ? "\n" : "; ";
    }
    return text;
}

}  // namespace

std::string to_text(const Result<Fields>& answer) {
    if (!answer) return "error: " + printable(answer.error().message);
    return answer->empty() ? "ok" : join_fields(*answer, std::string(top_indent));
}

}  // namespace karst::console
