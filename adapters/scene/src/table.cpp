#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "scene/table.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

using Type = TomlValue::Type;

constexpr std::size_t max_name_bytes = 255;

std::string describe(const TomlValue& value) {
    switch (value.type) {
        case Type::integer: return fmt::format("{}", value.integer);
        case Type::real: return fmt::format("{}", value.number);
        case Type::text: return in_quotes(value.text);
        case Type::list: return fmt::format("a list of {}", value.items.size());
        case Type::table: return "a table";
        case Type::flag:
        case Type::other: break;
    }
    return value.text;
}

bool is_finite_number(const TomlValue& value) {
    return value.type == Type::integer || (value.type == Type::real && std::isfinite(value.number));
}

/// Windows and macOS find a file whatever the case of its name, so scenes from there rely on it.
std::filesystem::path in_stored_case(const std::filesystem::path& file) {
    namespace fs = std::filesystem;
    std::error_code failure;
    if (fs::exists(file, failure) || failure || !file.has_filename()) return file;
    const auto plain_name = [](const fs::path& path) {
        return lower_case(printable_path(path.filename()));
    };
    const fs::path folder = in_stored_case(file.parent_path());
    std::vector<fs::path> matches;
    for (fs::directory_iterator entry(folder / ".", failure); entry != fs::directory_iterator();
         entry.increment(failure)) {
        if (plain_name(*entry) == plain_name(file)) matches.push_back(entry->path().filename());
    }
    return folder / (matches.size() == 1 ? matches[0] : file.filename());
}

}  // namespace

void Table::require_name(std::string_view key, std::string& target) {
    if (require(key, target) && (target.empty() || target.size() > max_name_bytes)) {
        refuse(*find(key), fmt::format("1 to {} bytes long", max_name_bytes));
    }
}

std::optional<std::size_t> Table::choose(std::string_view key,
                                         std::span<const std::string_view> words) {
    std::string word;
    if (!read(key, word)) return std::nullopt;
    const Result<std::size_t> index = find_word(key, word, words);
    if (index) return *index;
    fail(key, index.error());
    return std::nullopt;
}

std::optional<Table> Table::table(std::string_view key) {
    const TomlValue* value = find(key);
    if (value == nullptr) return std::nullopt;
    if (value->type == Type::table) return Table(*value, *document_);
    refuse(*value, value->bare ? fmt::format("set by its keys, as {}.KEY=VALUE", key)
                               : fmt::format("a table, written {} = {{...}}", key));
    return std::nullopt;
}

std::vector<Table> Table::tables(std::string_view key, std::size_t most) {
    const TomlValue* value = find(key);
    if (value == nullptr) return {};
    const std::string wanted =
        fmt::format("a list of tables, written [[{0}]] or {0} = [{{...}}]", key);
    if (value->type != Type::list) {
        refuse(*value, wanted);
        return {};
    }
    if (value->items.size() > most) {
        fail(*value, {ErrorCode::too_large, fmt::format("there are {} {}; the limit is {}",
                                                        value->items.size(), key, most)});
    }
    std::vector<Table> result;
    for (const TomlValue& item : value->items) {
        if (item.type == Type::table) {
            result.emplace_back(item, *document_);
        } else {
            refuse(*value, wanted);
        }
    }
    return result;
}

void Table::fail(std::string_view key, const Error& error) {
    const TomlValue* value = find(key);
    fail(value != nullptr ? *value : *value_, error);
}

void Table::fail_within(std::string_view key, std::size_t offset, const Error& error) {
    const TomlValue* value = find(key);
    if (failed() || value == nullptr) return fail(key, error);
    if (document_->text.empty()) {  // A command, which has one line.
        const auto before = std::ranges::count_if(std::string_view(value->text).substr(0, offset),
                                                  [](char byte) { return (byte & 0xC0) != 0x80; });
        return fail(key,
                    {error.code, fmt::format("{}, column {}: {}", key, before + 1, error.message)});
    }
    document_->error = Error{
        error.code, fmt::format("{}:{}: {}", printable_path(document_->file),
                                place_within(*value, offset, document_->text), error.message)};
}

void Table::finish(std::string_view subject) {
    for (const TomlValue& item : value_->items) {
        if (std::ranges::find(known_, item.key) != known_.end()) continue;
        fail(item, {.message = fmt::format("unknown key {} in {}; {}", in_quotes(item.key), subject,
                                           suggest(item.key, known_))});
    }
    // After the unknown keys, since one of them may be this one, misspelt.
    if (!missing_.empty()) {
        fail(*value_, {.message = fmt::format("{} needs the key \"{}\"", subject, missing_)});
    }
}

const TomlValue* Table::find(std::string_view key) {
    if (std::ranges::find(known_, key) == known_.end()) known_.push_back(key);
    const auto found = std::ranges::find(value_->items, key, &TomlValue::key);
    return found == value_->items.end() ? nullptr : &*found;
}

bool Table::is_none(std::string_view key) {
    const TomlValue* value = find(key);
    return value != nullptr && value->bare && lower_case(value->text) == "none";
}

bool Table::says(std::string_view key, std::string_view word) {
    const TomlValue* value = find(key);
    return value != nullptr && value->type == Type::text && lower_case(value->text) == word;
}

bool Table::is_within(std::string_view key, Range range) {
    const TomlValue* value = find(key);
    if (value == nullptr) return true;
    const bool is_list = value->type == Type::list;
    for (const TomlValue& item : is_list ? std::span(value->items) : std::span(value, 1)) {
        if (!is_finite_number(item) || range.contains(item.number)) continue;
        const std::string wanted = range.text();
        if (!is_list) return refuse(item, wanted);
        fail(item, {.message = fmt::format("{} holds {}; each number must be {}", key,
                                           describe(item), wanted)});
        return false;
    }
    return true;
}

