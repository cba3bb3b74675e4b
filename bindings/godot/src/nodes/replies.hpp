#pragma once

#include <optional>
#include <set>

#include <karst/edit.hpp>
#include <karst/result.hpp>

#include "engine/instance.hpp"

// The dictionaries that scripts give and get. Their keys are those of the console.
namespace karst::godot {

/// Has `ok`, `code` and `error`. A mistake of the script's is also printed.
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
        if (const auto found = take(key, gd::variant_type_of<T>())) value = found->template as<T>();
        return *this;
    }
    template <class T>
    Options& read(const char* key, std::optional<T>& value) {
        if (const auto found = take(key, gd::variant_type_of<T>())) value = found->template as<T>();
        return *this;
    }
    void fail(std::string message);
    Result<> finish() const;

private:
    std::optional<gd::Variant> take(const char* key, gd::VariantType type);

    gd::Dictionary given_;
    std::set<std::string> known_;
    Result<> result_;
};

}  // namespace karst::godot
