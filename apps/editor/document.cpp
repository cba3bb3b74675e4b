#include "editor/document.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <span>

#include "disk/text.hpp"
#include "scene/user_text.hpp"

namespace karst::editor {
namespace {

using scene::TomlValue;
using Type = TomlValue::Type;

/// Whether it has several lines, and needs no escape between triple quotes.
bool suits_lines(std::string_view text) {
    const auto needs_escape = [](unsigned char code) {
        return (code < 0x20 && code != '\n' && code != '\t') || code == 0x7F;
    };
    return text.find('\n') != text.npos && text.find("'''") == text.npos && !text.ends_with('\'') &&
           std::ranges::none_of(text, needs_escape);
}

struct Writer {
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(std::int64_t number) const { return std::to_string(number); }
    // A slider's float would otherwise show all of its error.
    std::string operator()(double number) const {
        const bool is_float = static_cast<float>(number) == number;
        return is_float ? fmt::format("{}", static_cast<float>(number) + 0.0F)
                        : fmt::format("{:.12g}", number);
    }
    std::string operator()(Vec3 v) const {
        return fmt::format("[{}, {}, {}]", (*this)(v.x), (*this)(v.y), (*this)(v.z));
    }
    std::string operator()(const Literal& literal) const { return literal.text; }
    std::string operator()(const std::string& text) const {
        if (suits_lines(text)) return "'''\n" + text + "'''";
        std::string quoted = "\"";
        for (const char letter : text) {
            const auto code = static_cast<unsigned char>(letter);
            if (letter == '"' || letter == '\\') quoted += '\\';
            quoted += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04X}", code)
                                                  : std::string(1, letter);
        }
        return quoted + '"';
    }
    std::string operator()(const std::vector<std::string>& texts) const {
        std::string list;
        for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + (*this)(text);
        return '[' + list + ']';
    }
};

std::string pairs_of(const Keys& keys, std::string_view between) {
    std::string text;
    for (const auto& [key, value] : keys)
        text +=
            fmt::format("{}{} = {}", text.empty() ? "" : between, key, std::visit(Writer{}, value));
    return text;
}

std::string dotted(std::span<const TableStep> turns) {
    std::string text;
    for (const TableStep& turn : turns) text += (text.empty() ? "" : ".") + turn.key;
    return text;
}

/// How the values of one text are written.
struct Source {
    std::string_view text;

    std::size_t line_start(std::size_t at) const {
        return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    }
    /// Before the line's break.
    std::size_t line_end(std::size_t at) const {
        return std::min(text.find_first_of("\r\n", at), text.size());
    }
    std::size_t next_line(std::size_t at) const {
        return std::min(text.find('\n', at), text.size() - 1) + 1;
    }

    /// Past the comment that the file opens with, if an empty line parts it from the rest.
    std::size_t after_preface() const {
        const Result<std::string_view> plain = disk::as_text(text);
        const std::size_t first = plain ? text.size() - plain->size() : 0;
        std::size_t at = first;
        while (at < text.size() && text[at] == '#') at = next_line(at);
        return at < text.size() && line_end(at) == at ? next_line(at) : first;
    }

    bool is_inline(const TomlValue& table) const {
        return table.type == Type::table && table.begin < text.size() && text[table.begin] == '{';
    }
    /// Whether it is a table or a list that headers make.
    bool is_headed(const TomlValue& value) const {
        if (value.type == Type::list) return !value.items.empty() && is_headed(value.items[0]);
        return value.type == Type::table && value.begin < text.size() && text[value.begin] == '[';
    }
    /// Whether the header is its own, and not only that of a table within it.
    bool has_header(const TomlValue& table, std::size_t depth) const {
        const std::string_view line =
            text.substr(table.begin, text.find(']', table.begin) - table.begin);
        return is_headed(table) && std::cmp_equal(std::ranges::count(line, '.') + 1, depth);
    }
    bool is_dotted(const TomlValue& value) const {
        return value.type == Type::table && !is_inline(value) && !is_headed(value);
    }

    /// Where the last thing of it ends: with the tables under it, or only its own lines.
    std::size_t end_of(const TomlValue& value, bool with_headed) const {
        if (!is_dotted(value) && !is_headed(value)) return value.end;
        std::size_t end = value.begin;
        for (const TomlValue& item : value.items) {
            if (with_headed || !is_headed(item)) end = std::max(end, end_of(item, with_headed));
        }
        return end;
    }

