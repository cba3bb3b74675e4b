#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/checks.hpp"

// A definition as named texts. A new field is a new name, so old saves stay readable, and two
// layouts can be compared to say which setting differs.
namespace karst::detail {

using Settings = std::map<std::string, std::string>;

/// The writer and the reader have the same members, so one function lists the fields for both.
class SettingsWriter {
public:
    static constexpr bool reads = false;

    void field(const std::string& key, const std::string& value) { settings[key] = value; }
    void field(const std::string& key, double value) { field(key, text_of(value)); }
    void field(const std::string& key, std::integral auto value) {
        field(key, std::to_string(value));
    }
    template <class T>
    void field(const std::string& key, const std::optional<T>& value) {
        if (value) field(key, *value);
    }
    /// Whether an optional part, of which `key` is one setting, is there to be listed.
    template <class T>
    bool has(const std::string& /*key*/, const std::optional<T>& part) {
        return part.has_value();
    }

    template <class Enum>
    void choice(const std::string& key, Enum value, std::span<const std::string_view> names) {
        field(key, std::string(names[static_cast<std::size_t>(value)]));
    }

    /// Whether a part is to be listed that is left out while it has its default. That keeps the
    /// settings of a volume the same when a new version of Karst adds a field.
    static bool uses(const std::string& /*key*/, bool differs) { return differs; }

    /// Stores the length under `key`, and has `item` list the fields of each under `key`.N.
    template <class T, class Item>
    void list(const std::string& key, const std::vector<T>& items, Item&& item) {
        field(key, items.size());
        for (std::size_t i = 0; i < items.size(); ++i)
            item(key + "." + std::to_string(i), items[i]);
    }

    Settings settings;
};

/// Leaves a field whose name is absent as it is.
class SettingsReader {
public:
    static constexpr bool reads = true;

    explicit SettingsReader(Settings settings) : unread_(std::move(settings)) {}

    void field(const std::string& key, std::string& value) {
        if (auto found = unread_.extract(key)) value = std::move(found.mapped());
    }
    template <class Number>
        requires std::is_arithmetic_v<Number>
    void field(const std::string& key, Number& value) {
        const auto found = unread_.find(key);
        if (found == unread_.end()) return;
        const char* end = found->second.data() + found->second.size();
        const auto result = std::from_chars(found->second.data(), end, value);
        if (result.ec == std::errc{} && result.ptr == end) unread_.erase(found);
    }
    template <class T>
    void field(const std::string& key, std::optional<T>& value) {
        if (has(key, value)) field(key, *value);
    }
    template <class T>
    bool has(const std::string& key, std::optional<T>& part) {
        if (unread_.contains(key)) part.emplace();
        return unread_.contains(key);
    }

    template <class Enum>
    void choice(const std::string& key, Enum& value, std::span<const std::string_view> names) {
        const auto found = unread_.find(key);
        if (found == unread_.end()) return;
        const auto name = std::ranges::find(names, found->second);
        if (name == names.end()) return;
        value = static_cast<Enum>(name - names.begin());
        unread_.erase(found);
    }

    bool uses(const std::string& key, bool /*differs*/) const { return unread_.contains(key); }

    template <class T, class Item>
    void list(const std::string& key, std::vector<T>& items, Item&& item) {
        std::size_t size = items.size();
        field(key, size);
        // Each item has at least one setting, which bounds the memory that a false length takes.
        items.resize(std::min(size, std::max(items.size(), unread_.size())));
        for (std::size_t i = 0; i < items.size(); ++i)
            item(key + "." + std::to_string(i), items[i]);
    }

    /// The settings whose name or value was not understood.
    const Settings& unread() const { return unread_; }

private:
    Settings unread_;
};

}  // namespace karst::detail
