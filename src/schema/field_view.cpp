#include <algorithm>

#include <karst/parse_number.hpp>

#include "core/checks.hpp"
#include "schema/row.hpp"

namespace karst {
namespace {

using detail::in_quotes;
using detail::split;

template <class Number>
std::optional<Number> parse(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    return detail::parse_number<Number>(text);
}

constexpr std::string_view flag_words[] = {"false", "true"};

std::span<const std::string_view> words_of(const FieldInfo& field) {
    return field.type == FieldType::flag ? flag_words : field.choices;
}

Error misread(const FieldInfo& field, std::string_view text, const std::string& wanted) {
    return {.message =
                std::string(field.name) + " is " + in_quotes(text) + "; it must be " + wanted};
}

Result<FieldValue> parse_value(const detail::FieldRow& row, std::string_view text) {
    const FieldValue blank = row.get(nullptr);
    if (row.range.allows_infinity && text == "forever") text = "inf";
    if (std::holds_alternative<std::string>(blank)) return FieldValue(std::string(text));
    if (row.type == FieldType::seed) {
        if (const auto seed = parse<std::uint64_t>(text)) return FieldValue(*seed);
        return misread(row, text, "a whole number, 0 or more");
    }
    std::vector<double> numbers;
    std::string wanted;
    for (const std::string_view& word : words_of(row)) {
        if (word == text) numbers = {static_cast<double>(&word - words_of(row).data())};
        wanted += (wanted.empty() ? "one of " : ", ") + std::string(word);
    }
    const std::size_t count = detail::numbers_in(blank).size();
    if (wanted.empty()) {
        wanted = count == 1 ? "a number" : std::to_string(count) + " numbers with commas between";
        for (const std::string_view part : split(text, ',')) {
            if (!parse<double>(part)) return misread(row, text, wanted);
            numbers.push_back(*parse<double>(part));
        }
    }
    if (numbers.size() != count) return misread(row, text, wanted);
    return detail::with_numbers(blank, numbers);
}

}  // namespace

// Only a FieldRef writes through the pointer, and only a definition that is not const makes one.
FieldView::FieldView(const detail::FieldRow& row, const void* owner)
    : row_(&row),
      owner_(const_cast<void*>(owner)),
      index_(row.count == FieldCount::list ? whole_list : 0) {}

const FieldInfo& FieldView::field() const { return *row_; }
void* FieldView::address() const { return row_->reach(owner_, index_, {}).item; }
std::size_t FieldView::size() const { return row_->reach(owner_, 0, {}).count; }
FieldView FieldView::defaults() const { return {*row_, row_->default_owner()}; }

FieldRange FieldView::range() const {
    FieldRange range = row_->range;
    if (row_->narrow != nullptr) row_->narrow(owner_, range);
    return range;
}

FieldView FieldView::item(std::size_t index) const {
    FieldView view = *this;
    view.index_ = index;
    return view;
}

std::vector<FieldView> FieldView::fields() const {
    std::vector<FieldView> all;
    all.reserve(row_->row_count);
    const void* const record = address();
    for (const detail::FieldRow& row : std::span(row_->rows, row_->row_count)) {
        const FieldView inner(row, record != nullptr ? record : row.default_owner());
        if (row.name.empty()) std::ranges::copy(inner.fields(), std::back_inserter(all));
        if (!row.name.empty()) all.push_back(inner);
    }
    return all;
}

Result<FieldView> FieldView::find(std::string_view path) const {
    const std::string_view step = path.substr(0, path.find('.'));
    std::optional<FieldView> found;
    std::string there_is = "it has " + std::to_string(size()) + " items";
    if (const auto index = parse<std::size_t>(step); is_list() && index && *index < size()) {
        found = item(*index);
    } else if (address() != nullptr) {
        there_is = "it has";
        for (const FieldView& inner : fields()) {
            if (inner.row_->name == step) found = inner;
            there_is.append(there_is == "it has" ? " " : ", ").append(inner.row_->name);
        }
        if (row_->row_count == 0) there_is += " no fields";
    }
    if (found) return step == path ? *found : found->find(path.substr(step.size() + 1));
    const std::string name(row_->name.empty() ? row_->noun : row_->name);
    return Error{ErrorCode::not_found,
                 "there is no " + in_quotes(step) + " in " + name + "; " + there_is};
}

FieldValue FieldView::get() const {
    return row_->get != nullptr && address() != nullptr ? row_->get(address()) : FieldValue{};
}

std::string FieldView::text() const {
    if (is_list()) return std::to_string(size());
    if (row_->type == FieldType::record) return address() != nullptr ? "1" : "0";
    const FieldValue value = get();
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* seed = std::get_if<std::uint64_t>(&value)) return std::to_string(*seed);
    const std::span words = words_of(*row_);
    std::string text;
    for (const double number : detail::numbers_in(value)) {
        if (number >= 0 && number < static_cast<double>(words.size()))
            return std::string(words[static_cast<std::size_t>(number)]);
        text += (text.empty() ? "" : ",") + detail::text_of(number);
    }
    return text.empty() ? "none" : text;
}

std::vector<FieldRef> FieldRef::fields() const {
    std::vector<FieldRef> all;
    if (address() == nullptr) return all;
    for (const FieldView& inner : FieldView::fields()) all.push_back(FieldRef(inner));
    return all;
}

Result<FieldRef> FieldRef::find(std::string_view path) const {
    const Result<FieldView> found = FieldView::find(path);
    return found ? Result<FieldRef>(FieldRef(*found)) : found.error();
}

Result<FieldRef> FieldRef::make(std::string_view path) const {
    const std::string_view step = path.substr(0, path.find('.'));
    if (is_list() ? parse<std::size_t>(step) == size() : size() == 0) {
        if (auto added = resize(size() + 1); !added) return added.error();
    }
    const Result<FieldRef> found = find(step);
    return found && step != path ? found->make(path.substr(step.size() + 1)) : found;
}

Result<> FieldRef::resize(std::size_t size) const {
    if (size == this->size()) return {};
    if (auto checked = detail::check_size(*row_, size); !checked) return checked;
    row_->reach(owner_, 0, size);
    return {};
}

Result<> FieldRef::set(const FieldValue& value) const {
    const bool has_place = row_->count == FieldCount::optional ? index_ == 0 : address() != nullptr;
    if (!has_place || row_->get == nullptr || row_->get(nullptr).index() != value.index())
        return Error{.message = std::string(row_->name) + " takes no value of that type"};
    if (auto checked = detail::check_value(*row_, row_->range, value); !checked) return checked;
    row_->set(row_->reach(owner_, index_, std::max<std::size_t>(size(), 1)).item, value);
    return {};
}

Result<> FieldRef::set_text(std::string_view text) const {
    if (text == "none" && row_->count == FieldCount::optional) return resize(0);
    if (!is_list() && row_->type == FieldType::record && row_->count == FieldCount::list) {
        if (text == "1" && address() != nullptr) return {};
        return Error{.message = "an item of " + std::string(row_->name) +
                                " has no value of its own; set its fields, or resize the list"};
    }
    if (is_list() || row_->type == FieldType::record) {
        const auto size = parse<std::uint32_t>(text);
        return size ? resize(*size) : misread(*row_, text, "the number of its items");
    }
    const Result<FieldValue> value = parse_value(*row_, text);
    return value ? set(*value) : value.error();
}

}  // namespace karst
