#pragma once

#include <optional>

#include <karst/fields.hpp>

namespace karst::detail {

/// When a save holds a field.
enum class Saved {
    if_changed,  ///< So a new field leaves the settings and the hash of older volumes as they were.
    always,
    with_previous,  ///< Whenever it holds the field in the row before.
    if_true,        ///< For a flag that is true by default, and false in older volumes.
};

/// Which settings of a volume a field is among. A save fits only a volume with the same ground.
enum class SavedIn { same_as_owner, ground, rules };

/// A FieldInfo, with the way to its member and its place in a save.
struct FieldRow : FieldInfo {
    struct Slot {
        void* item = nullptr;  ///< Null if there is none at that index.
        std::size_t count = 0;
    };

    Slot (*reach)(void* owner, std::size_t index, std::optional<std::size_t> new_count) = nullptr;
    FieldValue (*get)(const void* item) = nullptr;  ///< Null gives a blank value of its type.
    void (*set)(void* item, const FieldValue& value) = nullptr;
    const void* (*default_owner)() = nullptr;
    void (*narrow)(const void* owner, FieldRange& range) = nullptr;

    const FieldRow* rows = nullptr;  ///< Of a record. One with no name gives its rows to its owner.
    std::size_t row_count = 0;

    /// It follows the name of its owner and a dot, unless it begins with a slash.
    std::string_view saved_name;
    Saved saved = Saved::if_changed;
    SavedIn saved_in = SavedIn::same_as_owner;

    static const FieldRow& of(const FieldView& view) { return *view.row_; }
    /// Sets a value that is there, and leaves its range to a later check.
    static void overwrite(const FieldRef& field, const FieldValue& value) {
        field.row_->set(field.address(), value);
    }
};

/// The parts of a flag, a number, a vector or a rotation. Other values have none.
std::vector<double> numbers_in(const FieldValue& value);
/// A value of the same type, from as many parts as that has.
FieldValue with_numbers(const FieldValue& value, std::span<const double> numbers);
std::vector<std::string_view> split(std::string_view text, char separator);

Result<> check_size(const FieldInfo& field, std::size_t size);
Result<> check_value(const FieldInfo& field, const FieldRange& range, const FieldValue& value);

}  // namespace karst::detail
