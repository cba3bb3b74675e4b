#pragma once

#include <optional>
#include <set>

#include <karst/edit.hpp>
#include <karst/result.hpp>

#include "engine/instance.hpp"

// The dictionaries that scripts give and get. Their keys are those of the console.
namespace karst::godot {

/// Has `ok`, `code` and `error`.
gd::Dictionary quiet_reply_of(const Error& error);
/// The same. A mistake of the script's is also printed.
gd::Dictionary reply_of(const Error& error);
/// Adds `ok`.
gd::Dictionary success(const gd::Dictionary& fields = {});
gd::Dictionary reply_of(const Result<>& result);
gd::Dictionary reply_of(const Result<EditResult>& result);
template <class T, class Describe>
gd::Dictionary reply_of(const Result<T>& result, const Describe& describe) {
    return result ? success(describe(*result)) : reply_of(result.error());
}

/// Voxels by the name of their material.
gd::Dictionary totals_of(const Amounts& amounts);

/// Reads the settings of one call, and objects to those that are unknown or of a wrong type.
class Options {
public:
    explicit Options(gd::Dictionary given) : given_(std::move(given)) {}

    template <class T>
    Options& read(const char* key, T& value) {
        if (const auto found = take(key)) value = convert<T>(key, *found);
        return *this;
    }
    template <class T>
    Options& read(const char* key, std::optional<T>& value) {
        if (const auto found = take(key)) value = convert<T>(key, *found);
        return *this;
    }
    template <class T>
    Options& read(const char* key, std::vector<T>& values) {
        gd::Array items;
        read(key, items);
        for (const gd::Variant& item : gd::items_of<gd::Variant>(items))
            values.push_back(convert<T>(key, item));
        return *this;
    }
    void fail(std::string message);
    Result<> finish() const;

private:
    std::optional<gd::Variant> take(const char* key);

    template <class T>
    T convert(const char* key, const gd::Variant& value) {
        bool fits = value.converts_to(gd::variant_type_of<T>());
        // An object of another class would otherwise pass for null, and so would a freed one.
        if constexpr (gd::variant_type_of<T>() == GDEXTENSION_VARIANT_TYPE_OBJECT)
            fits = fits && (!value.is_object() || static_cast<bool>(value.as<T>()));
        if (!fits) fail("the option \"" + std::string(key) + "\" has a value of the wrong type");
        return value.as<T>();
    }

    gd::Dictionary given_;
    std::set<std::string> known_;
    Result<> result_;
};

}  // namespace karst::godot