void Table::fail(const TomlValue& value, const Error& error) {
    if (failed()) return;
    if (document_->file.empty()) {
        document_->error = error;
        return;
    }
    document_->error = Error{error.code, fmt::format("{}:{}: {}", printable_path(document_->file),
                                                     value.line, error.message)};
}

bool Table::refuse(const TomlValue& value, std::string_view wanted) {
    fail(value,
         {.message = fmt::format("{} is {}; it must be {}", value.key, describe(value), wanted)});
    return false;
}

bool Table::convert(const TomlValue& value, double& target) {
    if (!is_finite_number(value)) return refuse(value, "a finite number");
    target = value.number;
    return true;
}

bool Table::convert(const TomlValue& value, bool& target) {
    if (value.type != Type::flag) return refuse(value, "true or false");
    target = value.integer != 0;
    return true;
}

template <class T>
bool Table::convert_whole(const TomlValue& value, T& target) {
    std::uint64_t whole = 0;
    if (!convert(value, whole)) return false;
    constexpr T most = std::numeric_limits<T>::max();
    if (std::cmp_greater(whole, most)) return refuse(value, fmt::format("at most {}", most));
    target = static_cast<T>(whole);
    return true;
}

bool Table::convert(const TomlValue& value, int& target) { return convert_whole(value, target); }

bool Table::convert(const TomlValue& value, std::uint32_t& target) {
    return convert_whole(value, target);
}

bool Table::convert(const TomlValue& value, std::int64_t& target) {
    return convert_whole(value, target);
}

bool Table::convert(const TomlValue& value, std::uint64_t& target) {
    // Past 2⁵³ a number written with a point has lost digits.
    const bool whole = value.type == Type::integer ||
                       (value.type == Type::real && value.number == std::floor(value.number) &&
                        value.number <= 0x1p53);
    if (!whole || value.number < 0) return refuse(value, "a whole number, 0 or more");
    target = value.type == Type::integer ? static_cast<std::uint64_t>(value.integer)
                                         : static_cast<std::uint64_t>(value.number);
    return true;
}

bool Table::convert(const TomlValue& value, std::string& target) {
    if (value.type != Type::text && !value.bare) return refuse(value, "text in quotes");
    target = value.text;
    return true;
}

bool Table::convert(const TomlValue& value, std::filesystem::path& target) {
    std::string text;
    if (!convert(value, text)) return false;
    if (text.empty()) return refuse(value, "the name of a file");
    // In double quotes, "maps\tiles\new.png" is valid TOML that holds a tab and a newline.
    if (printable(text) != text) {
        return refuse(value,
                      "a path with forward slashes or in single quotes, because a backslash in "
                      "double quotes starts an escape");
    }
    target = document_->file.parent_path() / portable_path(text);
    // One with no extension may be a word, as in mesh=box.
    if (target.has_extension()) target = in_stored_case(target);
    return true;
}

bool Table::convert(const TomlValue& value, std::array<double, 3>& target) {
    if (value.type != Type::list || value.items.size() != target.size()) {
        return refuse(value, "a list of 3 numbers");
    }
    const auto wrong = std::ranges::find_if_not(value.items, is_finite_number);
    if (wrong != value.items.end()) {
        fail(*wrong, {.message = fmt::format("{} holds {}; it must be a list of 3 finite numbers",
                                             value.key, describe(*wrong))});
        return false;
    }
    std::ranges::transform(value.items, target.begin(), &TomlValue::number);
    return true;
}

bool Table::convert(const TomlValue& value, Vec3& target) {
    std::array<double, 3> numbers{};
    if (!convert(value, numbers)) return false;
    target = {numbers[0], numbers[1], numbers[2]};
    return true;
}

bool Table::convert(const TomlValue& value, WorldPos& target) {
    Vec3 offset;
    if (!convert(value, offset)) return false;
    target = {offset.x, offset.y, offset.z};
    return true;
}

bool Table::convert(const TomlValue& value, Rotation& target) {
    Vec3 degrees;
    if (!convert(value, degrees)) return false;
    target = Rotation::from_degrees(degrees);
    return true;
}

template <class T>
bool Table::convert_list(const TomlValue& value, std::vector<T>& target) {
    std::span<const TomlValue> items = value.items;
    if (value.type != Type::list) {
        if (!value.bare) return refuse(value, "a list, in square brackets");
        items = std::span(&value, value.text.empty() ? 0 : 1);
    }
    std::vector<T> list(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!convert(items[i], list[i])) return false;
    }
    target = std::move(list);
    return true;
}

bool Table::convert(const TomlValue& value, std::vector<double>& target) {
    return convert_list(value, target);
}

bool Table::convert(const TomlValue& value, std::vector<std::string>& target) {
    return convert_list(value, target);
}

bool Table::convert(const TomlValue& value, std::vector<std::filesystem::path>& target) {
    if (value.type == Type::list && !value.bare) return convert_list(value, target);
    target.resize(1);
    return convert(value, target[0]);
}

bool Table::fail_or_stand_in(std::string_view key, const Error& error) {
    std::string name;
    const bool stands_in = error.code == ErrorCode::incompatible && read("name", name) &&
                           document_->saved_volumes.contains(name);
    stands_in ? warn(error.message) : fail(key, error);
    return stands_in;
}

}  // namespace karst::scene