    /// The value as it can follow an equals sign.
    Literal literal_of(const TomlValue& value) const {
        if (!is_dotted(value) && !is_headed(value))
            return {std::string(text.substr(value.begin, value.end - value.begin))};
        if (value.type == Type::table) return table_of(keys_of(value));
        std::string list = "[\n";
        for (const TomlValue& item : value.items) list += "    " + literal_of(item).text + ",\n";
        return {list + ']'};
    }
    Keys keys_of(const TomlValue& table) const {
        Keys keys;
        for (const TomlValue& item : table.items) {
            const bool is_bare = !item.key.empty() &&
                                 lower_case(item.key).find_first_not_of(
                                     "abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
            keys.emplace_back(is_bare ? item.key : Writer{}(item.key), literal_of(item));
        }
        return keys;
    }
};

Error no_such_table(const Place& place) {
    return {ErrorCode::not_found, "the scene has no table " + in_quotes(dotted(place))};
}

}  // namespace

Place with_key(Place place, std::string_view key, int index) {
    place.push_back({std::string(key), index});
    return place;
}

Literal table_of(const Keys& keys) {
    return {keys.empty() ? "{}" : "{ " + pairs_of(keys, ", ") + " }"};
}

Result<Document> Document::parse(std::string text) {
    Result<TomlValue> top = scene::parse_toml(text, "the scene");
    if (!top) return top.error();
    Document document;
    document.text_ = std::move(text);
    document.top_ = *std::move(top);
    return document;
}

const TomlValue* Document::find(const Place& place) const {
    const TomlValue* value = &top_;
    for (const auto& [key, index] : place) {
        const auto found = std::ranges::find(value->items, key, &TomlValue::key);
        if (value->type != Type::table || found == value->items.end()) return nullptr;
        if (index >= 0 && (found->type != Type::list || index >= std::ssize(found->items)))
            return nullptr;
        value = index < 0 ? &*found : &found->items[index];
    }
    return value;
}

const TomlValue* Document::find(Place place, std::string_view key) const {
    return find(with_key(std::move(place), key));
}

int Document::count(const Place& place, std::string_view key) const {
    const TomlValue* list = find(place, key);
    return list != nullptr && list->type == Type::list ? static_cast<int>(list->items.size()) : 0;
}

Result<> Document::set(const Place& place, std::string_view key, const Value& value) {
    const std::string literal = std::visit(Writer{}, value);
    const Source source{text_};
    const TomlValue* old = find(place, key);
    if (old != nullptr && !source.is_headed(*old) && !source.is_dotted(*old))
        return patch(old->begin, old->end, literal);
    Document next = *this;
    Result<> done = next.erase(place, key);
    if (done) done = next.insert_key(place, std::string(key), literal);
    if (done) *this = std::move(next);
    return done;
}

Result<> Document::set_all(const Assignments& assignments) {
    const Source source{text_};
    std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>> replaced;
    Assignments others;
    for (const auto& [place, value] : assignments) {
        const TomlValue* old = find(place);
        if (old != nullptr && !source.is_headed(*old) && !source.is_dotted(*old)) {
            replaced[old->begin] = {old->end, std::visit(Writer{}, value)};
        } else if (place.empty() || place.back().index >= 0) {
            return no_such_table(place);
        } else {
            others.emplace_back(place, value);
        }
    }
    std::string text = text_;
    for (const auto& [begin, rest] : replaced) text.replace(begin, rest.first - begin, rest.second);
    Result<Document> next = parse(std::move(text));
    if (!next) return next.error();
    for (const auto& [place, value] : others) {
        if (auto done = next->set({place.begin(), place.end() - 1}, place.back().key, value); !done)
            return done;
    }
    *this = *std::move(next);
    return {};
}

Result<> Document::erase(const Place& place, std::string_view key) {
    const Place own = with_key(place, key);
    if (find(own) == nullptr) return {};
    Document next = *this;
    // A table may be written in several places, and goes when the last of those does.
    while (next.find(own) != nullptr) {
        if (auto gone = next.cut(own); !gone) return gone;
    }
    *this = std::move(next);
    return {};
}

Result<Place> Document::append(const Place& place, std::string_view key, const Keys& keys,
                               bool prefers_header) {
    Place added = with_key(place, key);
    added.back().index = count(place, key);
    const Source source{text_};
    const TomlValue* list = find(place, key);
    const std::string braced = table_of(keys).text;
    Result<> done;
    if (list != nullptr ? source.is_headed(*list) : place.empty()) {
        const std::size_t at =
            list != nullptr ? source.line_end(source.end_of(*list, true)) : text_.size();
        const std::string lines = fmt::format("\n[[{}]]\n{}", dotted(added), pairs_of(keys, "\n"));
        done = patch(at, at, list != nullptr ? '\n' + lines : lines + '\n');
    } else if (list == nullptr && prefers_header && find(place) != nullptr &&
               source.has_header(*find(place), place.size())) {
        const std::size_t at = source.line_end(source.end_of(*find(place), true));
        done = patch(at, at, fmt::format("\n\n[[{}]]\n{}", dotted(added), pairs_of(keys, "\n")));
    } else if (added.back().index == 0) {
        done = set(place, key, Literal{'[' + braced + ']'});
    } else {
        done = patch(list->items.back().end, list->items.back().end, ", " + braced);
    }
    return done ? Result<Place>(added) : done.error();
}

Result<> Document::remove(const Place& place) {
    return !place.empty() && place.back().index >= 0 && find(place) != nullptr
               ? cut(place)
               : no_such_table(place);
}

Result<Place> Document::duplicate(const Place& place) {
    const TomlValue* table = find(place);
    if (table == nullptr || place.empty() || place.back().index < 0) return no_such_table(place);
    const Source source{text_};
    const bool is_headed = source.is_headed(*table);
    const std::size_t end = is_headed ? source.line_end(source.end_of(*table, true)) : table->end;
    if (auto done = patch(
            end, end, (is_headed ? "\n\n" : ", ") + text_.substr(table->begin, end - table->begin));
        !done)
        return done.error();
    Place copy = place;
    ++copy.back().index;
    return copy;
}

Keys Document::keys_of(const Place& place) const {
    const TomlValue* table = find(place);
    return table != nullptr ? Source{text_}.keys_of(*table) : Keys{};
}

Result<> Document::patch(std::size_t from, std::size_t to, std::string_view text) {
    const bool has_crlf = text_.find("\r\n") != std::string::npos;
    std::string next = text_.substr(0, from);
    for (const char letter : text) {
        if (letter == '\n' && has_crlf) next += '\r';
        if (letter != '\r') next += letter;
    }
    Result<Document> patched = parse(next + text_.substr(to));
    if (!patched) return patched.error();
    text_ = std::move(patched->text_);
    top_ = std::move(patched->top_);
    return {};
}

// A table that has no braces or header of its own gets a dotted key in the nearest that has.
Result<> Document::insert_key(const Place& place, const std::string& key,
                              const std::string& literal) {
    const Source source{text_};
    const TomlValue* table = find(place);
    const std::string pair = key + " = " + literal;
    if (place.empty()) return patch(source.after_preface(), source.after_preface(), pair + '\n');
    if (table != nullptr && source.is_inline(*table)) {
        const std::size_t last = text_.find_last_not_of(" \t", table->end - 2) + 1;
        return patch(last, table->end - 1, (table->items.empty() ? " " : ", ") + pair + ' ');
    }
    if (table != nullptr && source.has_header(*table, place.size())) {
        const std::size_t at = source.line_end(source.end_of(*table, false));
        return patch(at, at, '\n' + pair);
    }
    if (place.back().index >= 0) return no_such_table(place);
    if (place.size() == 1 && (table == nullptr || source.is_headed(*table))) {
        return patch(text_.size(), text_.size(), fmt::format("\n[{}]\n{}\n", place[0].key, pair));
    }
    return insert_key({place.begin(), place.end() - 1}, place.back().key + '.' + key, literal);
}

/// Takes out one stretch of the text of what is there.
Result<> Document::cut(const Place& place) {
    const Source source{text_};
    const TomlValue& value = *find(place);
    const bool is_item = place.back().index >= 0;
    if (source.is_headed(value) && value.type == Type::list) {
        Place first = place;
        first.back().index = 0;
        return cut(first);
    }
    if (source.has_header(value, place.size())) {
        std::size_t to = source.next_line(source.end_of(value, true));
        if (source.line_end(to) == to && to < text_.size()) to = source.next_line(to);
        return patch(source.line_start(value.begin), to, {});
    }
    if (source.is_headed(value) || source.is_dotted(value))
        return cut(with_key(place, value.items.at(0).key));

    bool is_enclosed = is_item;
    for (Place outer = place; outer.size() > 1;) {
        outer.pop_back();
        is_enclosed = is_enclosed || source.is_inline(*find(outer));
    }
    if (!is_enclosed) {
        // A comment on its line stays.
        const std::size_t rest = std::min(text_.find_first_not_of(" \t", value.end), text_.size());
        return patch(source.line_start(value.begin),
                     text_[rest] == '#' ? rest : source.next_line(value.end), {});
    }
    const std::size_t comma = text_.find_first_not_of(" \t\r\n", value.end);
    const std::size_t before = is_item ? text_.find_last_not_of(" \t", value.begin - 1)
                                       : text_.find_last_of(",{", value.begin - 1);
    if (text_[comma] == ',') return patch(before + 1, comma + 1, {});
    return patch(text_[before] == ',' ? before : before + 1, value.end, {});
}

}  // namespace karst::editor
